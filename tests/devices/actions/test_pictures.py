import io

import pytest
from PIL import Image

from devices.demo.views import Canvas, Page, Text


def receipt(ui):
    state = ui.state
    lines = [Text(state["total"], id="total"), Text(state["date"], id="date")]
    return Page("Receipt", [*lines, Canvas(state["colour"], id="logo")])


@pytest.fixture
def phone(lab):
    return lab(receipt, total="Total 17.45", date="Wednesday 30 September", colour="#88aacc")


@pytest.fixture
def looks(phone, tmp_path):
    def looks(timeout=0.1, **fields):
        return phone.do("looks_like", {"baseline": str(tmp_path / "receipt")} | fields, timeout=timeout)

    return looks


def adopt(step, path):
    assert "There is no baseline" in step.error
    [content] = step.files.values()
    path.write_bytes(content)


def test_a_missing_baseline_fails_and_its_picture_then_passes(phone, looks, tmp_path, platform):
    first, name = looks(masks=[{"id": "date"}]), f"receipt.{platform}.png"
    assert (first.status, list(first.files), list(tmp_path.iterdir())) == ("failed", [name], [])
    adopt(first, tmp_path / name)
    (tmp_path / "receipt.png").write_bytes(b"another platform's")
    assert Image.open(tmp_path / name).getpixel((100, 10))[3] == 0, "the clock is masked"
    phone.state["date"] = "1 May"
    assert looks(masks=[{"id": "date"}]).status == "passed"

    phone.state["total"] = "Total 17.46"
    changed = looks(masks=[{"id": "date"}])
    assert "% of it differs, and the tolerance is 0%" in changed.error
    diff = Image.open(io.BytesIO(changed.files[f"receipt.{platform}.diff.png"]))
    red = diff.getchannel("G").point(lambda green: 255 * (green == 0)).getbbox()
    assert (
        changed.after.with_id("total")[0].box.top - 10
        < red[1]
        < red[3]
        < changed.after.with_id("logo")[0].box.top
    )
    assert looks(tolerance=1).status == "passed"


@pytest.mark.parametrize("platform", ["android"])
def test_a_crop_is_compared_alone_and_awaited(phone, looks, tmp_path):
    crop = {"id": "logo"}
    adopt(looks(crop=crop), tmp_path / "receipt.png")
    phone.state.update(total="Total 0", colour="#88aadc")
    assert "% of it differs" in looks(crop=crop).error
    assert "pixels, not" in looks().error
    assert "nothing is left to compare" in looks(crop=crop, masks=[{"box": "0%, 0%, 100%, 100%"}]).error

    picture, shots = phone.session.driver.picture, []

    def recovering():
        shots.append(picture())
        phone.state["colour"] = "#88aacc" if len(shots) > 2 else "#88aadc"
        return shots[-1]

    phone.session.driver.picture = recovering
    assert looks(crop=crop, timeout=10).status == "passed"
    (tmp_path / "receipt.png").write_text("version https://git-lfs.github.com/spec/v1")
    assert "is not a PNG or JPEG picture" in looks().error


@pytest.mark.parametrize("platform", ["android"])
def test_a_screenshot_has_a_safe_name_and_no_secret(phone):
    phone.session.secrets.add("TOTAL", "17.45")
    names = ("../../etc/passwd", "C:\\shots\\Home.PNG", "NUL", "..")
    steps = [phone.do("screenshot", {"name": name, "crop": {"id": "total"}}) for name in names]
    files = ["etc-passwd.png", "C-shots-Home.png", "picture-NUL.png", "picture.png"]
    assert [name for step in steps for name in step.files] == files
    darkest, lightest = Image.open(io.BytesIO(steps[0].files[files[0]])).convert("L").getextrema()
    assert lightest - darkest < 30
