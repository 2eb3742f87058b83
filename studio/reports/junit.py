"""`junit.xml`: one test case for each run, failing exactly when the exit code does."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from studio.reports.plain import plain
from studio.reports.records import RunRecord


def junit_xml(runs: list[RunRecord], glitches_allowed: bool) -> str:
    root = Element("testsuites", name="tapdeck")
    suite = SubElement(root, "testsuite", name="tapdeck")
    suite.extend(_case(run, glitches_allowed) for run in runs)
    for element in (root, suite):
        element.set("tests", str(len(runs)))
        element.set("failures", str(len(suite.findall("testcase/failure"))))
        element.set("errors", str(len(suite.findall("testcase/error"))))
        element.set("time", f"{sum(run.seconds for run in runs):.3f}")
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + plain(tostring(root, encoding="unicode")) + "\n"


def _case(run: RunRecord, glitches_allowed: bool) -> Element:
    case = Element("testcase", name=run.name, classname=run.macro or "task", time=f"{run.seconds:.3f}")
    if run.macro:
        case.set("file", run.macro)
    glitches = [f"{glitch.kind}: {glitch.title} ({glitch.report})" for glitch in run.glitches]
    if run.status in ("failed", "error"):
        tag = "error" if run.status == "error" else "failure"
        SubElement(case, tag, type=run.status, message=run.error or "").text = run.error
    elif run.status == "needs_review" and not glitches_allowed:
        message = "; ".join(glitch.title for glitch in run.glitches)
        SubElement(case, "failure", type=run.status, message=message).text = "\n".join(glitches)
    steps = [f"{step.status:<8}{step.step} ({step.seconds:.2f} s)" for step in run.steps]
    SubElement(case, "system-out").text = "\n".join([f"Device: {run.device}", *steps, *glitches])
    return case
