"""No test here makes a request."""

import pytest

from devices.errors import InvalidInput
from studio.keys import store_key
from studio.model.address import OPENAI_URL, normal_url
from studio.model.endpoint import Endpoint, endpoint_from
from studio.settings import DEFAULT_MODEL, Settings

LOCAL = "http://localhost:11434/v1"
OTHER = "https://models.example.com/v1"


@pytest.fixture(autouse=True)
def _no_server_in_environment(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")


def test_openai_needs_a_key_and_a_local_server_does_not():
    assert endpoint_from(Settings()) is None
    assert endpoint_from(Settings(base_url=LOCAL), model="small") == Endpoint(LOCAL, "small", None, "")


def test_a_stored_key_is_for_its_own_base_url():
    store_key(OTHER, "other-key")
    assert endpoint_from(Settings(base_url="HTTPS://Models.example.com:443/v1/")).key == "other-key"
    for url in (LOCAL, "http://models.example.com/v1", "https://models.example.com/v2"):
        assert endpoint_from(Settings(base_url=url)).key is None
    assert endpoint_from(Settings()) is None


def test_the_environments_key_is_for_the_environments_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "env-key\n")
    assert endpoint_from(Settings()) == Endpoint(OPENAI_URL, DEFAULT_MODEL, "env-key", "")
    assert endpoint_from(Settings(base_url=OTHER)).key is None
    monkeypatch.setenv("OPENAI_BASE_URL", OTHER)
    assert endpoint_from(Settings()) == Endpoint(OTHER, DEFAULT_MODEL, "env-key", "")
    assert endpoint_from(Settings(base_url=LOCAL)).key is None
    assert endpoint_from(Settings(base_url=OPENAI_URL)) is None


def test_openais_stored_key_does_not_follow_the_environments_server(monkeypatch):
    store_key("", "openai-key")
    monkeypatch.setenv("OPENAI_BASE_URL", OTHER)
    assert endpoint_from(Settings()).key is None


def test_a_typed_key_wins_over_a_stored_one_and_that_over_the_environment(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "env-key")
    store_key("", "stored-key")
    assert endpoint_from(Settings()).key == "stored-key"
    assert endpoint_from(Settings(), key="typed-key").key == "typed-key"
    assert "stored-key" not in repr(endpoint_from(Settings()))


@pytest.mark.parametrize(
    ("url", "api", "uses_responses"),
    [
        ("", "auto", True),
        ("https://api.openai.com", "auto", True),
        ("https://eu.api.openai.com/v1", "auto", True),
        ("https://api.openai.com.example.com/v1", "auto", False),
        ("https://example.com/api.openai.com", "auto", False),
        (LOCAL, "auto", False),
        (LOCAL, "responses", True),
        ("", "chat", False),
    ],
)
def test_which_api(url, api, uses_responses):
    assert Endpoint(url, "any", api=api).uses_responses == uses_responses


def test_a_pasted_request_address_is_cut_to_its_base():
    assert normal_url(f" {LOCAL}/chat/completions ") == LOCAL


@pytest.mark.parametrize(
    "url",
    [
        "localhost:11434",
        "sk-private",
        "https://me:private@x/v1",
        "https://x/v1?key=private",
        "http://x:99999",
    ],
)
def test_a_bad_base_url_is_refused_without_being_repeated(url):
    with pytest.raises(InvalidInput, match="must look like") as raised:
        Endpoint(url, "any")
    assert "private" not in str(raised.value)


@pytest.mark.parametrize("key", ["private key", "private\r\nX: y", "private…"])
def test_a_key_that_cannot_be_a_header_is_refused_without_being_repeated(key):
    with pytest.raises(InvalidInput, match="copy it again") as raised:
        Endpoint(LOCAL, "any", key)
    assert "private" not in str(raised.value)
