from functools import partial

from devices.demo.views import CodeBoxes, Field, Page, Text


def boxes(ui):
    def typed(number):
        ui.state["code"] = [ui.fields[f"box{n}"] for n in range(4)]
        if ui.state["advances"] and ui.fields[f"box{number}"] and number < 3:
            ui.take_focus(f"box{number + 1}")

    accept = ui.state.get("accept", lambda text: text[:1])
    row = [Field("", accept=accept, on_change=partial(typed, n), id=f"box{n}") for n in range(4)]
    return Page("Code", [CodeBoxes(row)])


def form(ui):
    def keep():
        ui.state.update(ui.fields)

    fields = [Field("Name", initial="Ann", on_change=keep), Field("PIN", secret=True, on_change=keep)]
    return Page("Form", [*fields, Text("Code 004217, valid for 10 minutes", id="note")])


def test_a_code_fills_its_boxes_from_the_first(lab):
    phone = lab(boxes, advances=True)
    first = phone.do("type", {"into": {"id": "box0"}, "text": "0077"})
    assert (first.status, first.mismatch, phone.state["code"]) == ("passed", None, list("0077"))
    again = phone.do("type", "12-34")
    assert (again.status, again.mismatch, phone.state["code"]) == ("passed", None, list("1234"))
    longer = phone.do("type", {"into": {"id": "box0"}, "text": "56789"})
    assert longer.error == "The code has 5 characters, but there are 4 boxes for it."


def test_a_box_that_changes_its_character_is_a_mismatch(lab):
    phone = lab(boxes, advances=True, accept=lambda text: text[:1].replace("7", "1"))
    assert phone.do("type", {"into": {"id": "box0"}, "text": "0730"}).mismatch == "0130"


def test_small_fields_that_keep_the_focus_are_not_code_boxes(lab):
    phone = lab(boxes, advances=False, accept=str)
    step = phone.do("type", {"into": {"id": "box0"}, "text": "4242"})
    assert (step.status, step.mismatch, phone.state["code"]) == ("passed", None, ["4242", "", "", ""])


def test_appending_and_erasing_keep_the_rest(lab):
    phone = lab(form)
    steps = [phone.do("type", {"into": "Name", "text": " Leee", "append": True}), phone.do("erase", "1")]
    assert phone.state["Name"] == "Ann Lee"
    steps.append(phone.do("type", {"into": "PIN", "text": "2468", "append": True}))
    assert "`type` its whole text" in phone.do("type", {"text": "13", "append": True}).error
    assert phone.state["PIN"] == "2468"
    steps += [phone.do("erase", "50"), phone.do("erase", {"from": "Name"})]
    assert (phone.state["Name"], phone.state["PIN"]) == ("", "")
    assert {(step.status, step.mismatch) for step in steps} == {("passed", None)}


def test_a_part_of_a_label_is_read_as_it_stands(lab):
    phone = lab(form)

    def read(pattern):
        return phone.do("read", {"from": {"id": "note"}, "into": "code", "matches": pattern})

    assert (read(r"\d{6}").value, read(r"for (\d+)").value) == ("004217", "10")
    assert read(r"\d+").error == "`matches` finds 2 parts of the text, and needs one."
