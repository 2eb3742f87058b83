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


def test_the_list_has_the_folders_macros_and_the_examples_but_no_other_yaml(start, tmp_path):
    (tmp_path / "good.yaml").write_text("name: Good\nsteps: [press: home]", encoding="utf-16")
    (tmp_path / "broken.yaml").write_text("steps:\n  - press: home\n  - tapp: Dice\n")
    (tmp_path / "compose.yaml").write_text("services: {}")
    user = start()
    user.press(Qt.Key.Key_F5)
    entries = user.until(lambda: user.studio.library.entries)
    assert [entry.path.stem for entry in entries] == ["broken", "good", "dice", "reminder", "shop"]
    assert user.shelf.macros.problem.text().startswith("broken.yaml:3:")
    user.click(user.shelf.macros.play_button)
    user.until(lambda: "broken.yaml:3:" in user.chat.text)
    assert user.demo.inputs == []


def test_play_never_asks_and_a_failure_names_its_line(with_macro):
    user = with_macro("launch: Reminders", "tap: {text: Delete, index: 0}", "{see: Unicorn, timeout: 0.2}")
    user.click(user.shelf.macros.play_button)
    assert user.card() is None and user.demo.taps_on("Delete") == 1
    assert "mine.yaml:4: Waited" in user.chat.text and "mine.yaml:4" in user.shelf.macros.problem.text()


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
    user.click(user.shelf.macros.step_button)
    dialog = user.dialog(SecretsDialog)
    dialog.fields["SHOP"].setText("hunter22")
    dialog.keep.setChecked(keep)
    user.click(dialog.confirm_button)
    assert user.approve_all() == ["Tap “Shop”", "Type “${secret.SHOP}” into “Password”"]
    assert "passed" in user.chat.text and "hunter22" not in user.chat.text
    assert find_secret("SHOP") == ("hunter22" if keep else None)
