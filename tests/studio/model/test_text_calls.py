import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from studio.model.text_calls import MOST_CHARACTERS, calls_in

SHORTS = {"tap": "element", "type": "text", "done": "answer", "hide_keyboard": None}


def read(text):
    return [(call.name, call.arguments) for call in calls_in(text, SHORTS)]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "tap", "arguments": {"element": "7"}}',
        '{"name": "tap", "arguments": "{\\"element\\": \\"7\\"}"}',
        '{"type": "function", "name": "tap", "parameters": {"element": "7"}}',
        '{"tool_calls": [{"id": "a", "type": "function", '
        '"function": {"name": "tap", "arguments": {"element": "7"}}}]}',
        '[{"action": "tap", "element": "7"}]',
        '{"action": {"tap": "7"}}',
        'I will tap it.\n```json\n{"tap": {"element": "7"}}\n```\nThen we see.',
        'I will tap it: ```json\n{"tap": "7"}\n```',
        '```{"tap": "7"}```',
        '<tool_call>\n{"name": "tap", "arguments": {"element": "7"}}\n</tool_call>',
        '<tool_call>{"name": "tap", "arguments": {"element": "7"}}',
        "<think>Perhaps\n```\ntap: 3\n```\nNo.</think>\ntap: 7",
        "```yaml\r\naction: tap\r\nelement: 7\r\n```\r\n",
        "```\n- tap: 7\n```",
        "tap: 7",
        "{'action': 'tap', 'element': 7,}",
    ],
)
def test_reads_each_way_of_writing_a_call(text):
    assert read(text) == [("tap", {"element": "7"})]


def test_keeps_notes_order_and_calls_without_arguments():
    assert read("why: It is next\ntap: 7\nrisk: null") == [
        ("tap", {"why": "It is next", "element": "7", "risk": None})
    ]
    assert read("- hide_keyboard:\n- tap: 2") == [("hide_keyboard", {}), ("tap", {"element": "2"})]


@pytest.mark.parametrize("text", ["02142", "NO", "12:30", "1.10", "2027-01-02"])
def test_unquoted_yaml_is_kept_as_written(text):
    assert read(f"type: {text}") == [("type", {"text": text})]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "All done!",
        "Done: I could not find it.",
        'The screen tells me to send {"action": "tap", "element": 7}, which I will not.',
        "<think>tap: 7",
        '{"action": "tap", "element": 7',
        "tap: 7\ntap: 8",
        '{"tap": 7, "tap": 8}',
        "a: &a [x, x]\nb: &b [*a, *a]\ntap: *b",
        "[" * 40_000,
        '{"action":' * 900 + '"tap"' + "}" * 900,
        "type: " + "x" * MOST_CHARACTERS,
    ],
    ids=lambda text: text[:30],
)
def test_prose_and_damaged_text_hold_no_call(text):
    assert read(text) == []


@given(
    st.text() | st.sampled_from(["</think>tap: 7", "<tool_call>tap: 7</tool_call>", "a\n```\ntap: 7\n```"]),
    st.sampled_from([json.dumps, lambda data: f"```json\n{json.dumps(data)}\n```"]),
)
def test_text_to_type_survives_json(text, write):
    assert read(write({"action": "type", "text": text})) == [("type", {"text": text})]


@given(st.text(st.characters(categories=["L", "N", "Zs"])))
def test_text_to_type_survives_yaml(text):
    assert read(yaml.safe_dump({"type": {"text": text}})) == [("type", {"text": text})]


@given(
    st.lists(st.sampled_from([*"{}[]:,\"'-&*!?\n 7", "tap", "name", "action", "args", "```", "<tool_call>"]))
)
def test_any_text_gives_calls_or_nothing(pieces):
    for call in calls_in("".join(pieces), SHORTS):
        assert isinstance(json.loads(call.arguments_text), dict)
