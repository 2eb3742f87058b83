import pytest

from devices.errors import InvalidInput
from recordings.loading import load_macro
from recordings.preflight import preflight
from recordings.project import macro_files
from recordings.scope import Scope, Supplies

PROJECT = """
app: com.example.shop
timeout: 4
params: {user: kate, host: localhost}
env:
  staging: {host: staging.example.com, zip: 02142}
interruptions:
  - {when: Rate us, tap: Not now}
before: [launch]
after:
  - run: parts/sign-out.yaml
tests: ["flows/**/*.yaml"]
exclude: flows/drafts
"""


@pytest.fixture
def project(tmp_path):
    files = {
        "tapdeck.yaml": PROJECT,
        "parts/sign-out.yaml": "steps:\n  - tap: Sign out ${user}",
        "flows/buy.yaml": "params: {host: mine, item: Hat}\nbefore: [press: home]\nsteps: [tap: Buy]",
        "flows/deep/sell.yaml": "app: com.example.other\ntimeout: 2\nsteps: [tap: Sell]",
        "flows/drafts/idea.yaml": "not a macro yet",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def values(macro, **given):
    return Scope(Supplies(lambda _: None), "android").enter(macro, given).values


def test_hooks_wrap_the_macros_own_and_defaults_fill_its_gaps(project):
    buy, sell = load_macro(project / "flows/buy.yaml"), load_macro(project / "flows/deep/sell.yaml")
    assert [step.text() for step in buy.all_steps] == [
        "launch",
        "press: home",
        "tap: Buy",
        "run: parts/sign-out.yaml",
    ]
    assert [handler.body() for handler in buy.interruptions] == [{"tap": "Not now", "when": "Rate us"}]
    assert (buy.apps["ios"], buy.timeout) == ("com.example.shop", 4)
    assert (sell.apps["ios"], sell.timeout) == ("com.example.other", 2)


def test_set_wins_over_env_over_the_macro_over_the_project(project):
    path = project / "flows/buy.yaml"
    assert values(load_macro(path)) == {"user": "kate", "host": "mine", "item": "Hat"}
    staging = load_macro(path, env="staging")
    assert values(staging) == {"user": "kate", "host": "staging.example.com", "zip": "02142", "item": "Hat"}
    assert values(staging, host="given")["host"] == "given"


def test_a_sub_macro_sees_the_projects_parameters_and_no_others(project):
    preflight(load_macro(project / "flows/buy.yaml"), {"user": "john"}, lambda _: None, "android")
    (project / "parts/sign-out.yaml").write_text("steps:\n  - tap: ${item}")
    with pytest.raises(InvalidInput, match=r"sign-out.yaml:2: `\$\{item\}` has no value"):
        preflight(load_macro(project / "flows/buy.yaml"), {}, lambda _: None, "android")


@pytest.mark.parametrize("named", [".", "flows", "tapdeck.yaml"])
def test_the_project_says_which_files_are_tests(project, named):
    assert [file.name for file in macro_files([project / named])] == ["buy.yaml", "sell.yaml"]


def test_a_repro_among_the_results_stands_alone(project):
    (project / "out/bugs").mkdir(parents=True)
    (project / "out/.tapdeck-results").touch()
    (project / "out/bugs/repro.yaml").write_text("steps: [tap: Buy]")
    assert len(load_macro(project / "out/bugs/repro.yaml").all_steps) == 1


@pytest.mark.parametrize("out", [".", "flows", "flows/deep"])
def test_results_written_among_the_macros_hide_neither_them_nor_their_hooks(project, out):
    (project / out / ".tapdeck-results").touch()
    for folder in ("bugs/dead-control", "rescued-a1"):
        (project / out / folder).mkdir(parents=True)
        (project / out / folder / "repro.yaml").write_text("steps: [tap: Buy]")
    files = macro_files([project])
    assert [(file.name, len(load_macro(file).after)) for file in files] == [("buy.yaml", 1), ("sell.yaml", 1)]


def test_an_env_may_change_nothing(project):
    (project / "tapdeck.yaml").write_text("env:\n  local:\n  staging: {host: there}")
    assert values(load_macro(project / "flows/buy.yaml", "local"))["host"] == "mine"


@pytest.mark.parametrize(
    ("text", "env", "error"),
    [
        (PROJECT, "stagin", r"tapdeck.yaml:5: There is no env `stagin`; did you mean `staging`\?"),
        ("befor: [launch]", None, r"tapdeck.yaml:1: .*did you mean `before`"),
        ("interruptions:\n  - {when: Ad, see: Close}", None, r"tapdeck.yaml:2: .*`when` and one action"),
        (None, "staging", "`--env` needs a tapdeck.yaml"),
    ],
    ids=["env", "key", "interruption", "no project"],
)
def test_mistakes_name_the_file_and_line(project, text, env, error):
    (project / ".git").mkdir()
    (project / "tapdeck.yaml").write_text(text) if text else (project / "tapdeck.yaml").unlink()
    with pytest.raises(InvalidInput, match=error):
        load_macro(project / "flows/buy.yaml", env)
