import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devices.errors import InvalidInput
from devices.screen.outline import outline_of
from recordings.repair import relocation
from recordings.repair.fingerprint import Fingerprint, fingerprint
from recordings.repair.relocation import relocate
from tests.support.trees import android, band, button, dialog, field, ios, label, node, page, view

SOCKS = ["Wool socks", "Cotton socks", "Silk socks"]


def form(*controls, title="Your account", asks="Email"):
    return android(
        page(
            label(title, band(100)),
            field(asks, band(400), id=asks.lower()),
            *controls,
            button("Help", band(2200), id="help"),
        )
    )


def submit(text, id, top=800):
    return button(text, band(top), id=id)


def icon(id, left):
    return node("ImageButton", band(800, left=left, right=left + 100), id=id)


def shop(titles, text="Add", id="add", holder="RecyclerView", flat=False, without=None):
    def row(top, title):
        parts = [label(title, band(top, right=700), id="title")]
        parts += [button(text, band(top, left=800), id=id)] * (title != without)
        return "".join(parts) if flat else node("LinearLayout", band(top), *parts)

    rows = (row(400 + 100 * n, title) for n, title in enumerate(titles))
    return android(page(label("Shop", band(100)), node(holder, band(400, 100 * len(titles)), *rows)))


def again(old, element, new):
    """Through JSON, as the fingerprint goes in a file."""
    return relocate(Fingerprint.read(json.loads(json.dumps(fingerprint(old, element).written()))), new)


def one(screen, id):
    [element] = screen.with_id(id)
    return element


@pytest.mark.parametrize(
    ("text", "id", "top"),
    [
        ("Sign in", "x7", 800),
        ("Sign in", "x7", 1900),
        ("Log in", "x7", 800),
        ("Let me through", "login", 800),
        ("Let me through", "loginButton", 900),
    ],
)
def test_a_control_is_found_after_a_rename_a_rewording_or_a_move(text, id, top):
    old, new = form(submit("Sign in", "login")), form(submit(text, id, top))
    assert again(old, one(old, "login"), new).element is one(new, id)


@pytest.mark.parametrize(
    ("was", "now", "id"),
    [
        ("Sign in", "Sign up", "go"),
        ("Order 12", "Order 13", "go"),
        ("Follow", "Unfollow", "go"),
        ("Sign in", "Watch a video", "video"),
        ("Sign in", "Google", "go_google"),
    ],
)
def test_the_control_that_took_its_place_is_named_but_not_taken(was, now, id):
    old, new = form(submit(was, "go")), form(submit(now, id))
    found = again(old, one(old, "go"), new)
    assert found.element is None
    assert str(found.nearest[0]) == f"button “{now}” (it says something else)"


def test_a_control_that_was_already_there_is_not_taken_for_another():
    old = form(submit("Save", "a"), submit("Save draft", "b", 900))
    assert again(old, one(old, "a"), form(submit("Save draft", "c"))).element is None
    alone, new = form(submit("Save", "a")), form(submit("Save draft", "c"))
    assert again(alone, one(alone, "a"), new).element is one(new, "c")


def test_two_equally_likely_controls_give_none():
    old = form(submit("Sign in", "a"))
    found = again(old, one(old, "a"), form(submit("Log in", "b", 750), submit("Login", "c", 850)))
    assert found.element is None
    assert [candidate.doubt for candidate in found.nearest[:2]] == ["another is as likely"] * 2


def test_a_heading_is_not_taken_for_the_button():
    old = form(submit("Sign in", "a"))
    assert again(old, one(old, "a"), form(label("Sign in", band(800)))).element is None


def test_a_numbered_slot_with_other_content_is_another_control():
    def quiz(first, second):
        return form(submit(first, "option1"), submit(second, "option2", 900))

    old, same_first = quiz("Apple", "Pear"), quiz("Apple", "Plum")
    assert again(old, one(old, "option1"), same_first).element is one(same_first, "option1")
    assert again(old, one(old, "option2"), same_first).element is None


def test_rows_with_one_title_are_told_by_what_else_they_say():
    def payments(*days):
        def row(top, day):
            labels = label("Bakery", band(top, 50)), label(day, band(top + 50, 50))
            return node("LinearLayout", band(top), *labels, id="row", clickable=True)

        return form(
            node("RecyclerView", band(600, 900), *(row(600 + 100 * n, d) for n, d in enumerate(days)))
        )

    old, new = payments("Monday", "Friday"), payments("Sunday", "Friday")
    assert [again(old, row, new).element for row in old.with_id("row")] == [None, new.with_id("row")[1]]


