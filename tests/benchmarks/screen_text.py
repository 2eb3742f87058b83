"""Measures the screen text and the selectors on a folder of real dumps.

Run: uv run --group bench python -m tests.benchmarks.screen_text FOLDER
"""

import sys
from collections import Counter
from pathlib import Path

import tiktoken

from devices.errors import InvalidInput
from devices.screen.dumps import read_dump
from devices.screen.model import Layer
from devices.screen.outline import outline_of
from devices.screen.text import one_line
from devices.selectors.matching import find
from devices.selectors.naming import best_selector


def main(folder):
    encoding = tiktoken.get_encoding("o200k_base")
    count = Counter()
    for path in sorted(p for p in folder.rglob("*") if p.suffix in (".xml", ".json")):
        try:
            screen = read_dump(path)
        except InvalidInput as error:
            print("refused:", error)
            continue
        outline = outline_of(screen)
        count["dumps"] += 1
        count["raw tokens"] += len(encoding.encode(screen.source, disallowed_special=()))
        count["text tokens"] += len(encoding.encode(outline.text, disallowed_special=()))
        shown = outline.text.replace('\\"', '"').replace("\\\\", "\\")
        for element in screen.visible:
            if element.window.layer is not Layer.KEYBOARD:
                count["labels"] += len(element.labels)
                count["labels lost"] += sum(one_line(label) not in shown for label in element.labels)
        for item in outline.numbered.values():
            selector = best_selector(screen, item.element)
            count["elements"] += 1
            count["need point"] += selector.point is not None
            count["need index"] += selector.index is not None
            if [match.item for match in find(screen, selector)] != [item]:
                count["not found alone"] += 1
                print("not found alone:", path, item.line, selector)
    for name, number in count.items():
        print(f"{name}: {number:,}")
    print(f"text is 1/{count['raw tokens'] / count['text tokens']:.1f} of the raw tokens")
    print(f"index or point: {(count['need index'] + count['need point']) / count['elements']:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
