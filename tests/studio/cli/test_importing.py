import json

import pytest
import yaml

from recordings.project import macro_files
from studio.cli.main import main

BACK = "appId: a.b\n---\n- hideKeyboard\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


def runnable(folder):
    return [path.relative_to(folder).as_posix() for path in macro_files([folder])]


def test_paths_are_kept_and_one_bad_flow_does_not_stop_the_others(write, tmp_path, capsys):
    flow = "appId: a.b\n---\n- runFlow: ../../common/login.yaml\n- runScript: a.js\n- waitForAnimationToEnd\n"
    write({"flows/cart/pay.yml": flow, "flows/bad.yaml": BACK + "- tap: A\n", "common/login.yaml": BACK})
    assert main(["import", "flows", "--out", "out", "--json"]) == 2
    out, err = capsys.readouterr()
    assert [json.loads(line.replace("\\\\", "/")) for line in out.splitlines()] == [
        {
            "source": "common/login.yaml",
            "macro": "out/_outside/common/login.yaml",
            "unsupported": [],
            "notes": [],
        },
        {
            "source": "flows/cart/pay.yml",
            "macro": "out/cart/pay.yml",
            "unsupported": [{"line": 4, "reason": "`runScript` needs JavaScript."}],
            "notes": [
                {
                    "line": 5,
                    "reason": "`waitForAnimationToEnd` is left out: each step waits for the screen to rest.",
                }
            ],
        },
    ]
    assert "bad.yaml:4: `tap` is not a Maestro command; did you mean `tapOn`?" in err
    assert runnable(tmp_path / "out") == ["cart/pay.yml"]
    assert main(["check", "out"]) == 0


def test_nothing_that_differs_is_overwritten_unasked_and_a_flow_never_is(write, tmp_path, capsys):
    write({"a.yaml": BACK})
    command, macro = ["import", ".", "--out", "out"], tmp_path / "out" / "a.yaml"
    assert main(command) == main(command) == 0
    macro.write_text("steps: [tap: Mine]")
    assert main(command) == 2
    assert "--overwrite" in capsys.readouterr().err and "Mine" in macro.read_text()
    assert main([*command, "--overwrite"]) == 0 and "Mine" not in macro.read_text()
    assert main(["import", "a.yaml", "--out", ".", "--overwrite"]) == 2
    assert (tmp_path / "a.yaml").read_text() == BACK


def test_a_workspace_runs_the_same_flows(write, tmp_path, capsys):
    config = (
        "flows: ['*', 'shop/*', '!shop/{old,older}.yaml']\nexcludeTags: slow\nnotifications: {key: hush}\n"
    )
    names = ("a", "shop/b", "shop/old", "shop/deep/c", "parts/d")
    write({f"app/.maestro/{name}.yaml": BACK for name in names})
    write({"app/.maestro/config.yaml": config, "app/.maestro/slow.yaml": f"tags: [slow]\n{BACK}"})
    assert main(["import", "app", "--out", "out"]) == 0
    assert runnable(tmp_path / "out") == ["maestro/a.yaml", "maestro/shop/b.yaml"]
    text = (tmp_path / "out/maestro/tapdeck.yaml").read_text()
    assert yaml.safe_load(text)["exclude"] == ["parts", "shop/deep", "shop/old.yaml", "slow.yaml"]
    assert "line 3: `notifications` is left out" in capsys.readouterr().err and "hush" not in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_flow_saved_on_windows_gives_the_same_macro(write, tmp_path, encoding):
    flow = "# Café\nappId: a.b\n---\n- tapOn: 'é #1' # é\n"
    write({"a.yaml": flow, "b.yaml": flow.replace("\n", "\r\n").encode(encoding)})
    assert main(["import", "a.yaml", "b.yaml", "--out", "out"]) == 0
    assert (tmp_path / "out/a.yaml").read_bytes() == (tmp_path / "out/b.yaml").read_bytes()
