import io

import pytest
from PIL import Image

from devices.actions.keyboard import Type
from devices.demo.views import Button, Field, Page, Text
from devices.session.options import Options


def form(kept, **more):
    def page(ui):
        kept["fields"] = ui.fields
        return Page(
            "Form", [Field("Name", initial="old", **more), Field("Password", secret=True), Button("Go")]
        )

    return page


@pytest.mark.parametrize("text", ["Zoë 你好 مرحبا 😀", '\'; reboot; "$x" %s &', "02142", ""])
def test_text_replaces_the_content_exactly(open_app, text):
    _, session = open_app(form(kept := {}))
    step = session.perform(Type(into="Name", text=text))
    assert (step.status, step.mismatch, kept["fields"]["Name"]) == ("passed", None, text)


def test_each_text_goes_to_its_own_field(open_app):
    _, session = open_app(form(kept := {}))
    for into, text in (("Name", "Kate"), ("Password", "hunter22"), ("Name", "Kate Bell")):
        assert session.perform(Type(into=into, text=text)).status == "passed"
    assert dict(kept["fields"]) == {"Name": "Kate Bell", "Password": "hunter22"}


def test_formatting_is_fine(open_app):
    _, session = open_app(form({}, accept=lambda text: "-".join(text.replace("-", ""))))
    step = session.perform(Type(into="Name", text="1234"))
    assert (step.status, step.mismatch) == ("passed", None)


def test_lost_characters_are_recorded(open_app):
    _, session = open_app(form({}, accept=lambda text: text.replace("t", "")))
    assert session.perform(Type(into="Name", text="Kate")).mismatch == "Kae"


def test_a_field_that_takes_nothing_fails(open_app):
    _, session = open_app(form({}, accept=lambda text: ""))
    assert "did not take the text" in session.perform(Type(into="Name", text="Kate")).error


@pytest.mark.parametrize(("into", "cause"), [(None, "a field to have the focus"), ("Go", "is a button")])
def test_nothing_is_typed_without_a_field(open_app, into, cause):
    demo, session = open_app(form({}))
    step = session.perform(Type(into=into, text="Kate"), Options(timeout=0.3))
    assert (cause in step.error, demo.inputs) == (True, [])


def test_a_password_becomes_a_secret(open_app):
    _, session = open_app(form({}))
    step = session.perform(Type(into="Password", text="hunter22"))
    assert (step.status, step.action.text) == ("passed", "${secret.PASSWORD}")
    assert session.secrets.values == {"PASSWORD": "hunter22"}


def test_a_secret_on_screen_is_in_no_tree_log_or_picture(open_app):
    _, session = open_app(lambda ui: Page("Form", [Field("Token"), Text(f"Using {ui.fields['Token']}")]))
    session.secrets.add("TOKEN", 'k<"9&é-xyz')
    step = session.perform(
        Type(into="Token", text='k<"9&é-xyz'), Options(timeout=0.5, expect=Type(into="No", text="").into)
    )
    [shown] = step.after.labelled("Using ${secret.TOKEN}")
    assert "xyz" not in repr(step) + step.after.source + "".join(step.log)
    band = Image.open(io.BytesIO(step.picture_after)).convert("L").crop(shown.box).crop((0, 9, 300, 30))
    darkest, lightest = band.getextrema()
    assert lightest - darkest < 20
