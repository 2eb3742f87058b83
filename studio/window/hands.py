"""Steps that the user makes by hand: on the mirror, in the tree, or typed into the chat."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from devices.actions.base import Action
from devices.actions.keyboard import Type
from devices.actions.scroll import Swipe
from devices.actions.touch import LongPress, Press, Tap, Touch
from devices.errors import StepFailed, Stopped
from devices.screen.geometry import Point
from devices.screen.model import Element, Layer, Screen
from devices.screen.outline import Item, outline_of
from devices.selectors.naming import best_selector
from devices.selectors.selector import Selector
from devices.session.aim import name_of, nearest_labels
from devices.session.options import Options
from devices.session.session import Session
from recordings.steps.action import ActionStep
from studio.window.bugs import Bugs
from studio.window.errands import Errands, on_thread
from studio.window.inspection import Inspection
from studio.window.passwords import ready_to_run
from studio.window.sight import screen_behind
from studio.window.work import Turn, Work
from widgets.main_window import MainWindow

Plan = Callable[[Session], tuple[Action, Options]]
CLICK_SECONDS = 4.0
"""Shorter than a macro's wait, since the user's next click queues behind one that gets no answer."""
_FIELD_SECONDS = 2.0


class Hands:
    def __init__(
        self, window: MainWindow, errands: Errands, work: Work, inspection: Inspection, bugs: Bugs
    ) -> None:
        self._pane, self._errands, self._work = window.phone, errands, work
        self._inspection, self._bugs = inspection, bugs
        mirror = window.phone.mirror
        mirror.tapped.connect(lambda point: self._touch(Tap, point))
        mirror.held.connect(lambda point: self._touch(LongPress, point))
        mirror.swiped.connect(lambda direction: self._send(Swipe(direction=direction)))
        window.phone.pressed.connect(lambda key: self._send(Press(key=key)))
        window.inspector.tree.tap_wanted.connect(self._tap_line)

    def typed(self, step: ActionStep) -> None:
        def plan(session: Session) -> tuple[Action, Options]:
            screen = _with_field(step.action, session) if isinstance(step.action, Type) else None
            return ready_to_run(step.action, screen, session.secrets), step.options()

        self._queue(plan)

    def _send(self, action: Action) -> None:
        self._queue(lambda _: (action, Options(timeout=CLICK_SECONDS)))

    def _tap_line(self, item: Item) -> None:
        if (sight := self._inspection.sight) is not None:
            self._queue(lambda _: _touching(Tap, sight.screen, item.element, item.element.box.centre))

    def _touch(self, kind: type[Touch], point: Point) -> None:
        frame, connection = self._inspection.frame, self._work.connection
        if frame is None or connection is None:
            return
        # Read now, and not when its turn comes, by when the screen may be another.
        seen = on_thread(
            screen_behind, frame, self._inspection.sight, connection.session, self._pane.mirror.room
        )

        def plan(_: Session) -> tuple[Action, Options]:
            screen = seen.result()
            zoom = screen.box.width / frame.phone_size.width()
            place = Point(int(point.x * zoom), int(point.y * zoom))
            return _touching(kind, screen, screen.element_at(place), place)

        self._queue(plan)

    def _queue(self, plan: Plan) -> None:
        if refusal := self._work.refusal("step"):
            self._pane.flash(refusal)
            return

        def perform(session: Session) -> object:
            action, options = plan(session)
            self._bugs.watch_by_hand(session)
            return session.perform(action, options)

        turn = self._work.turn("step")
        self._errands.start(_outcome(turn, turn.do(perform)))


async def _outcome(turn: Turn, performed: asyncio.Future[object]) -> None:
    with turn:
        try:
            await performed
        except Stopped:
            turn.check()
            raise


def _touching(
    kind: type[Touch], screen: Screen, element: Element | None, point: Point
) -> tuple[Action, Options]:
    if element is not None and element.window.layer is Layer.KEYBOARD:
        raise StepFailed("The phone's keys cannot be recorded; write “type: hello” in the chat instead.")
    options = Options(timeout=CLICK_SECONDS, chosen_on=screen)
    item = outline_of(screen).item_of(element) if element else None
    if item is None or not (item.element.is_control or (item.label and not item.element.scrollable)):
        place = (
            f"{100 * point.x / (screen.box.width - 1):.1f}%, {100 * point.y / (screen.box.height - 1):.1f}%"
        )
        return kind(target=Selector(point=place)), replace(options, timeout=CLICK_SECONDS / 4)
    return kind(target=best_selector(screen, item.element)), options


def _with_field(action: Type, session: Session) -> Screen:
    """A step that finds no field must leave no record, since its text may be a password."""
    is_there = action.into is not None and session.sees(action.into, _FIELD_SECONDS)
    screen = session.look()
    if action.into is None:
        if session.driver.focus(screen) is None:
            raise StepFailed("No field has the focus; tap one, or name it: “type hello into Title”.")
    elif not is_there:
        raise StepFailed(f"{name_of(action.into)} is not on the screen.{nearest_labels(screen, action.into)}")
    return screen
