import pytest

from devices.actions.keyboard import Type
from devices.actions.touch import Press, Tap
from devices.selectors.matching import find
from tests.support.trees import android, band, button, dialog, field, label, node, page


def risk(screen, target):
    tap = Tap(target=target)
    [match] = find(screen, tap.target)
    return tap.risk(screen, match)


@pytest.mark.parametrize(
    "text",
    ["Pay now", "PLACE ORDER", "Send", "Delete account", "Allow", "Jetzt kaufen", "Supprimer", "Удалить",
     "立即支付", "削除する", "결제하기", "إرسال", "भेजें", "SİL", "Publicar"],
)  # fmt: skip
def test_risky_labels(text):
    assert risk(android(page(button(text, band(0)))), text).startswith(f"“{text}” may ")


@pytest.mark.parametrize(
    "text",
    [
        "Sign in",
        "Next",
        "Cancel",
        "OK",
        "Save",
        "Display",
        "Sender",
        "Postcode",
        "Deleted items",
        "Don’t allow",
    ],
)
def test_harmless_labels(text):
    assert risk(android(page(button(text, band(0)))), text) is None


@pytest.mark.parametrize(("id", "is_risky"), [("place_order", True), ("btnDelete", True), ("border", False)])
def test_an_id_counts_by_whole_words(id, is_risky):
    assert (risk(android(page(button("Go", band(0), id=id))), "Go") is not None) == is_risky


def test_ok_inherits_the_risk_of_its_dialog_and_cancel_does_not():
    def asking(question):
        return android(
            dialog(label(question, band(950)), button("OK", band(1200)), button("Cancel", band(1300)))
        )

    assert "may delete something" in risk(asking("Delete this reminder?"), "OK")
    assert risk(asking("Delete this reminder?"), "Cancel") is None
    assert risk(asking("You are up to date"), "OK") is None


def test_ok_inherits_from_a_dialog_that_the_app_drew_itself():
    card = node("View", band(900, 400), label("Send $40 to Kate?", band(900)), button("Yes", band(1200)))
    assert risk(android(page(card)), "Yes") is not None


@pytest.mark.parametrize("enter", [Press(key="enter"), Type(text="hello\n")])
def test_enter_inherits_the_risk_of_its_form(enter):
    def form(action):
        return android(page(field("Message", band(0), focused=True), button(action, band(200))))

    assert "“Send” may send" in enter.risk(form("Send"), None)
    assert enter.risk(form("Sign in"), None) is None


def test_a_control_with_no_name_or_a_bare_point_is_in_doubt():
    screen = android(
        page(
            node("ImageButton", band(0), clickable=True), button("7", band(200)), button("\ue872", band(400))
        )
    )
    targets = [{"role": "button", "index": 0}, {"point": "5, 250"}, "\ue872", "7"]
    taps = [Tap(target=target) for target in targets]
    assert [tap.doubt(find(screen, tap.target)[0]) is not None for tap in taps] == [True, True, True, False]


@pytest.mark.parametrize(
    ("prose", "answer", "is_risky"),
    [
        ("All 214 photos will be permanently deleted.", "OK", True),
        ("Your card will be charged.", "OK", True),
        ("That makes 499 €", "Yes", True),
        ("Photo deleted", "OK", False),
    ],
)
def test_a_dialog_may_say_it_in_prose(prose, answer, is_risky):
    screen = android(dialog(label(prose, band(950)), button(answer, band(1200))))
    assert (risk(screen, answer) is not None) == is_risky


@pytest.mark.parametrize(("answer", "is_risky"), [("Confirm", True), ("Continue", False)])
def test_confirm_takes_on_the_amount_of_a_page_with_fields(answer, is_risky):
    screen = android(
        page(label("Total $499.00", band(0)), field("Promo code", band(200)), button(answer, band(400)))
    )
    assert (risk(screen, answer) is not None) == is_risky


@pytest.mark.parametrize(
    ("text", "id", "is_risky"),
    [("Sign in", "submit", False), ("Cancel", "do_not_accept_btn", False), ("Cancel", "cancel_order", True)],
)
def test_a_plain_label_outweighs_only_a_weak_id(text, id, is_risky):
    assert (risk(android(page(button(text, band(0), id=id))), text) is not None) == is_risky
