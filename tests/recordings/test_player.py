import re

import pytest

from devices.errors import InvalidInput, PhoneUnreachable, Stopped
from recordings.examples import EXAMPLES
from recordings.loading import load_macro
from recordings.player import Player
from recordings.project import macro_files

DICE, REMINDERS, SHOP = "com.tapdeck.dice", "com.tapdeck.reminders", "com.tapdeck.shop"
one_platform = pytest.mark.parametrize("platform", ["android"])


def test_the_examples(demo, play):
    demo.cloud.rating_seconds = (0.1, 0.1)
    played = {path.stem: play(load_macro(path)) for path in macro_files([EXAMPLES])}
    assert {name: playback.error for name, (playback, _) in played.items()} == dict.fromkeys(
        ("dice", "reminder", "shop", "sign-up")
    )
    assert played["dice"][1][-1].transition.first_tap is not None
    assert demo.state(REMINDERS)["reminders"][-1]["title"] == "Call John (415) 555-0142"
    assert demo.state(SHOP)["orders"] == [{"items": ["Wool socks"], "total": "17.45"}] * 2
    assert played["shop"][0].values == {"price": "$12.50"}
    assert "open-sesame" not in repr(played["shop"])


@one_platform
@pytest.mark.parametrize(
    ("setting", "following", "strict", "taps"),
    [
        ("", "see: {contains: You rolled}", False, 2),
        ("", "repeat: {times: 1, steps: [see: {contains: You rolled}]}", False, 2),
        ("", "see: {contains: You rolled}", True, 1),
        (", second_tap: false", "see: {contains: You rolled}", False, 1),
        (", risky: true", "see: {contains: You rolled}", False, 1),
        ("", "{see: {contains: You rolled}, optional: true}", False, 1),
        ("", "not_see: {contains: You rolled}", False, 1),
        ("", "{if: {see: {contains: You rolled}}, then: [tap: Roll d6]}", False, 1),
    ],
)
def test_a_second_tap_needs_a_next_step_that_cannot_start(demo, play, setting, following, strict, taps):
    demo.launch(DICE)
    play(f"steps: [{{tap: Roll d20, timeout: 1.5{setting}}}, {following}]", strict=strict)
    assert demo.taps_on("Roll d20") == taps


@one_platform
def test_a_failure_skips_the_rest_and_runs_after(demo, play):
    playback, steps = play(f"""
        app: {DICE}
        before: [launch]
        steps:
          - {{tap: Roll d8, timeout: 0.1}}
          - tap: Roll d20
        after: [tap: Roll d6]
    """)
    assert (playback.status, "Roll d8" in playback.error) == ("failed", True)
    assert [(step.line, step.step, step.status) for step in steps] == [
        (2, "launch", "passed"),
        (4, "tap: Roll d8", "failed"),
        (5, "tap: Roll d20", "skipped"),
        (6, "tap: Roll d6", "passed"),
    ]


@one_platform
@pytest.mark.parametrize(("stops", "tidied"), [(1, 1), (2, 0)])
def test_after_outlasts_one_stop(demo, session, load, stops, tidied):
    demo.launch(DICE)
    macro = load("steps: [wait: 0, tap: Roll d20]\nafter: [wait: 0, tap: Roll d6]")

    def stop(step):
        if step.step == "wait: 0" and step.line <= stops:
            session.stop()

    playback = Player(session, macro, on_step=stop).play()
    assert (playback.status, type(playback.cause)) == ("error", Stopped)
    assert (demo.taps_on("Roll d20"), demo.taps_on("Roll d6")) == (0, tidied)
    with pytest.raises(Stopped):
        session.pause()


@one_platform
def test_a_lost_phone_is_an_error(demo, play):
    demo.faults.unplug()
    playback, steps = play("steps: [tap: A, tap: B]\nafter: [tap: C]")
    assert (playback.status, type(playback.cause)) == ("error", PhoneUnreachable)
    assert [step.status for step in steps] == ["failed", "skipped", "skipped"]


@one_platform
def test_a_missing_secret_touches_no_phone(demo, play):
    playback, steps = play("steps: [press: home, type: '${secret.PIN}']")
    assert (type(playback.cause), steps, demo.inputs) == (InvalidInput, [], [])


@one_platform
def test_branches_loops_and_sub_macros(demo, play, load):
    load("params: {die: d20}\nsteps: [tap: 'Roll ${die}']", "roll.yaml")
    demo.launch(DICE)
    playback, steps = play("""
        steps:
          - {if: {platform: ios}, then: [tap: A], else: [see: Dice]}
          - {if: {see: Dice, not_see: Roll d6}, then: [tap: B]}
          - {tap: Rate us, optional: true}
          - repeat:
              while: {not_see: {contains: "Roll 2:"}}
              times: 5
              steps: [run: {macro: roll.yaml, with: {die: d6}}]
          - repeat: {while: {see: Dice}, times: 1, steps: [wait: 0]}
    """)
    assert [step.step for step in steps if step.status == "skipped"] == ["tap: A", "tap: B", "tap: Rate us"]
    assert demo.taps_on("Roll d6") == 2
    assert next(step for step in steps if "${die}" in step.step).source.endswith("roll.yaml")
    assert (playback.status, "still holds" in playback.error) == ("failed", True)


@one_platform
def test_values_are_filled_in_once_and_stay_literal(demo, play):
    reminders = demo.state(REMINDERS)["reminders"]
    reminders[:] = [{"title": "${secret.KEY}", "notes": "", "done": False}]
    demo.launch(REMINDERS)
    playback, steps = play(
        """
        steps:
          - read: {from: {id: reminder_title}, into: seen}
          - not_see: {matches: "${pattern}"}
          - not_see: {matches: "a${secret.KEY}"}
          - tap: New Reminder
          - type: {into: Title, text: "${seen} ${given} $${today}"}
          - type: {into: Notes, text: "${random.email} ${random.email}"}
          - tap: Save
        """,
        params={"given": "${today}", "pattern": ".*"},
        find_secret={"KEY": "hunter.two"}.get,
    )
    assert playback.error is None
    assert reminders[-1]["title"] == "${secret.KEY} ${today} ${today}"
    assert reminders[-1]["notes"].split() == [playback.values["random.email"]] * 2
    assert not re.search("hunter", repr(steps) + repr(playback))
