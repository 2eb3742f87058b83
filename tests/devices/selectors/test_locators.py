import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from devices.selectors.locators import locator, tools_for
from devices.selectors.xpath import literal
from tests.support.locating import finds_alone
from tests.support.trees import android, band, button, dialog, field, ios, label, node, page, view

AWKWARD = ["Add", "add", "", "Eggs (12)", 'It\'s "on"', "a\\b", "${secret.PIN}", "$${x}", "two\nlines", "No"]
AWKWARD += ["‎Add", "Hi ..", "添加", "a: b #c", "x\x85y", "[", "😀"]
texts = st.sampled_from(AWKWARD)


def all_for(screen, element):
    return {tool: locator(screen, element, tool) for tool in tools_for(screen)}


def row(top, title):
    cells = label(title, band(top, right=500), id="title"), button("Add", band(top, left=800), id="add")
    return node("LinearLayout", band(top), *cells, clickable=True)


def test_a_button_with_an_id():
    screen = android(page(button("Pay (2)", band(100), id="pay")))
    assert all_for(screen, screen.elements[1]) == {
        "Macro step": "- tap: {id: pay}",
        "uiautomator2": 'd(resourceId="com.example.app:id/pay")',
        "Appium": 'driver.find_element(AppiumBy.ID, "com.example.app:id/pay")',
        "Maestro": '- tapOn: {id: "pay"}',
    }


def test_maestro_gets_a_regex_for_the_literal_text():
    screen = android(page(label("Eggs (12) $1.50", band(100))))
    assert locator(screen, screen.elements[1], "Maestro") == r"- assertVisible: 'Eggs \(12\) \$1\.50'"


def test_a_repeated_button_is_found_from_its_row():
    screen = android(page(node("ListView", band(0, 900), row(100, "Socks"), row(200, "Hat"))))
    found = all_for(screen, screen.elements[-1])
    assert found["uiautomator2"] == """d.xpath('//*[@text="Hat"]/../android.widget.Button')"""
    assert found["Maestro"] == '- tapOn: {text: "Add", index: 1}'
    for tool, text in found.items():
        assert finds_alone(screen, screen.elements[-1], tool, text)
        assert not finds_alone(screen, screen.elements[4], tool, text)


def test_ios_strategies():
    screen = ios(
        view("Button", (0, 0, 90, 40), name="pay", rawIdentifier="pay", label="Pay"),
        view("Button", (0, 50, 90, 40), name='Say "hi"', label='Say "hi"'),
        view("StaticText", (0, 100, 90, 40), name='Say "hi"', label='Say "hi"'),
    )
    assert "uiautomator2" not in tools_for(screen)
    assert locator(screen, screen.elements[1], "Appium").endswith('ACCESSIBILITY_ID, "pay")')
    assert locator(screen, screen.elements[2], "Appium").endswith(
        r"""IOS_PREDICATE, 'type == "XCUIElementTypeButton" AND name == "Say \\"hi\\""')"""
    )


@pytest.mark.parametrize("password", [False, True])
def test_what_was_typed_is_never_copied(password):
    screen = android(page(field("", band(100), "hunter", password=password), field("", band(300), "other")))
    assert not any("hunter" in text for text in all_for(screen, screen.elements[1]).values())


def test_an_emoji_that_the_dump_lost_is_not_asked_for_as_dots():
    screen = android(page(button("Like ..", band(100)), button("Share", band(300))))
    found = all_for(screen, screen.elements[1])
    assert "Like" not in found["Appium"] + found["uiautomator2"]
    assert found["Maestro"] == '- tapOn: "Like .+"'


@given(st.text("a'\" ,()"))
def test_any_text_is_an_xpath_literal(text):
    assert etree.XPath(literal(text))(etree.Element("any")) == text


def shapes(kinds):
    def shape(children):
        return st.tuples(
            st.sampled_from(kinds), texts, texts, st.sampled_from(["", "", "a", "b.c"]), children
        )

    tree = st.recursive(shape(st.just([])), lambda inner: shape(st.lists(inner, max_size=3)), max_leaves=5)
    return st.lists(tree, min_size=1, max_size=4)


def laid_out(trees, top, height, make):
    step = height // max(1, len(trees))
    return [
        make(*own, top + i * step, step, laid_out(children, top + i * step, step, make))
        for i, (*own, children) in enumerate(trees)
    ]


def assert_all_found(screen):
    for element in screen.visible:
        for tool, text in all_for(screen, element).items():
            assert len(text.splitlines()) == 1
            if tool != "Macro step" or element.is_control:
                assert finds_alone(screen, element, tool, text), (tool, text, element)


@given(shapes(["Button", "TextView", "LinearLayout", "ActionBar$Tab", "EditText"]), st.booleans())
def test_every_element_of_a_messy_android_tree(trees, has_dialog):
    def make(kind, text, desc, id, top, height, children):
        return node(kind, band(top, height), *children, text=text, desc=desc, id=id)

    windows = [dialog(button("Add", (200, 1000, 400, 1100)))] * has_dialog
    assert_all_found(android(*windows, page(*laid_out(trees, 0, 880, make))))


@given(shapes(["Button", "StaticText", "Other", "Cell", "TextField"]))
def test_every_element_of_a_messy_ios_tree(trees):
    def make(kind, text, value, id, top, height, children):
        names = {"name": id or text, "rawIdentifier": id, "label": text, "value": value}
        return view(kind, (0, top, 390, height), *children, **names)

    assert_all_found(ios(*laid_out(trees, 0, 840, make), scale=3))


def test_an_element_that_does_not_show_gets_no_step_that_would_tap_another():
    screen = android(page(button("Pay", band(100)), button("Gone", band(100), visible_to_user=False)))
    found = all_for(screen, screen.elements[2])
    assert found["Macro step"].startswith("# ") and found["Maestro"].startswith("# ")
