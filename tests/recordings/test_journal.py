import subprocess
import sys

import pytest

from devices.errors import InvalidInput
from recordings.journal import Entry, Journal, abandoned

_WINDOW = """
import pathlib, sys
from recordings.journal import Entry, Journal
journal = Journal(pathlib.Path(sys.argv[1]))
journal.write(Entry("steps: [tap: old]", "{}", 1))
journal.write(Entry("steps: [tap: Zo\\xeb, tap: B]", "{}", 2))
print(flush=True)
input()
"""


def test_a_recording_is_offered_only_once_its_process_is_dead_and_to_one_taker(tmp_path):
    command = [sys.executable, "-c", _WINDOW, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as window:
        window.stdout.readline()
        assert abandoned(tmp_path) == []
        window.kill()
    [(journal, entry)] = abandoned(tmp_path)
    assert entry == Entry("steps: [tap: Zoë, tap: B]", "{}", 2) and abandoned(tmp_path) == []
    journal.close()
    [(journal, _)] = abandoned(tmp_path)
    journal.discard()
    assert list(tmp_path.iterdir()) == []


def test_earlier_text_leaves_no_trace(tmp_path):
    journal = Journal(tmp_path)
    journal.write(Entry("type: hunter22\n" * 2000, "", 1))
    journal.write(Entry("type: ${secret.PASSWORD}", "", 1))
    journal.close()
    assert not any(b"hunter22" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_damaged_journal_is_passed_over_and_an_unwritable_place_is_a_sentence(tmp_path):
    (damaged := tmp_path / "a.journal").write_bytes(b"not a database" * 100)
    assert abandoned(tmp_path) == []
    with pytest.raises(InvalidInput, match="save them often"):
        Journal(damaged).write(Entry("", "", 1))
