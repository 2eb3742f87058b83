from PySide6.QtCore import Qt

from devices.session.watcher import FRESH
from tests.support.scripted_model import WRONG_KEY, Hang, Say, call, in_turn, tap, type_into
from tests.support.window import spin

DONE = call("done", answer="All done.")
OPEN_SHOP = call("launch", app="Shop")


def files_under(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_edit_shows_errors_in_place_and_runs_the_users_step(start):
    user = start(in_turn(tap("Contacts"), DONE))
    user.say("open an app for me")
    card = user.card()
    user.click(card.edit_button)
    assert card.editor.text() == "tap: Contacts"
    for text, error in (
        ("dance", "not a step"),
        ("tap Dicee", "nearest on screen: “Dice”"),
        ("tap: {idd: x}", "idd"),
    ):
        card.editor.setText(text)
        user.press(Qt.Key.Key_Return)
        user.until(lambda error=error: error in card.error.text())
    assert user.demo.inputs == []
    card.editor.setText("tap Dice")
    user.press(Qt.Key.Key_Return)
    user.finished()
    assert user.demo.front_app == "com.tapdeck.dice" and user.steps == ["Tap “Dice”"]


def test_skip_sends_nothing_and_run_the_rest_lasts_for_one_task(start):
    user = start(in_turn(tap("Contacts"), tap("Dice"), tap("Roll d6"), DONE, tap("Roll d6"), DONE))
    user.say("roll something")
    user.click(user.card().skip_button)
    user.click(user.card().rest_button)
    assert user.card() is None
    assert [entry.label for entry in user.demo.inputs] == ["Dice", "Roll d6"]
    user.say("again")
    user.click(user.card().stop_button)
    user.finished()
    assert len(user.demo.inputs) == 2 and user.desk.steps.unsaved == 2


def test_a_risky_card_waits_in_auto_run_and_enter_does_not_approve_it(start):
    user = start(in_turn(call("launch", app="Reminders"), tap("Delete"), DONE))
    user.click(user.window.top_bar.auto_button)
    user.say("tidy up")
    card = user.card()
    assert card.is_risky and "delete" in card.risk.text().lower()
    user.until(card.run_button.isEnabled)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_F5, Qt.Key.Key_F10):
        user.press(key)
    assert user.chat.card is card and user.demo.taps_on("Delete") == 0
    user.press(Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    user.finished()
    assert user.demo.taps_on("Delete") == 1


def test_esc_withdraws_a_card_and_hangs_up_on_the_model(start):
    user = start(in_turn(tap("Dice"), Hang()))
    user.say("first request")
    assert user.card()
    user.click_phone(user.see("Contacts"))
    assert "still running" in user.window.phone.toast.text()
    user.press(Qt.Key.Key_Escape)
    assert user.chat.card is None and user.mirror.ringed is None
    user.finished()
    user.say("second request")
    user.until(user.model.hanging.is_set)
    user.press(Qt.Key.Key_Escape)
    user.until(user.model.hung_up.is_set)
    user.finished()
    assert user.demo.inputs == [] and user.chat.text.count("Stopped") == 2


def test_the_models_words_and_question_show_and_a_request_with_a_verb_reaches_it(start):
    asking = Say("Let me <b>check</b> with you first.", [call("ask", question="Which John?")])
    user = start(in_turn(asking, DONE))
    user.say("type a note for John")
    user.until(lambda: "Which John?" in user.chat.text)
    assert "Let me <b>check</b> with you first." in user.chat.text
    user.say("tap Contacts")
    user.finished()
    assert "tap Contacts" in user.model.requests[-1].outcomes[-1] and user.demo.inputs == []


def test_a_password_given_to_the_model_stays_nowhere(start, tmp_path):
    typing = [type_into("Password", "${secret.PASSWORD}"), type_into("Password", "swordfish")]
    user = start(in_turn(OPEN_SHOP, call("ask", question="What is the password?"), *typing, DONE))
    user.click(user.window.top_bar.auto_button)
    user.say("sign in, and if that fails try swordfish")
    user.until(lambda: "What is the password?" in user.chat.text)
    user.say("open sesame")
    user.finished()
    shown = user.chat.text + user.shelf.log.view.toPlainText() + str(user.steps)
    assert "All done." in shown and "sesame" not in shown and "swordfish" not in shown
    assert all("sesame" not in request.raw for request in user.model.requests)
    assert b"sesame" not in files_under(tmp_path) and b"swordfish" not in files_under(tmp_path)


def test_a_wrong_key_is_one_sentence_and_the_steps_stay(start):
    user = start(in_turn(tap("Dice"), WRONG_KEY))
    user.say("roll")
    user.approve_all()
    assert user.offer("Settings") and "key" in user.chat.text and user.steps == ["Tap “Dice”"]


def test_a_card_whose_screen_has_gone_loses_its_ring_and_is_withdrawn(start):
    user = start(in_turn(tap("Dice"), DONE))
    user.say("roll")
    card = user.card()
    user.demo.launch("com.tapdeck.contacts")
    user.until(lambda: user.mirror.ringed is None)
    spin(2 * FRESH)  # No person answers before the session's last capture has gone stale.
    user.click(card.run_button)
    user.finished()
    assert user.demo.inputs == [] and "withdrawn" in user.chat.text
