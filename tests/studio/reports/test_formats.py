import io
import json
from datetime import datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt
from PIL import Image

from devices.screen.geometry import Box
from studio.reports.junit import junit_xml
from studio.reports.markdown import bug_markdown
from studio.reports.pages import bug_html, results_html
from studio.reports.pictures import marked
from studio.reports.records import BugRecord, GlitchRecord, RunRecord, StepRecord
from studio.reports.result_json import result_json

HOSTILE = '"><script>x</script> ](http://a.test) ![i](//a.test) *b* | `c`\n# h\n```\n]]> \x1b[2J\x00\ud800'
any_text = st.text(st.characters(exclude_categories=()), min_size=1)


def run_with(text, status="failed"):
    step = StepRecord(3, text, "failed", 0.5, text, (text,), source=text)
    glitch = GlitchRecord("second-tap", text, "suspected", 1, text, text, "bugs/second-tap-add")
    return RunRecord(text, text, text, status, 1, text, text, 5, {text: text}, [step], [glitch])


def bug_with(text):
    texts = dict.fromkeys(("title", "expected", "actual", "usual_cause", "repro", "command"), text)
    lists = {name: [text] for name in ("steps", "toasts", "log")}
    fixed = {"kind": "second-tap", "confidence": "suspected", "severity": "high", "count": 2}
    return BugRecord(**texts, **lists, **fixed, facts={"App": text}, trees=["before.xml"], pictures={})


def shape(page):
    return [(element.tag, sorted(element.attrib)) for element in html.fromstring(page.encode()).iter()]


@given(any_text)
@example(HOSTILE)
def test_junit_and_json_are_valid_for_any_text(text):
    suite = etree.fromstring(junit_xml([run_with(text)], False).encode())
    assert [element.tag for element in suite.iter()][2:] == ["testcase", "failure", "system-out"]
    assert json.loads(result_json([run_with(text)]).encode("ascii"))["runs"][0]["steps"][0]["line"] == 3


@pytest.mark.parametrize(
    ("status", "allowed", "counts"),
    [
        ("passed", False, ("0", "0")),
        ("needs_review", False, ("1", "0")),
        ("needs_review", True, ("0", "0")),
        ("failed", True, ("1", "0")),
        ("error", True, ("0", "1")),
    ],
)
def test_junit_follows_the_exit_code(status, allowed, counts):
    suite = etree.fromstring(junit_xml([run_with("a", status)], allowed).encode())
    assert (suite.get("failures"), suite.get("errors")) == counts


def test_text_adds_no_markup_to_a_page():
    now = datetime.now()
    assert shape(results_html([run_with(HOSTILE)], now)) == shape(results_html([run_with("a")], now))
    assert shape(bug_html(bug_with(HOSTILE))) == shape(bug_html(bug_with("a")))
    assert "<script>x</script>" in html.fromstring(bug_html(bug_with(HOSTILE))).findtext(".//h1")


@pytest.mark.parametrize("text", [HOSTILE, "- item", "1. item", "---", "+ a", "> q"])
def test_text_adds_no_markup_to_markdown(text):
    render = MarkdownIt().enable(["table", "strikethrough"]).render
    assert shape(render(bug_markdown(bug_with(text)))) == shape(render(bug_markdown(bug_with("a"))))


def test_a_picture_is_scaled_with_its_target_ringed():
    Image.new("RGB", (1000, 2000), "black").save(source := io.BytesIO(), "PNG")
    small = Image.open(io.BytesIO(marked(source.getvalue(), Box(200, 400, 800, 800), 500)))
    assert small.size == (250, 500)
    assert small.getpixel((125, 98))[0] > 150 > small.getpixel((125, 150))[0]
    assert marked(b"not a picture", None) is None
