import re
import textwrap

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from devices.errors import InvalidInput
from recordings.loading import load_macro
from recordings.maestro.commands import CONVERTERS, REFUSALS
from recordings.maestro.importer import Importer
from recordings.maestro.patterns import id_filter, text_filter
from recordings.maestro.syntax import COMMANDS, Unsupported
from recordings.preflight import preflight


@pytest.fixture
def convert(tmp_path):
    """Imports commands, and gives the result, the macro's YAML and its text."""

    def convert(commands, config="", **others):
        for name, text in {"flow": f"{config}\n---\n{textwrap.dedent(commands)}", **others}.items():
            (tmp_path / f"{name}.yaml").write_text(f"appId: a.b\n{text}", encoding="utf-8")
        result = Importer([tmp_path / "flow.yaml"], tmp_path / "out", overwrite=True).run()[-1]
        if isinstance(result, InvalidInput):
            raise result
        macro = load_macro(result.target)
        preflight(macro, {name: "x" for name, value in macro.params.items() if value is None}, str, "android")
        text = result.target.read_text(encoding="utf-8")
        return result, yaml.safe_load(text), text

    return convert


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("Sign in", {"text": "Sign in"}),
        (r"Total \(2\)", {"text": "Total (2)"}),
        (r"\Q1+1\E", {"text": "1+1"}),
        ("Pay $4.95", {"text": "Pay $4.95"}),
        ("Oops :(", {"text": "Oops :("}),
        ("Hi {name}", {"text": "Hi {name}"}),
        (".*socks.*", {"contains": "socks"}),
        (".* socks.*", {"matches": "(?i).* socks.*"}),
        ("Don.t", {"matches": "(?i)Don.t"}),
        ("Total (2)", {"matches": r"(?i)Total (2)|Total \(2\)"}),
        (r"(?i)^(?<n>\d+) left", {"matches": r"(?im)^(?P<n>\d+) left"}),
    ],
)
def test_a_pattern_takes_its_plainest_form(pattern, expected):
    assert text_filter(pattern) == expected


def test_an_id_is_a_pattern_too():
    assert id_filter("com.a.b:id/save") == {"id": "com.a.b:id/save"}
    assert id_filter("save|done") == {"id_matches": "(?i)save|done"}


@pytest.mark.parametrize(
    "pattern", [r"\p{L}+", "[a-z&&[^b]]", "[a[b]]", "(?<=a+)b", "a(?i)b", "a{99999999999}"]
)
def test_what_only_java_reads_is_not_guessed(pattern):
    with pytest.raises(Unsupported):
        text_filter(pattern)


@given(st.text("ab.*+?()|$^", min_size=1, max_size=7), st.text("abAB.()?", min_size=1, max_size=4))
def test_a_pattern_finds_what_maestro_would(pattern, label):
    try:
        expected = re.fullmatch(pattern, label, re.IGNORECASE | re.DOTALL | re.MULTILINE) or pattern == label
    except re.error:
        expected = pattern.lower() == label.lower()
    [(key, value)] = text_filter(pattern).items()
    regex = {"text": f"(?i){re.escape(value)}", "contains": f"(?i).*{re.escape(value)}.*", "matches": value}[
        key
    ]
    assert bool(re.fullmatch(regex, label, re.DOTALL)) == bool(expected)


