import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from devices.errors import InvalidInput
from devices.screen.dumps import parse_dump
from devices.screen.snapshot import freeze, open_snapshot, save_snapshot
from tests.support.trees import android, band, button, dump, ios, node, page, view

RED = (255, 0, 0)


def encoded(image, format="PNG", **options):
    image.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def display(size, mark):
    image = Image.new("RGB", size, "white")
    image.paste(RED, mark)
    return image


def assert_lined_up(snapshot):
    image = Image.open(io.BytesIO(snapshot.picture)).convert("RGB")
    drawn = image.getchannel("G").point(lambda green: green < 128).getbbox()
    box = snapshot.screen.labelled("Mark")[0].box
    factors = (image.width / snapshot.screen.box.width, image.height / snapshot.screen.box.height) * 2
    assert [edge * factor for edge, factor in zip(box, factors, strict=True)] == pytest.approx(drawn, abs=2)


def marked(window, rotation=0):
    mark = (window[0] + 40, window[1] + 100, window[0] + 240, window[1] + 200)
    source = dump(node("FrameLayout", window, button("Mark", mark)))
    return parse_dump(source.replace('rotation="0"', f'rotation="{rotation}"')), mark


@pytest.mark.parametrize("factor", [1, 0.75, 1 / 3, 1.5])
@pytest.mark.parametrize(
    ("size", "window"),
    [
        ((720, 1600), (0, 0, 720, 1600)),
        ((720, 1600), (0, 0, 720, 1504)),
        ((720, 1600), (40, 600, 680, 960)),
        ((1600, 720), (0, 0, 1504, 720)),
        ((1280, 800), (0, 0, 1280, 736)),
        ((1600, 720), (400, 200, 1104, 560)),
    ],
    ids=["whole", "no bar", "dialog", "bar at the side", "tablet", "landscape dialog"],
)
def test_a_picture_of_any_size(size, window, factor):
    screen, mark = marked(window)
    image = display(size, mark).resize([round(side * factor) for side in size])
    assert_lined_up(freeze(screen, encoded(image)))


@pytest.mark.parametrize(
    "window",
    [(400, 60, 710, 400), (20, 1100, 400, 1400), (0, 0, 560, 1504), (0, 0, 720, 400), (0, 900, 720, 1504)],
    ids=["menu", "low menu", "drawer", "split screen", "sheet"],
)
def test_a_window_that_is_off_centre(window):
    screen, mark = marked(window)
    assert_lined_up(freeze(screen, encoded(display((720, 1600), mark))))


@pytest.mark.parametrize(("rotation", "degrees"), [(1, -90), (3, 90), (1, 0), (3, 0)])
def test_a_landscape_picture_saved_turned_or_not(rotation, degrees):
    screen, mark = marked((0, 0, 1504, 720), rotation)
    assert_lined_up(freeze(screen, encoded(display((1600, 720), mark).rotate(degrees, expand=True))))


def test_a_jpeg_that_says_how_it_is_turned():
    screen, mark = marked((0, 0, 1600, 720), 1)
    (exif := Image.Exif())[0x0112] = 6
    assert_lined_up(
        freeze(screen, encoded(display((1600, 720), mark).rotate(90, expand=True), "JPEG", exif=exif))
    )


def test_ios_points_with_the_picture_beside_them(tmp_path):
    (path := tmp_path / "a.b.json").write_text(ios(view("Button", (10, 20, 100, 40), label="Mark")).source)
    display((1170, 2532), (30, 60, 330, 180)).save(tmp_path / "a.b.JPG")
    assert_lined_up(open_snapshot(path))
    Image.new("RGB", (500, 500)).save(other := tmp_path / "other.png")
    assert "shape" in open_snapshot(path, other).note


def test_a_live_screen_comes_back_the_same(driver, tmp_path):
    frozen = freeze(driver.screen(), driver.picture(), driver.info)
    save_snapshot(path := tmp_path / "home.tapdeck", frozen)
    opened = open_snapshot(path)
    assert (opened.phone, opened.picture) == (driver.info, frozen.picture)
    assert [(e.box, e.labels) for e in opened.screen.elements] == [
        (e.box, e.labels) for e in frozen.screen.elements
    ]
    assert opened.screen.box[2:] == Image.open(io.BytesIO(opened.picture)).size


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "old.tapdeck").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InvalidInput, match="No space"):
        save_snapshot(path, freeze(android(page()), None))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_bad_picture_stops_a_dump_only_if_it_was_asked_for(tmp_path):
    (path := tmp_path / "a.xml").write_text(dump(page()))
    (picture := tmp_path / "a.png").write_bytes(encoded(Image.effect_noise((99, 99), 50))[:200])
    opened = open_snapshot(path)
    assert opened.picture is None and "a.png is left out" in opened.note
    with pytest.raises(InvalidInput, match="damaged"):
        open_snapshot(path, picture)


def packed(path, head=None, method=zipfile.ZIP_DEFLATED, **members):
    usual = {"version": 1, "scale": 1, "phone": None, "tree": "tree", "picture": None}
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in {
            "snapshot.json": json.dumps(usual | (head or {})),
            "tree": dump(page()),
            **members,
        }.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (lambda: {"head": {"version": 2, "tree": 7}}, "another version"),
        (lambda: {"head": {"scale": 0}}, "damaged"),
        (lambda: {"head": {"picture": "absent"}}, "damaged"),
        (lambda: {"method": zipfile.ZIP_BZIP2}, "damaged"),
        (lambda: {"tree": b" " * 33_000_000}, "limit of 32 MB"),
        (lambda: {str(n): "" for n in range(200)}, "over 100 files"),
        (lambda: {"head": {"picture": "p"}, "p": encoded(Image.new("1", (8000, 8000)))}, "million pixels"),
    ],
)
def test_a_wrong_or_oversized_file_is_refused(tmp_path, parts, cause):
    with pytest.raises(InvalidInput, match=cause):
        open_snapshot(packed(tmp_path / "a.tapdeck", **parts()))


@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_file_opens_or_is_refused_in_a_sentence(tmp_path_factory, changes):
    path = tmp_path_factory.getbasetemp() / "damaged.tapdeck"
    picture = encoded(Image.new("RGB", (9, 20)))
    content = bytearray(
        packed(path, {"picture": "p"}, p=picture, tree=dump(page(button("A", band(0))))).read_bytes()
    )
    for place, byte in changes:
        content[int(place * len(content))] = byte
    path.write_bytes(content)
    try:
        assert open_snapshot(path).screen.labelled("A")
    except InvalidInput as error:
        assert str(error).startswith(str(path))
