import os
import threading
from pathlib import Path

import keyring

from studio.keys import stored_key
from studio.settings import load_settings, settings_path
from tests.support.scripted_model import KEY, Hang, ScriptedModel
from widgets.dialogs.settings import SettingsDialog


def settings_of(user, url=None, key=None):
    user.click(user.window.top_bar.settings_button)
    dialog = user.dialog(SettingsDialog)
    if url:
        dialog.base_url.setText(url)
    if key:
        dialog.key.setText(key)
    return dialog


def verdict(user, dialog):
    user.click(dialog.test_button)
    return user.until(lambda: dialog.verdict.property("kind") in ("good", "bad") and dialog.verdict.text())


def test_a_key_goes_to_the_keyring_and_only_to_its_own_address(start, stack):
    first, second = stack.enter_context(ScriptedModel(key=KEY)), stack.enter_context(ScriptedModel())
    user = start()
    assert "No model is set up" in user.chat.text
    dialog = settings_of(user, first.url, "sk-wrong")
    assert "key" in verdict(user, dialog) and dialog.verdict.property("kind") == "bad"
    dialog.key.setText(KEY)
    assert "ready" in verdict(user, dialog)
    user.click(dialog.confirm_button)
    user.until(lambda: "Ask for something" in user.chat.text)
    assert "No model is set up" not in user.chat.text
    assert (stored_key(first.url), load_settings().base_url) == (KEY, first.url)
    assert all(KEY not in file.read_text() for file in Path(os.environ["TAPDECK_CONFIG_DIR"]).iterdir())

    dialog = settings_of(user)
    user.until(dialog.forget_button.isVisible)
    assert dialog.key.text() == ""
    dialog.base_url.setText(second.url)
    verdict(user, dialog)
    user.click(dialog.confirm_button)
    user.until(lambda: (found := user.studio.preferences.endpoint) and found.base_url == second.url)
    assert user.studio.preferences.endpoint.key is None
    assert second.requests and all(KEY not in str(request.headers) for request in second.requests)


def test_a_test_that_hangs_can_be_left_and_a_bad_address_is_refused(start, stack):
    model = stack.enter_context(ScriptedModel(lambda _: Hang()))
    user = start()
    dialog = settings_of(user, model.url, KEY)
    user.click(dialog.test_button)
    user.until(model.hanging.is_set)
    dialog.base_url.setText("localhost")
    assert dialog.key.text() == ""
    user.click(dialog.confirm_button)
    user.until(lambda: "must look like" in dialog.verdict.text())
    user.click(dialog.cancel_button)
    assert load_settings().base_url == ""


def test_a_locked_keyring_holds_up_nothing_else(start, stack, monkeypatch):
    unlocked = threading.Event()
    stack.callback(unlocked.set)
    monkeypatch.setattr(keyring, "get_password", lambda *_: unlocked.wait() and None)
    user = start(wait=False)
    user.see("Contacts")
    user.do("tap Contacts")
    assert user.steps == ["Tap “Contacts”"]


def test_damaged_settings_are_named_and_left_alone(start):
    settings_path().write_text("{oops")
    user = start()
    assert "settings.json:1" in user.chat.text
    assert settings_path().read_text() == "{oops"