def test_an_icon_is_known_by_its_place_unless_another_has_moved_there():
    old, new = form(icon("share", 100), icon("q", 200)), form(icon("x7", 100), icon("q", 200))
    assert again(old, one(old, "share"), new).element is one(new, "x7")
    assert again(old, one(old, "share"), form(icon("q", 100))).element is None
    assert again(old, one(old, "share"), form(icon("delete", 100), icon("q", 200))).element is None


def test_a_button_that_floats_over_a_feed_belongs_to_none_of_its_rows():
    def feed(story, id):
        return form(node("RecyclerView", band(600, 1500), label(story, band(800), id="story")), icon(id, 900))

    old, new = feed("Rain is due", "compose"), feed("Markets fall", "x7")
    assert again(old, one(old, "compose"), new).element is one(new, "x7")


def test_a_page_is_known_by_its_layout_when_its_feed_and_every_id_are_new():
    def feed(topic, id, step=110):
        rows = (label(f"{topic} {word}", band(300 + 100 * n), id=f"{id}row") for n, word in enumerate(SOCKS))
        icons = (
            node("ImageButton", band(2200, left=step * n, right=step * n + 100), id=f"{id}{letter}")
            for n, letter in enumerate("abcd")
        )
        return android(page(node("RecyclerView", band(300, 1800), *rows), *icons))

    old, new = feed("Buying", "old"), feed("Darning", "x")
    assert again(old, one(old, "olda"), new).element is one(new, "xa")
    [nearest, *_] = again(old, one(old, "olda"), feed("Darning", "x", step=300)).nearest
    assert nearest.doubt == "this is another page"


def test_the_same_layout_under_another_title_is_another_page():
    def step(title, id):
        texts = (label(f"{title} {word}", band(400 + 200 * n)) for n, word in enumerate(SOCKS * 2))
        return android(page(label(title, band(100)), *texts, submit("Next", id, 2000)))

    old = step("Welcome", "a")
    assert again(old, one(old, "a"), step("Sharing", "b")).nearest[0].doubt == "this is another page"


def test_a_dropdown_is_known_by_its_caption_whatever_it_shows():
    def choosing(caption, value, id):
        return form(label(caption, band(700)), node("Spinner", band(800), text=value, id=id, clickable=True))

    old, new = choosing("Country", "Spain", "a"), choosing("Country", "Peru", "b")
    assert again(old, one(old, "a"), new).element is one(new, "b")
    assert again(old, one(old, "a"), choosing("Currency", "Euro", "b")).element is None


def test_a_count_in_brackets_may_change_but_not_to_that_of_another_control():
    old, new = form(submit("Inbox (3)", "a")), form(submit("Inbox (5)", "b"))
    assert again(old, one(old, "a"), new).element is one(new, "b")
    both = form(submit("Inbox (3)", "a"), submit("Inbox (5)", "c", 900))
    assert again(both, one(both, "a"), new).element is None


@pytest.mark.parametrize(("holder", "is_found"), [("ScrollView", True), ("RecyclerView", False)])
def test_an_id_lets_a_label_change_in_a_scrolling_form_but_not_in_a_list(holder, is_found):
    def scrolling(text):
        return form(node(holder, band(700, 900), submit(text, "go"), submit("Terms", "terms", 1200)))

    old, new = scrolling("Sign in"), scrolling("Let me through")
    assert again(old, one(old, "go"), new).element is (one(new, "go") if is_found else None)


def test_icons_that_only_their_order_tells_apart_need_the_same_count():
    old, new = (form(*(icon("", 100 * n) for n in range(3))) for _ in range(2))
    second = [e for e in old.visible if e.kind.endswith("ImageButton")][1]
    assert again(old, second, new).element is new.elements[second.position]
    assert again(old, second, form(icon("", 0), icon("", 100))).element is None


@pytest.mark.parametrize("layout", [{}, {"holder": "LinearLayout"}, {"holder": "View", "flat": True}])
class TestRows:
    def test_a_button_follows_its_row(self, layout):
        old, new = shop(SOCKS, **layout), shop(SOCKS[::-1], id="put", **layout)
        assert again(old, old.with_id("add")[0], new).element is new.with_id("put")[2]

    @pytest.mark.parametrize("count", [1, 2, 3])
    def test_no_other_row_stands_in_for_one_that_is_gone(self, layout, count):
        old = shop(SOCKS[:count], **layout)
        for new in (
            shop(["Silk scarf", *SOCKS[1:count]], **layout),
            shop(["Wool socks XL", *SOCKS[1:]], **layout),
            shop(SOCKS[1:2], **layout),
            shop(SOCKS[:2], without=SOCKS[0], **layout),
        ):
            assert again(old, old.with_id("add")[0], new).element is None


