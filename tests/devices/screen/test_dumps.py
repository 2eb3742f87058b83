import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.errors import InvalidInput
from devices.screen import dumps
from devices.screen.dumps import parse_dump, read_dump, with_text_replaced
from devices.screen.geometry import Box
from devices.screen.model import Layer
from devices.screen.outline import outline_of
from tests.support.trees import (
    android,
    band,
    button,
    dialog,
    dump,
    field,
    ios,
    keyboard,
    label,
    node,
    page,
    view,
)

GREETING = dump(page(label("Grüße 😀", band(0))))
IOS_XML = """<?xml version="1.0" encoding="UTF-8"?><AppiumAUT>
<XCUIElementTypeApplication name="App" label="App" x="0" y="0" width="390" height="844">
 <XCUIElementTypeButton name="save" label="Save" enabled="false" x="8" y="50" width="80" height="40"/>
 <XCUIElementTypeButton name="Back" label="Back" visible="false" x="8" y="90" width="80" height="40"/>
 <XCUIElementTypeTextField value="Email" placeholderValue="Email" x="8" y="200" width="300" height="40"/>
 <XCUIElementTypeSwitch name="Wi-Fi" label="Wi-Fi" value="1" x="8" y="300" width="50" height="30"/>
</XCUIElementTypeApplication></AppiumAUT>"""


def text_of(source):
    return outline_of(parse_dump(source)).text


@pytest.mark.parametrize(
    "saved",
    [
        GREETING.encode(),
        GREETING.encode("utf-8-sig"),
        GREETING.encode("utf-16"),
        GREETING.replace("><", ">\r\n<").encode(),
        f"\n{GREETING}UI hierchary dumped to: /dev/tty\n",
        GREETING.replace("😀", "&#55357;&#56832;"),
        GREETING.replace("😀", "&#xD83D;&#xde00;"),
        GREETING.replace("😀", "&#128512;"),
    ],
)
def test_a_dump_reads_the_same_however_it_was_saved(saved):
    assert text_of(saved) == '"Grüße 😀"'


def test_half_an_emoji_or_a_control_character_does_not_lose_the_screen():
    assert text_of(GREETING.replace("😀", "&#55357;&#0;!")) == '"Grüße \ufffd\ufffd!"'