@pytest.mark.parametrize(
    ("command", "steps"),
    [
        (
            "tapOn: {text: Add, index: -1, optional: true}",
            "{tap: {text: Add, pick: -1}, optional: true, timeout: 7}",
        ),
        (
            "tapOn: {point: '50%,80%', retryTapIfNoChange: false}",
            "{tap: {point: '50%, 80%'}, second_tap: false}",
        ),
        ("tapOn: {id: a, point: '90%,50%', repeat: 2}", "double_tap: {id: a, pick: first, at: '90%, 50%'}"),
        ("longPressOn: 007", "long_press: {text: '007', pick: first, seconds: 3}"),
        ("assertVisible: {width: 100, tolerance: 5}", "see: {width: 95-105}"),
        ("assertVisible: {text: A, leftOf: B}", "see: {text: A, left_of: B, pick: first}"),
        (
            "assertNotVisible: {text: A, optional: true}",
            "{if: {not_see: A}, timeout: 17, then: [not_see: A]}",
        ),
        ("extendedWaitUntil: {notVisible: A, timeout: 1500}", "{not_see: A, timeout: 1.5}"),
        (r"inputText: 'NO \${x}'", "type: {text: 'NO $${x}', append: true}"),
        ("action: back", "{if: {platform: android}, then: [press: back]}"),
        ("pressKey: Volume Up", "press: volume_up"),
        (
            "launchApp: {clearState: true, arguments: {a: 'true'}}",
            "launch: {reset: true, arguments: {a: 'true'}, permissions: {all: allow}}",
        ),
        ("killApp", "kill"),
        ("setPermissions: {permissions: {all: deny}}", "set_permissions: {permissions: {all: deny}}"),
        ("inputRandomNumber: {length: 3}", "type_random: {kind: number, length: 3, append: true}"),
        ("inputRandomColorName", "type_random: {kind: colour, append: true}"),
        ("setOrientation: LANDSCAPE_RIGHT", "device: {rotation: landscape_right}"),
        ("toggleAirplaneMode", "{if: {platform: android}, then: [device: {airplane: toggle}]}"),
        ("assertLightMode", "device_is: {dark_mode: 'off'}"),
        ("travel: {points: ['0,0', '0,1'], speed: 10}", "travel: {through: ['0,0', '0,1'], speed: 572.96}"),
        ("clearState: c.d", "stop: {app: c.d, reset: true}"),
        ("scroll", "swipe: {from: {point: '50%, 50%'}, to: {point: '50%, 10%'}, seconds: 0.4}"),
        ("scrollUntilVisible: {element: A, direction: UP}", "scroll_to: {text: A, direction: up}"),
        ("setLocation: {latitude: 59.9, longitude: 10}", "device: {location: '59.9, 10'}"),
        ("assertScreenshot: home", "looks_like: {baseline: home.png, tolerance: 5}"),
        (
            "launchApp: {stopApp: false, permissions: {camera: unset}}",
            "launch: {restart: false, permissions: {camera: deny}}",
        ),
        (
            "retry: {maxRetries: 9, commands: [eraseText]}",
            "{retry: {times: 3, after_risky: true}, steps: [erase: 50]}",
        ),
        (
            "runFlow: {when: {platform: iOS}, commands: [back, launchApp]}",
            "{if: {platform: ios}, then: [launch]}",
        ),
        ("runFlow: {env: {A: b}, commands: [assertVisible: '${A}']}", "see: b"),
        (
            "repeat: {times: 2, while: {notVisible: A}, commands: [stopApp]}",
            "{repeat: 2, steps: [{if: {not_see: A}, then: [stop]}]}",
        ),
        ("assertTrue: 1 == 2", "assert: 'true'"),
        ("assertTrue: ${A === 'b' || A != B}", "assert: \"${A} == 'b' or ${A} != ${B}\""),
    ],
)
def test_a_command_as_a_step(convert, command, steps):
    result, macro, _ = convert(f"- {command}")
    assert (macro["steps"], result.unsupported) == (yaml.safe_load(f"[{steps}]"), [])


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("runScript: a.js", "JavaScript"),
        ("inputText: ${output.code}", "JavaScript"),
        ("assertTrue: ${A == 'b' && f()}", "JavaScript"),
        ("assertWithAI: It is blue", "cloud"),
        ("tapOn: {css: a, optional: true}", "browser"),
        ("tapOn: ''", "empty"),
        ("launchApp: {arguments: {a: 3}}", "only text"),
        ("pressKey: Lock", "Lock"),
        ("runFlow: {optional: true, commands: [back]}", "optional"),
        ("runFlow: {when: {true: '${1 > 2}'}, commands: [back]}", "JavaScript"),
        ("repeat: {commands: [back]}", "never ends"),
        ("repeat: {times: '${N}', commands: [back]}", "variable"),
        ("addMedia: [../id_rsa]", "no photo"),
        ("travel: {points: ['0,0', '50,50']}", "over an hour"),
        ("assertDarkMode: {optional: true}", "optional"),
        ("swipe: {direction: UP, duration: 99000}", "30"),
    ],
)
def test_what_cannot_carry_over_is_listed_and_stops_the_macro(convert, command, reason):
    result, _, text = convert(f"- hideKeyboard\n- {command}")
    [remark] = result.unsupported
    assert remark.line == 5 and reason in remark.reason
    assert "fail: " in text and f"# - {command}" in text


