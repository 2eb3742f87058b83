from devices.screen.outline import outline_of
from devices.session.secrets import Secrets
from tests.support.trees import android, band, field, label, page


def knowing(**values):
    secrets = Secrets()
    for name, value in values.items():
        secrets.add(name, value)
    return secrets


def test_every_form_is_masked_and_masking_twice_changes_nothing():
    secrets = knowing(A="pa ss&word", B="secret")
    masked = secrets.mask("pa ss&word PA SS&WORD ?p=pa+ss%26word secret")
    assert masked == secrets.mask(masked) == "${secret.A} ${secret.A} ?p=${secret.A} ${secret.B}"


def test_a_short_secret_is_masked_only_where_it_stands_alone():
    assert knowing(PIN="1234").mask("PIN 1234, order 912345") == "PIN ${secret.PIN}, order 912345"


def test_a_secret_spread_over_code_boxes_is_masked():
    def boxes(code):
        return android(
            page(label("Code", band(0)), *(field("", band(200 * n + 200), c) for n, c in enumerate(code)))
        )

    secrets = knowing(CODE="4821")
    assert not set("4821") & set("".join(e.text for e in secrets.mask_screen(boxes("4821")).elements))
    assert '= "7"' in outline_of(secrets.mask_screen(boxes("4827"))).text


def test_a_secret_that_the_app_reformats_is_masked():
    secrets = knowing(CARD="4242424242421234", USER="TopSecretUser")
    assert (
        secrets.mask("Card 4242 4242-4242 1234 of topsecretuser") == "Card ${secret.CARD} of ${secret.USER}"
    )
