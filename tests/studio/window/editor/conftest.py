import pytest

from tests.support.editor import EditorUser


@pytest.fixture
def edit(start, tmp_path):
    def edit(text):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text.encode())
        return EditorUser(start(), path)

    return edit