@pytest.mark.parametrize("command", ["killApp: {optional: true}", "inputText: {text: a, optional: true}"])
def test_an_optional_that_is_left_out_is_listed(convert, command):
    [note] = convert(f"- {command}")[0].notes
    assert "`optional` is left out" in note.reason


def test_every_command_is_converted_or_refused():
    assert sorted([*CONVERTERS, *REFUSALS, "runFlow", "repeat", "retry"]) == sorted(COMMANDS)


def test_comments_labels_and_options_that_are_left_out_stay_in_the_macro(convert):
    commands = """
        # First
        - tapOn:
            text: "Order #1"  # trailing
            label: Open it
            waitToSettleTimeoutMs: 5
        # Last
        """
    result, macro, text = convert(commands, "jsEngine: graaljs  # Top")
    assert [note.line for note in result.notes] == [2, 9]
    comments = [line.split("# ")[1].split(" is left")[0] for line in text.splitlines() if "# " in line]
    assert comments == [
        "Top",
        "`jsEngine`",
        "First",
        "trailing",
        "Open it",
        "`waitToSettleTimeoutMs`",
        "Last",
    ]
    assert macro["steps"] == [{"tap": {"text": "Order #1", "pick": "first"}}]


def test_variables_reach_sub_flows_as_they_do_in_maestro(convert):
    inner = "env: {FIXED: own, SOFT: \"${SOFT || 'x'}\"}\n---\n- inputText: ${FIXED}${SOFT}${TOP}${SHELL}"
    commands = "- runFlow: {file: inner.yaml, env: {FIXED: lost, SOFT: '${TOP}!'}}\n- runFlow: inner.yaml"
    result, macro, _ = convert(commands, "env: {TOP: t}", inner=inner)
    assert macro["params"] == {"TOP": "t", "SHELL": None, "SOFT": "x"}
    passed = {"TOP": "${TOP}", "SHELL": "${SHELL}"}
    given = [step["run"]["with"] for step in macro["steps"]]
    assert given == [passed | {"SOFT": "${TOP}!"}, passed | {"SOFT": "${SOFT}"}]
    assert "`FIXED` is left out" in result.notes[0].reason


def test_a_variable_that_holds_a_regex_is_written_out_or_refused(convert):
    _, macro, _ = convert("- assertVisible: ${A}", "env: {A: 'Hi.*'}")
    assert macro["steps"] == [{"see": {"matches": "(?i)Hi.*"}}]
    result, _, _ = convert("- runFlow: {file: inner.yaml, env: {A: 'Hi.*'}}", inner="---\n- tapOn: ${A}")
    assert "regular expression" in result.unsupported[0].reason


def test_copied_text_goes_into_a_sub_flow_but_not_out_of_one(convert):
    flows = {"pastes": "---\n- pasteText", "copies": "---\n- copyTextFrom: A"}
    result, macro, _ = convert(
        "- setClipboard: b\n- runFlow: pastes.yaml\n- runFlow: copies.yaml\n- pasteText", **flows
    )
    assert macro["steps"][0] == {"run": {"macro": "pastes.yaml", "with": {"copied_text": "b"}}}
    assert [remark.line for remark in result.unsupported] == [7]


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        ("- tapon: A", "did you mean `tapOn`"),
        ("- tapOn: {txt: A}", "did you mean `text`"),
        ("- tapOn: {css: A, below: {idd: B}}", "did you mean `id`"),
        ("- back:", "no value"),
        ("- tapOn: {text: A, optional: maybe}", "true or false"),
        ("- tapOn: {point: '500%,1%'}", "a place"),
        ("- runFlow: flow.yaml", "for ever"),
        ("- runFlow: gone.yaml", "no flow"),
        ("- runFlow: {file: a.yaml, commands: [back]}", "either"),
        ("- " + "runFlow: {commands: [" * 40 + "back" + "]}" * 40, "limit of 50"),
    ],
)
def test_an_invalid_flow_is_refused_with_its_line(convert, commands, cause):
    with pytest.raises(InvalidInput, match=f"flow.yaml:4: .*{cause}"):
        convert(commands)
