import keyring
import keyring.backends.fail
import keyring.backends.null
import pytest

from devices.errors import InvalidInput
from studio import keys
from studio.keys import find_secret, forget_key, store_key, store_secret, stored_key
from studio.settings import settings_path

URL = "https://models.example.com/v1"


@pytest.fixture(autouse=True)
def _empty_memory(monkeypatch):
    monkeypatch.setattr(keys, "_in_memory", {})


def test_a_key_goes_to_the_keyring_and_can_be_forgotten():
    assert store_key(URL + "/", " sk-one\n") is None
    assert keyring.get_keyring().passwords == {("tapdeck-model", URL): "sk-one"}
    assert stored_key(URL) == "sk-one"
    forget_key(URL)
    forget_key(URL)
    assert stored_key(URL) is None


@pytest.mark.parametrize("backend", [keyring.backends.fail.Keyring, keyring.backends.null.Keyring])
def test_with_no_keyring_it_says_so_and_keeps_the_key_in_memory(backend):
    keyring.set_keyring(backend())
    assert stored_key(URL) is None
    assert "only until Tapdeck closes" in store_key(URL, "sk-one")
    assert "TAPDECK_SECRET_PIN" in store_secret("PIN", "1234")
    assert (stored_key(URL), find_secret("PIN")) == ("sk-one", "1234")
    assert not list(settings_path().parent.iterdir())
    forget_key(URL)
    assert stored_key(URL) is None


def test_a_keyring_that_is_a_plain_file_is_not_written_to(monkeypatch):
    monkeypatch.setattr(type(keyring.get_keyring()), "__module__", "keyrings.alt.file")
    assert store_key(URL, "sk-one") is not None
    assert keyring.get_keyring().passwords == {}


def test_a_key_that_stays_in_the_keyring_is_not_called_forgotten(monkeypatch):
    store_key(URL, "sk-one")
    monkeypatch.setattr(keyring.get_keyring(), "delete_password", lambda *_: None)
    with pytest.raises(InvalidInput, match="would not delete"):
        forget_key(URL)


def test_a_secret_comes_from_the_environment_then_the_keyring(monkeypatch):
    assert find_secret("PIN") is None
    store_secret("PIN", "1234")
    assert find_secret("PIN") == "1234"
    monkeypatch.setenv("TAPDECK_SECRET_PIN", "9999")
    assert find_secret("PIN") == "9999"


def test_a_model_key_is_no_secret_that_a_task_could_name():
    store_key(URL, "sk-one")
    assert find_secret(URL) is None
