import pytest
from PySide6.QtCore import Qt

from studio.keys import find_secret
from widgets.dialogs.secrets import SecretsDialog


@pytest.fixture
def with_macro(start, tmp_path):
    def with_macro(*steps, more=""):
        path = tmp_path / "mine.yaml"
        path.write_text("steps:\n" + "".join(f"  - {step}\n" for step in steps) + more)
        user = start()
        user.open_macro(path)
        return user

    return with_macro


def test_play_never_asks_and_a_failure_names_its_line(with_macro):
    user = with_macro("launch: Reminders", "tap: {text: Delete, index: 0}", "{see: Unicorn, timeout: 0.2}")
    user.click(user.shelf.macros.play_button)
    user.click(
        user.until(lambda: "Retry" in (banner := user.shelf.macros.run_banner).buttons and banner).buttons[
            "Stop"
        ]
    )
    user.finished()
    assert user.demo.taps_on("Delete") == 1 and "mine.yaml:4: Waited" in user.chat.text


def test_esc_also_holds_back_a_macros_after_steps(with_macro):
    user = with_macro("tap: Dice", "wait: 30", more="after: [tap: Roll d6]")
    user.click(user.shelf.macros.play_button)
    user.until(lambda: user.steps)
    user.press(Qt.Key.Key_Escape)
    user.finished()
    assert [entry.label for entry in user.demo.inputs] == ["Dice"]


@pytest.mark.parametrize("keep", [False, True])
def test_a_missing_secret_is_asked_for_and_kept_only_if_wanted(with_macro, keep):
    user = with_macro("tap: Shop", 'type: {into: Password, text: "${secret.SHOP}"}')
    user.click(user.shelf.macros.play_button)
    dialog = user.dialog(SecretsDialog)
    dialog.fields["SHOP"].setText("hunter22")
    dialog.keep.setChecked(keep)
    user.click(dialog.confirm_button)
    user.finished()
    assert user.steps == ["Tap “Shop”", "Type “${secret.SHOP}” into “Password”"]
    assert "passed" in user.chat.text and "hunter22" not in user.chat.text
    assert find_secret("SHOP") == ("hunter22" if keep else None)
