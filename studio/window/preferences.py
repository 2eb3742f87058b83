"""The model in use, and the dialog that sets it up."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from devices.errors import InvalidInput, TapdeckError
from studio.keys import forget_key, store_key, stored_key
from studio.model.address import OPENAI_URL, normal_url
from studio.model.client import check_endpoint
from studio.model.endpoint import Endpoint, base_url_of, endpoint_from
from studio.settings import Settings, load_settings, save_settings
from studio.window.errands import Errands, answer_of, in_background
from studio.window.voice import Voice
from widgets.dialogs.settings import SettingsDialog
from widgets.main_window import MainWindow

_TYPING_REST_SECONDS = 0.3


class Preferences:
    def __init__(self, window: MainWindow, errands: Errands, voice: Voice) -> None:
        self._window, self._errands, self._voice = window, errands, voice
        self.settings = Settings()
        self.endpoint: Endpoint | None = None
        self.is_loaded = False
        self.on_change: Callable[[], None] = lambda: None

    async def load_settings(self) -> None:
        try:
            self.settings = await in_background(load_settings)
        except InvalidInput as error:
            self._voice.complain(error)
            # Nothing can be remembered in a damaged file, and its base URL is unknown.
            self.settings.tour_seen = True

    async def find_model(self) -> None:
        """May wait for the user to unlock the keyring."""
        self.endpoint, self.is_loaded = None, False
        try:
            self.endpoint = await in_background(lambda: endpoint_from(load_settings()))
        except InvalidInput as error:
            self._voice.log(str(error))
        self.is_loaded = True
        self._window.status.model.setText(self.endpoint.model if self.endpoint else "No model")
        self.on_change()

    async def remember_tour(self) -> None:
        self.settings.tour_seen = True
        await in_background(save_settings, self.settings)

    async def edit(self) -> None:
        usual_url = OPENAI_URL
        with suppress(InvalidInput):
            usual_url = base_url_of(Settings())
        dialog = SettingsDialog(self._window, self.settings.base_url, self.settings.model, usual_url)
        form = _Form(dialog, self, self._errands, self._voice)
        try:
            await answer_of(dialog)
        finally:
            form.close()
        await self.load_settings()
        await self.find_model()


class _Form:
    """A key is only ever looked up, stored or sent under the address that the dialog shows at that moment."""

    def __init__(
        self, dialog: SettingsDialog, preferences: Preferences, errands: Errands, voice: Voice
    ) -> None:
        self._dialog, self._saved, self._errands, self._voice = dialog, preferences.settings, errands, voice
        self._errand: asyncio.Task[None] | None = None
        self._lookup = errands.start(self._look_up_key(0))
        dialog.test_button.clicked.connect(lambda: self._begin(self._test()))
        dialog.forget_button.clicked.connect(lambda: self._begin(self._forget()))
        dialog.confirm_button.clicked.connect(lambda: self._begin(self._save()))
        dialog.base_url.textChanged.connect(self._address_changed)
        for edit in (dialog.base_url, dialog.model, dialog.key):
            edit.textChanged.connect(self._abandon)
        self._is_key_used = False

    def close(self) -> None:
        self._lookup.cancel()
        self._abandon()

    def _settings(self) -> Settings:
        address = self._dialog.base_url.text().strip()
        typed = {"base_url": address and normal_url(address), "model": self._dialog.model.text()}
        return Settings.model_validate(self._saved.model_dump() | typed)

    def _abandon(self) -> None:
        if self._errand is not None:
            self._errand.cancel()
        self._dialog.show_verdict("")

    def _begin(self, errand: Coroutine[Any, Any, None]) -> None:
        def show_failure(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()):
                self._dialog.show_verdict(str(error), "bad")

        self._abandon()
        self._errand = asyncio.ensure_future(errand)
        self._errand.add_done_callback(show_failure)

    def _address_changed(self) -> None:
        if self._is_key_used:
            # That key was for the address before.
            self._is_key_used = False
            self._dialog.key.setText("")
        self._dialog.show_key_kept(False)
        self._lookup.cancel()
        self._lookup = self._errands.start(self._look_up_key(_TYPING_REST_SECONDS))

    async def _look_up_key(self, delay: float) -> None:
        await asyncio.sleep(delay)
        with suppress(TapdeckError):
            key = await in_background(stored_key, base_url_of(self._settings()))
            self._dialog.show_key_kept(key is not None)

    async def _test(self) -> None:
        settings, key = self._settings(), self._dialog.key.text()
        self._is_key_used = bool(key)
        self._dialog.show_verdict("Asking the model…")
        if (endpoint := await in_background(endpoint_from, settings, key=key)) is None:
            raise InvalidInput("OpenAI needs a key; paste one, or give a local server's base URL.")
        self._dialog.show_verdict(await in_background(check_endpoint, endpoint), "good")

    async def _forget(self) -> None:
        await in_background(forget_key, base_url_of(self._settings()))
        self._dialog.show_key_kept(False)
        self._dialog.show_verdict("The key is gone from the keyring.")

    async def _save(self) -> None:
        settings, key = self._settings(), self._dialog.key.text().strip()
        self._dialog.show_verdict("Saving…")
        if key and (caveat := await in_background(store_key, base_url_of(settings), key)):
            self._voice.say(caveat, "warning-fill", "warning")
        await in_background(save_settings, settings)
        self._dialog.accept()