@settings(derandomize=True, deadline=None, max_examples=40)
@given(*[st.lists(st.integers(1, 15), min_size=1, unique=True)] * 2)
def test_a_row_matches_itself_or_nothing_however_the_list_changes(before, after):
    old, new = shop([f"Order {n}" for n in before]), shop([f"Order {n}" for n in after], id="put")
    expected = dict(zip(after, new.with_id("put"), strict=True))
    found = [again(old, add, new).element for add in old.with_id("add")]
    assert found == [expected.get(number) for number in before]


@pytest.mark.parametrize(
    "other",
    [
        form(submit("Next", "b"), title="Delivery", asks="Street"),
        form(submit("Next", "b"), asks="Password"),
        android(dialog(label("Rate us", band(950)), submit("Next", "b", 1300))),
    ],
)
def test_another_page_gives_nothing(other):
    old = form(submit("Next", "a"))
    found = again(old, one(old, "a"), other)
    assert (found.element, found.nearest[0].doubt) == (None, "this is another page")


def test_another_question_with_the_same_buttons_gives_nothing():
    def asking(question, id):
        return android(
            dialog(
                label(question, band(950), id="message"), submit("Cancel", "no", 1200), submit("OK", id, 1300)
            )
        )

    old = asking("Keep this photo?", "a")
    assert again(old, one(old, "a"), asking("Keep this photo?", "b")).element is not None
    assert again(old, one(old, "a"), asking("Close your account?", "b")).element is None


def test_an_android_fingerprint_holds_on_an_iphone_of_another_size():
    old = form(submit("Sign in", "login"))
    new = ios(
        view("StaticText", (0, 36, 390, 36), label="Your account"),
        view("TextField", (0, 144, 390, 36), placeholderValue="Email"),
        view("Button", (0, 290, 390, 36), label="Log in"),
        view("Button", (0, 780, 390, 36), label="Help"),
        scale=3,
    )
    assert again(old, one(old, "login"), new).element is new.labelled("Log in")[0]


def test_a_label_stands_for_its_control_and_a_bare_wrapper_for_nothing():
    def row(id):
        return form(node("LinearLayout", band(800), label("Wi-Fi", band(800), id="t"), id=id, clickable=True))

    old, new = row("a"), row("b")
    assert again(old, one(old, "t"), new).element is one(new, "b")
    assert again(old, old.elements[0], new).element is None


def test_what_was_typed_is_not_kept():
    old = form(field("Card", band(800), text="4242 4242", id="card"), submit("Go", "go", 900))
    for element in old.visible:
        assert "4242 " not in json.dumps(fingerprint(old, element).written())


def test_a_long_list_costs_no_more_comparisons_or_space_than_a_short_one(monkeypatch):
    compared, likeness = [], relocation.likeness
    monkeypatch.setattr(relocation, "likeness", lambda *given: compared.append(1) or likeness(*given))
    titles = [f"Order {n}" for n in range(1700)]
    old, new = shop(titles), shop(titles, id="put")
    assert again(old, old.with_id("add")[900], new).element is new.with_id("put")[900]
    assert len(compared) < 100
    assert len(json.dumps(fingerprint(old, old.with_id("add")[900]).written())) < 3000


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text(st.characters(), max_size=200), min_size=1, max_size=4))
def test_any_labels_give_fingerprints_that_find_their_own_elements(labels):
    screen = ios(*(view("Button", (0, 60 * n, 390, 50), label=text) for n, text in enumerate(labels)))
    for item in outline_of(screen).numbered.values():
        assert again(screen, item.element, screen).element is item.element


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data | {"version": 2}, "not written by this version"),
        (lambda data: data | {"target": data["target"] | {"box": [0, 0, 9, 1]}}, "target.box.2"),
        (lambda data: data | {"page": {"aspect": float("nan")}}, "page.aspect"),
        (lambda data: data | {"rivals": [data["target"]] * 99}, "rivals"),
        (lambda data: data | {"colour": 1}, "colour"),
        (lambda data: [data], "damaged"),
    ],
)
def test_a_damaged_fingerprint_is_refused_with_its_cause(damage, cause):
    screen = form()
    with pytest.raises(InvalidInput, match=cause):
        Fingerprint.read(damage(fingerprint(screen, one(screen, "help")).written()))
