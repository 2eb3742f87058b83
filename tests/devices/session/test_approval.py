import pytest

from devices.actions.keyboard import Type
from devices.actions.touch import Tap
from devices.demo.views import Button, Field, Gap, Page, Text
from devices.errors import Stopped
from devices.session.options import Options
from tests.support.pages import done, one_button


def recording(proposals, decision="skip"):
    def approve(proposal):
        proposals.append(proposal)
        return decision

    return approve


def test_nothing_is_sent_without_approval(open_app):
    demo, session = open_app(one_button("Pay now"))
    step = session.perform(Tap(target="Pay now"), approver=recording(proposals := []))
    assert (step.status, demo.inputs) == ("skipped", [])
    assert [(p.target.label, p.risk) for p in proposals] == [("Pay now", "“Pay now” may spend money.")]


def test_an_edit_is_done_in_place_of_the_proposal(open_app):
    demo, session = open_app(one_button(extra=lambda ui: [Button("Other")]))
    step = session.perform(Tap(target="Other"), approver=lambda _: Tap(target="Go"))
    assert (str(step.action), [entry.label for entry in demo.inputs]) == ("tap: Go", ["Go"])


def test_a_stop_during_approval_outranks_the_approval(open_app):
    demo, session = open_app(one_button())
    with pytest.raises(Stopped):
        session.perform(Tap(target="Go"), approver=lambda _: session.stop() or "run")
    assert demo.inputs == []


def changing(state):
    def page(ui):
        button = Button(state["button"], lambda: ui.go(done))
        return Page(state["title"], [Text(state["total"]), Gap(state["gap"]), button])

    return page


@pytest.mark.parametrize(
    ("button", "change", "is_sent"),
    [
        ("Next", {"gap": 300}, True),
        ("Next", {"title": "Another page"}, False),
        ("Pay now", {"total": "Total $90"}, False),
    ],
    ids=["moved", "new page", "new price"],
)
def test_a_waiting_proposal_is_found_again_or_withdrawn(open_app, button, change, is_sent):
    state = {"title": "Basket", "total": "Total $10", "gap": 10, "button": button}
    demo, session = open_app(changing(state))

    def approve(_):
        state.update(change)
        return "run"

    step = session.perform(Tap(target=button), Options(chosen_on=session.look()), approve)
    assert (step.withdrawn, demo.taps_on(button)) == (not is_sent, int(is_sent))


def test_a_model_needs_approval_to_type_a_secret_anywhere_but_in_a_password_field(open_app):
    _, session = open_app(lambda ui: Page("Form", [Field("Note"), Field("Password", secret=True)]))
    session.secrets.add("PIN", "hunter22")
    approver = recording(proposals := [])
    for into in ("Password", "Note"):
        session.perform(Type(into=into, text="hunter22"), Options(chosen_on=session.look()), approver)
    assert [(p.action.text, p.risk is not None) for p in proposals] == [
        ("${secret.PIN}", False),
        ("${secret.PIN}", True),
    ]
