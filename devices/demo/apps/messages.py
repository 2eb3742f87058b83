"""Messages: conversations, and a field that sends."""

from functools import partial

from devices.demo.app import App, State, Ui
from devices.demo.apps.contacts import avatar
from devices.demo.views import Bubble, Column, Field, IconButton, Item, Page, Row, Text


def inbox(ui: Ui) -> Page:
    def row(thread: State) -> Item:
        name = Text(thread["name"], size=17, bold=True, id="name")
        latest = Text(thread["messages"][-1]["text"][:38], size=14, color="muted", id="snippet")
        return Item(
            [avatar(thread["name"], 48), Column([name, latest])], partial(ui.go, chat, thread), id="row"
        )

    return Page("Messages", [row(thread) for thread in ui.state["threads"]])


def chat(ui: Ui, thread: State) -> Page:
    def send() -> None:
        if ui.fields["compose"].strip():
            thread["messages"].append({"text": ui.fields["compose"], "mine": True})
            ui.fields["compose"] = ""

    button = IconButton("send", "Send", send, enabled=bool(ui.fields["compose"].strip()), id="send")
    return Page(
        thread["name"],
        [Bubble(message["text"], message["mine"]) for message in thread["messages"]],
        footer=[Row([Field("Message", on_enter=send, id="compose"), button])],
        footer_avoids_keyboard=True,
        starts_at_end=True,
    )


def _thread(name: str, *texts: str) -> State:
    return {"name": name, "messages": [{"text": text, "mine": n % 2 == 1} for n, text in enumerate(texts)]}


APP = App(
    "com.tapdeck.messages",
    "Messages",
    inbox,
    {
        "threads": [
            _thread("Kate Bell", "Lunch on Friday?", "Yes! The noodle place?", "Perfect, see you there"),
            _thread(
                "John Appleseed", "I found your umbrella", "I was wondering where it went", "It is at my desk"
            ),
            _thread("Anna Haro", "The slides look great", "Thanks, Anna"),
        ]
    },
    icon="message-text",
    color="#188038",
    scheme="sms",
)
