"""The loop: show the model the screen, check its call, have it approved, perform it, and report back."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from pydantic_core import from_json

from devices.actions.base import Action
from devices.errors import CaptureFailed, InvalidInput, StepFailed, Stopped, TapdeckError, Unreachable
from devices.screen.model import Screen
from devices.screen.text import one_line, quoted
from devices.session.aim import is_same_page
from devices.session.options import DEFAULT_TIMEOUT, Decision, Options, Proposal
from devices.session.session import Session
from studio.agent import briefing
from studio.agent.caution import Caution
from studio.agent.choice import BadCall, Move, Remark, choice_of, first_call
from studio.agent.events import AgentEvent, AgentProposal, TaskResult
from studio.agent.secret_names import admit, masked, revealed
from studio.agent.tools import tools
from studio.model.client import ModelClient
from studio.model.conversation import Fragment, Prompt, Reply, Turn
from studio.model.endpoint import Endpoint

__all__ = ["DEFAULT_MAX_STEPS", "Agent", "AgentEvent", "AgentProposal", "TaskResult"]

DEFAULT_MAX_STEPS = 40
_LONGEST_THOUGHT = 2000


class Agent:
    """Runs one task at a time, on the session's thread, where it also calls its three callbacks.

    `approver` decides on every input. It may raise `Stopped`, or a plain `TapdeckError` to fail the task.
    `ask` returns None if nobody is there to answer. `timeout` is each step's.
    """

    def __init__(
        self,
        session: Session,
        endpoint: Endpoint,
        *,
        approver: Callable[[AgentProposal], Decision],
        ask: Callable[[str], str | None] = lambda _: None,
        on_event: Callable[[AgentEvent], None] = lambda _: None,
        max_steps: int = DEFAULT_MAX_STEPS,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._session = session
        self._endpoint = endpoint
        self._approver = approver
        self._ask = ask
        self._on_event = on_event
        self._max_steps = max_steps
        self._timeout = timeout
        self._tokens = 0

    def run(self, task: str) -> TaskResult:
        began, self._tokens = time.monotonic(), 0
        try:
            if not task.strip():
                raise InvalidInput("The task is empty; say what to do on the phone.")
            admit(task, self._session.secrets)
            with ModelClient(self._endpoint, self._session.pause) as client:
                result = TaskResult("passed", answer=self._masked(self._pursue(task, client)))
        except (TapdeckError, KeyboardInterrupt) as raised:
            cause = raised if isinstance(raised, TapdeckError) else Stopped()
            is_error = isinstance(cause, Unreachable | InvalidInput | Stopped)
            result = TaskResult(
                "error" if is_error else "failed", error=self._masked(str(cause)), cause=cause
            )
        return replace(result, seconds=time.monotonic() - began, tokens=self._tokens)

    def _pursue(self, task: str, client: ModelClient) -> str:
        """Returns the model's answer. Every other ending is raised."""
        session, caution = self._session, Caution()
        opening, screen = self._opening(task), session.look()
        turns: list[Turn] = []
        steps, has_rechecked = 0, False
        while True:
            caution.saw(screen)
            reply = self._consult(client, opening, turns, screen)
            try:
                call, had_more = first_call(reply)
                choice = choice_of(call, screen)
                if isinstance(choice, Remark) and choice.tool == "give_up":
                    raise StepFailed(f"The model gave up: {one_line(choice.text) or 'it gave no reason.'}")
                if isinstance(choice, Remark) and choice.tool == "done":
                    judged, screen = screen, session.look()
                    # Only once, since some screens never stop changing.
                    if has_rechecked or is_same_page(judged, screen, exactly=False, ticking=set()):
                        return choice.text
                    has_rechecked = True
                    turns.append(Turn(reply, "Not accepted: the screen changed meanwhile. Check it again."))
                    continue
                if steps >= self._max_steps:
                    raise StepFailed(
                        f"The task was not finished in {steps} steps; split it, or raise --max-steps."
                    )
                if isinstance(choice, Move):
                    outcome = self._perform(choice, screen, caution)
                else:
                    outcome = self._question(choice.text)
            except BadCall as bad:
                self._emit(AgentEvent("refused", str(bad)))
                caution.bad_reply(str(bad))
                turns.append(Turn(reply, f"Not run. {bad}"))
                screen = session.look()
                continue
            before, screen, steps = screen, session.look(), steps + 1
            if caution.went(briefing.screen_text(before), outcome, briefing.screen_text(screen)):
                outcome += " You did this before, with the same result: try another way, or give_up."
            turns.append(Turn(reply, outcome + (" Only the first call was run." if had_more else "")))

    def _opening(self, task: str) -> str:
        driver, apps = self._session.driver, []
        with suppress(CaptureFailed):
            apps = driver.apps()
        return briefing.opening(task, driver.info.platform, apps, self._session.secrets.values)

    def _consult(self, client: ModelClient, opening: str, turns: list[Turn], screen: Screen) -> Reply:
        # All of it is masked anew, because text becomes a secret when it is typed into a password field.
        history = [turn.with_text(self._masked) for turn in turns]
        prompt = Prompt(
            briefing.INSTRUCTIONS, tools(), self._masked(opening), history, briefing.screen_text(screen)
        )
        arguments = thought = ""

        def on_fragment(fragment: Fragment) -> None:
            nonlocal arguments, thought
            if not fragment.of_call:
                self._emit(AgentEvent("text", fragment.text))
            elif len(arguments) < _LONGEST_THOUGHT:
                arguments += fragment.text
                if (longer := _thought_in(arguments)) not in ("", thought):
                    self._emit(AgentEvent("thinking", thought := longer))

        def on_wait(sentence: str) -> None:
            nonlocal arguments
            arguments = ""
            self._emit(AgentEvent("waiting", sentence))

        reply = client.ask(prompt, on_fragment, on_wait)
        self._tokens += reply.tokens
        self._emit(AgentEvent("usage"))
        if reply.refusal:
            raise StepFailed(f"The model refused ({quoted(reply.refusal, 200)}); reword the task.")
        return reply

    def _perform(self, move: Move, screen: Screen, caution: Caution) -> str:
        secrets, was_edited = self._session.secrets, False

        def approve(proposal: Proposal) -> Decision:
            nonlocal was_edited
            item = proposal.target.item if proposal.target else None
            observed, why = self._masked(move.observed), self._masked(move.why)
            if warning := caution.repeat_in(proposal):
                proposal = replace(proposal, risk=" ".join(filter(None, (warning, proposal.risk))))
            number = item.number if item else None
            decision = self._approver(AgentProposal(proposal, number, observed, why, bool(warning)))
            if isinstance(decision, Action):
                was_edited = True
                admit(str(decision), secrets)
                return decision
            return "run" if decision == "run" else "skip"

        risk = caution.risk_of(move)
        options = Options(timeout=self._timeout, chosen_on=screen, risky=risk and self._masked(risk))
        transition = self._session.perform(revealed(move.action, secrets), options, approve)
        caution.performed(move, transition, was_edited)
        return briefing.outcome_of(transition, was_edited)

    def _question(self, question: str) -> str:
        answer = self._ask(self._masked(question))
        self._session.pause()
        if answer is None:
            raise StepFailed(
                f"The model asked {quoted(question, 300)} and got no answer; put it in the task."
            )
        try:
            admit(answer, self._session.secrets)
        except InvalidInput as missing:
            self._emit(AgentEvent("refused", str(missing)))
            return f"The user answered: {answer}\n{missing}"
        return f"The user answered: {answer}"

    def _emit(self, event: AgentEvent) -> None:
        self._on_event(replace(event, text=self._masked(event.text), tokens=self._tokens))

    def _masked(self, text: str) -> str:
        return masked(text, self._session.secrets)


def _thought_in(partial_arguments: str) -> str:
    with suppress(ValueError, TypeError, AttributeError):
        said = from_json(partial_arguments, allow_partial="trailing-strings")
        return one_line(" ".join(said.get(name) or "" for name in ("observed", "why")))
    return ""
