import json

import pytest

from tests.support.command import tapdeck
from tests.support.trees import band, button, dump, label, page, view


def account(*buttons):
    rest = (button(text, band(top), id=id) for text, id, top in buttons)
    return dump(page(label("Account", band(100)), button("Help", band(2200)), *rest))


OLD = account(("Sign in", "login", 800), ("Terms", "terms", 1000), ("Order 12", "order", 1500))
NEW = account(("Log in", "enter", 800), ("Terms", "terms", 1200), ("Order 13", "order", 1500))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_it_says_what_became_of_each_element(tmp_path):
    write(tmp_path, {"a.xml": OLD, "b.xml": NEW})
    done = tapdeck("diff", "a.xml", "b.xml", cwd=tmp_path)
    assert done.code == 0
    assert done.out.splitlines() == [
        "changed  button “Sign in” #login → button “Log in” #enter",
        "moved    button “Terms”",
        "missing  button “Order 12”; nearest: button “Order 13” (it says something else)",
        "new      button “Order 13”",
        "1 same, 1 moved, 1 changed, 1 missing, 1 new",
    ]


def test_folders_are_paired_by_name_and_one_bad_dump_spares_the_rest(tmp_path):
    pin = json.dumps(view("Application", (0, 0, 390, 844), view("Button", (10, 20, 30, 40), label="1")))
    write(tmp_path / "old", {"a.xml": "", "in/b.xml": OLD, "c.json": pin, "lone.xml": OLD, "._c.json": ""})
    write(tmp_path / "new", {"a.xml": NEW, "in/b.xml": NEW, "c.json": pin, "b.png": "", "._c.json": ""})
    done = tapdeck("diff", "old", "new", "--json", cwd=tmp_path)
    tops = [(2200, 2200), (800, 800), (1000, 1200), (1500, None)]
    matches = [{"old": list(band(old)), "new": new and list(band(new))} for old, new in tops]
    assert done.json_lines == [
        {"name": "c.json", "matches": [{"old": [10, 20, 40, 60], "new": [10, 20, 40, 60]}]},
        {"name": "in/b.xml", "matches": matches},
    ]
    lone, empty = done.err.splitlines()
    assert (done.code, lone) == (2, "lone.xml is only in old.")
    assert "a.xml" in empty and "it is empty" in empty


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("old", "new/b.xml", "give two dumps or two folders"),
        ("old", "nwe", "nwe does not exist"),
        ("old", "new", "of the same name"),
        ("old/a.xml", "c.xml", "cannot be read"),
    ],
)
def test_what_cannot_be_paired_is_one_sentence(tmp_path, old, new, cause):
    write(tmp_path, {"old/a.xml": OLD, "new/b.xml": NEW})
    done = tapdeck("diff", old, new, cwd=tmp_path)
    assert (done.code, done.out) == (2, "")
    assert cause in done.sentence