def test_an_escaped_reference_stays_text():
    assert text_of(GREETING.replace("😀", "&amp;#55357;")) == '"Grüße &#55357;"'


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "it is empty"),
        ("ERROR: could not get idle state.", "could not get idle state"),
        ('<hierarchy rotation="0" />', "capture failed"),
        (GREETING[:-30], "cut short"),
        (GREETING * 2, "more than one XML document"),
        (GREETING.replace("😀", "").encode("latin-1"), r"line 1 has a byte \(0xFC\)"),
        ("<html><body/></html>", "its root is <html>"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><hierarchy/>', "DOCTYPE"),
        ('<hierarchy><node bounds="wide"/></hierarchy>', "bounds are 'wide'"),
        ("<hierarchy>" + "<node>" * 400 + "</node>" * 400 + "</hierarchy>", "nested deeper"),
        ('{"value":' * 100_000, "nested deeper"),
        ('{"value": {"error": "invalid session id"}}', "not a WebDriverAgent source"),
        ('{"value": ', "not valid JSON"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_dump_is_refused_with_its_cause(source, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_dump(source)


def test_the_deepest_tree_allowed_can_be_outlined():
    tree = button("Deep", band(0))
    for _ in range(250):
        tree = page(tree)
    assert text_of(dump(tree)) == '1 button "Deep"'


def test_file_errors_name_the_file(tmp_path, monkeypatch):
    with pytest.raises(InvalidInput, match=r"absent\.xml: cannot be read"):
        read_dump(tmp_path / "absent.xml")
    (tmp_path / "big.xml").write_text(GREETING, encoding="utf-8")
    monkeypatch.setattr(dumps, "MOST_BYTES", 100)
    with pytest.raises(InvalidInput, match=r"big\.xml: the dump is larger"):
        read_dump(tmp_path / "big.xml")


def test_windows_are_stacked_whatever_their_order_in_the_dump():
    bar = node("FrameLayout", band(0, 120), package="com.android.systemui")
    screen = android(keyboard(), dialog(button("OK", band(1000))), bar, page(label("Home", band(200))))
    assert [w.layer for w in screen.windows] == [Layer.APP, Layer.DIALOG, Layer.KEYBOARD, Layer.SYSTEM_BAR]
    assert (screen.app, screen.keyboard) == ("com.example.app", Box(0, 1500, 1080, 2400))


def test_the_notification_shade_is_not_a_system_bar():
    shade = node("FrameLayout", (0, 0, 1080, 2400), package="com.android.systemui")
    assert android(shade).windows[0].layer is Layer.APP


def test_a_hint_is_not_content_and_a_password_is_never_text():
    screen = android(page(field("Email", band(0)), field("PIN", band(200), text="1234", password=True)))
    assert [(e.text, e.hint) for e in screen.elements[1:]] == [("", "Email"), ("••••", "PIN")]


def test_rows_are_clipped_to_their_list():
    rows = label("Half", band(950)), label("Out", band(1050))
    screen = android(page(node("ScrollView", (0, 0, 1080, 1000), *rows, scrollable=True)))
    assert [(e.text, e.box.bottom) for e in screen.visible if e.text] == [("Half", 1000)]


def test_appium_names_nodes_by_class():
    source = '<hierarchy><android.widget.Button text="Go" bounds="[0,0][9,9]" displayed="true"/></hierarchy>'
    assert text_of(source) == '1 button "Go"'


@pytest.mark.parametrize("source", [IOS_XML, json.dumps({"value": IOS_XML})])
def test_ios_xml(source):
    assert text_of(source) == '1 button "Save" disabled\n2 field "Email"\n3 switch "Wi-Fi" on'
    assert [e.id for e in parse_dump(source).elements[1:3]] == ["save", ""]


def test_ios_json_is_scaled_to_pixels_and_lifts_alerts_and_keyboards():
    alert = view("Alert", (50, 300, 290, 150), view("Button", (50, 400, 290, 44), label="OK"))
    keys = view("Keyboard", (0, 550, 390, 294), view("Key", (0, 560, 39, 50), label="q"))
    screen = ios(keys, alert, view("StaticText", (0, 50, 390, 40), label="Hi", value="Hi"), scale=3)
    assert outline_of(screen).text == 'dialog\n 1 button "OK"\n"Hi"\nkeyboard'
    assert screen.keyboard == Box(0, 1650, 1170, 2532)


def test_replacing_text_reaches_the_source_but_not_the_structure():
    for screen in (
        parse_dump(GREETING.replace("Grüße", "0 &amp; 1")),
        ios(view("Link", (0, 0, 9, 9), label="0 & 1")),
    ):
        changed = with_text_replaced(screen, lambda text: text.replace("0 & 1", "x"))
        assert "0 &" not in changed.source
        assert [e.box for e in changed.elements] == [e.box for e in screen.elements]


@given(st.data())
def test_a_damaged_dump_is_read_or_refused_but_never_crashes(data):
    tree = json.dumps(view("Application", (0, 0, 9, 9), view("Button", (0, 0, 9, 9), label="Go")))
    source = data.draw(st.sampled_from([GREETING, IOS_XML, tree]))
    cut = data.draw(st.integers(0, len(source)))
    junk = data.draw(st.text('<>&#;"{}[]:,-.019exnul\\', max_size=6))
    try:
        screen = parse_dump(source[:cut] + junk + source[cut + data.draw(st.integers(0, 8)) :])
    except InvalidInput as error:
        assert str(error).endswith(".")
    else:
        assert all(item.element in screen.elements for item in outline_of(screen).items)


def test_what_an_ios_keyboard_hides_is_covered_not_gone():
    def hidden(top, label):
        return view("Button", (0, top, 390, 44), label=label, isVisible="0")

    screen = ios(view("Keyboard", (0, 550, 390, 294)), hidden(100, "Behind a sheet"), hidden(700, "Save"))
    assert outline_of(screen).text == '1 button "Save"\nkeyboard'
