import pytest

from recordings.typed import parse_typed_step


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("set Wi-Fi to ON", "set: {text: Wi-Fi, to: on}"),
        ("Set Sign on sounds off", "set: {text: Sign on sounds, to: off}"),
        ("drag Milk onto Done", "drag: {from: Milk, to: Done}"),
        ("Swipe UP", "swipe: up"),
        ("looks like home.png", "looks_like: home.png"),
        ("set an alarm for seven", None),
        ("looks like it crashed", None),
        ("erase my old messages", None),
    ],
)
def test_a_step_is_told_from_a_request(line, step):
    parsed = parse_typed_step(line)
    assert (parsed and str(parsed.action)) == step
