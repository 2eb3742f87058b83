import codecs

import pytest

from devices.errors import InvalidInput
from recordings.editing.file import ChangedElsewhere, MacroFile, unified_diff
from recordings.editing.order import insert_step

TEXT = "# Café 🛒\nsteps:\n  - launch\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_keeps_its_encoding_and_endings(tmp_path, mark, encoding, ending):
    path = tmp_path / "a.yaml"
    path.write_bytes(mark + TEXT.replace("\n", ending).encode(encoding))
    file = MacroFile.read(path)
    assert file.draft.text == TEXT
    saved = file.save(insert_step(file.draft, ("steps", 1), "stop").text)
    assert path.read_bytes() == mark + f"{TEXT}  - stop\n".replace("\n", ending).encode(encoding)
    assert saved == MacroFile.read(path)


def test_mixed_endings_stay_with_their_lines(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_bytes(b"name: a\nsteps:\r\n- launch\r\n- stop")
    MacroFile.read(path).save("# new\nname: a\nsteps:\n- launch\n- stop")
    assert path.read_bytes() == b"# new\r\nname: a\nsteps:\r\n- launch\r\n- stop"


def test_a_file_that_changed_came_or_went_is_left_alone(tmp_path):
    path = tmp_path / "a.yaml"
    absent = MacroFile.read(path)
    file = absent.save(TEXT)
    path.write_text("theirs")
    for stale in (absent, file):
        with pytest.raises(ChangedElsewhere):
            stale.save("mine")
    assert [other.read_text() for other in tmp_path.iterdir()] == ["theirs"]
    path.unlink()
    with pytest.raises(ChangedElsewhere):
        file.save("mine")


def test_another_encoding_is_named_and_never_rewritten(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_bytes("steps:\n- tap: Café\n".encode("latin-1"))
    with pytest.raises(InvalidInput, match=r":2: .* save it as UTF-8"):
        MacroFile.read(path).save(TEXT)


def test_the_diff():
    diff = unified_diff(TEXT, TEXT.replace("launch", "stop"), "a.yaml", context=1)
    assert diff == "--- a.yaml\n+++ a.yaml\n@@ -2,2 +2,2 @@\n steps:\n-  - launch\n+  - stop\n"
    assert unified_diff(TEXT, TEXT, "a.yaml") == ""
