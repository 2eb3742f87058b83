"""A step that is one action."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from devices.actions.base import Action
from devices.actions.checks import Read, See
from devices.actions.pictures import Screenshot
from devices.errors import InvalidInput
from devices.selectors.selector import Selector
from devices.session.options import Options
from recordings.scope import UNREAD, Scope, Supplies, variable
from recordings.steps.base import Following, Step

if TYPE_CHECKING:
    from recordings.player import Player


@dataclass(frozen=True, kw_only=True)
class ActionStep(Step):
    action: Action

    def options(self, scope: Scope | None = None, next_target: Selector | None = None) -> Options:
        """With no scope, the options of a step on its own, which is never tapped twice."""
        settings = self.settings
        inner = self.within(scope or Scope(Supplies(lambda _: None), None, second_tap=False))
        return Options(
            timeout=inner.timeout,
            expect=scope.filled(settings.expect) if scope and settings.expect else settings.expect,
            expect_nothing=settings.expect_nothing,
            optional_wait=(settings.timeout or 0) if settings.optional else None,
            risky="The macro marks this step as risky." if inner.risky else None,
            second_tap=inner.second_tap,
            next_target=next_target,
        )

    def body(self) -> dict[str, Any]:
        return {self.action.verb: self.action.written()}

    def check(self, scope: Scope) -> None:
        with self.blamed():
            action = self.ready(scope)
            if reason := scope.platform and action.unsupported(scope.platform):
                raise InvalidInput(reason)
        if isinstance(action, Read):
            scope.values[action.into] = UNREAD

    def play(self, player: "Player", scope: Scope, following: Following) -> None:
        action = self.ready(scope)
        if isinstance(action, Screenshot):
            # Once it is made safe for a file, no mask would know a secret in it.
            action = action.model_copy(update={"name": player.session.secrets.mask(action.name)})
        options = self.options(scope, following())
        # A check is never repaired, nor a target that a parameter names.
        if action.aims and action.selector == self.action.selector:
            options = replace(options, repair=player.repairer(self, action, options))
        transition = player.perform(self, action, options)
        if isinstance(action, Read) and transition.value is not None:
            player.keep(scope, action.into, variable(transition.value))

    def needs(self, scope: Scope) -> Selector | None:
        action = self.action
        is_needed = (action.aims or isinstance(action, See | Read)) and not self.settings.optional
        return scope.filled(action.selector) if is_needed and action.selector else None

    def ready(self, scope: Scope) -> Action:
        action = scope.filled(self.action).beside(Path(self.source).parent)
        lacks_app = getattr(action, "app", "") is None
        return action.model_copy(update={"app": scope.app()}) if lacks_app else action
