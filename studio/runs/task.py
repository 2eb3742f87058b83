"""Having the model do a task, with its glitches and results."""

from collections.abc import Callable

from devices.session.options import Decision
from devices.session.session import Session
from studio.agent.agent import DEFAULT_MAX_STEPS, Agent
from studio.agent.events import AgentEvent, AgentProposal
from studio.model.endpoint import Endpoint
from studio.runs.bugs import Bug
from studio.runs.results import Results
from studio.runs.run import Run


def do_task(
    session: Session,
    endpoint: Endpoint,
    task: str,
    results: Results,
    *,
    approver: Callable[[AgentProposal], Decision],
    ask: Callable[[str], str | None],
    on_event: Callable[[AgentEvent], None],
    on_bug: Callable[[Bug], None] | None = None,
    max_steps: int = DEFAULT_MAX_STEPS,
    write: bool = True,
) -> Run:
    """The run's `recorder` holds what worked. Without `write`, the caller writes the results."""

    def asked(question: str) -> str | None:
        answer = ask(question)
        if answer:
            run.recorder.hint(answer)
        return answer

    run = results.start(session, task, on_bug=on_bug, is_recorded=True)
    with results.running(run, write):
        run.recorder.hint(task)
        agent = Agent(session, endpoint, approver=approver, ask=asked, on_event=on_event, max_steps=max_steps)
        result = agent.run(task)
        run.finish(result.status, result.error, result.cause, answer=result.answer, tokens=result.tokens)
    return run
