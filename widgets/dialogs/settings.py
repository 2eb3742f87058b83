"""The model's address, name and key."""

from PySide6.QtWidgets import QLineEdit, QWidget

from widgets.dialogs.sheet import Sheet
from widgets.look.parts import Button, Paragraph, field, set_kind


class SettingsDialog(Sheet):
    def __init__(self, parent: QWidget, base_url: str, model: str, usual_url: str) -> None:
        text = "Use OpenAI, or any server that speaks its API. Macros replay without a model."
        super().__init__(parent, "Model settings", text, "Save")
        self.base_url, self.model, self.key = field("Base URL", usual_url), field("Model"), field("API key")
        self.base_url.setText(base_url)
        self.model.setText(model)
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.add_field(self.base_url)
        self.add_field(self.model)
        where = "Kept in the system keyring, never in a file, and sent only to this base URL."
        self.add_field(self.key, Paragraph(where, "caption"))
        self.verdict = Paragraph()
        self.body.addWidget(self.verdict)
        self.verdict.hide()
        self.test_button, self.forget_button = (
            Button("Test", "lightning"),
            Button("Forget the key", kind="quiet"),
        )
        self.buttons.insertWidget(0, self.test_button)
        self.buttons.insertWidget(1, self.forget_button)
        order = (
            self.base_url,
            self.model,
            self.key,
            self.test_button,
            self.forget_button,
            self.cancel_button,
        )
        for earlier, later in zip(order, (*order[1:], self.confirm_button), strict=True):
            self.setTabOrder(earlier, later)
        self.show_key_kept(False)
        self.key.setFocus()

    def show_key_kept(self, is_kept: bool) -> None:
        self.key.setPlaceholderText(
            "A key is stored; type to replace it" if is_kept else "Paste a key, if the server needs one"
        )
        self.forget_button.setVisible(is_kept)

    def show_verdict(self, sentence: str, kind: str = "muted") -> None:
        set_kind(self.verdict, kind)
        self.verdict.say(sentence)
