"""Opens each capture in a folder, draws its boxes on its picture, and tries every element's locators.

Run: python -m tests.benchmarks.captures FOLDER SHEETS_FOLDER
"""

import io
import sys
import time
from collections import Counter
from pathlib import Path

from PIL import Image, ImageDraw

from devices.errors import InvalidInput
from devices.screen.dumps import read_dump
from devices.screen.outline import outline_of
from devices.screen.snapshot import freeze, open_snapshot
from devices.selectors.locators import locator, tools_for
from tests.support.locating import finds_alone

CELL, COLUMNS, ROWS = (330, 560), 6, 3


def drawn(snapshot, name):
    image = Image.open(io.BytesIO(snapshot.picture)).convert("RGB")
    image.thumbnail((CELL[0] - 6, CELL[1] - 16))
    across, down = image.width / snapshot.screen.box.width, image.height / snapshot.screen.box.height
    pen = ImageDraw.Draw(image)
    for element in snapshot.screen.visible:
        if element.is_control or element.labels:
            left, top, right, bottom = element.box
            colour = "magenta" if element.is_control else "lime"
            pen.rectangle((left * across, top * down, right * across, bottom * down), outline=colour)
    cell = Image.new("RGB", CELL, "white")
    cell.paste(image, (3, 14))
    ImageDraw.Draw(cell).text((3, 1), name[-55:], "black")
    return cell


def try_other_sizes(path, snapshot, count):
    """The picture as other tools save it must give the same display, to within 1%."""
    image = Image.open(io.BytesIO(snapshot.picture)).convert("RGB")
    for factor in (0.25, 0.5, 0.75):
        image.resize([round(side * factor) for side in image.size]).save(smaller := io.BytesIO(), "JPEG")
        box = freeze(read_dump(path), smaller.getvalue()).screen.box
        is_same = abs(box.width / snapshot.screen.box.width - 1) < 0.01
        count["shrunken pictures"] += 1
        count["shrunken pictures that line up"] += is_same
        if not is_same:
            print(f"out of line at {factor}: {path}: {box} for {snapshot.screen.box}")


def try_locators(path, screen, count, seconds):
    for item in outline_of(screen).numbered.values():
        for tool in tools_for(screen):
            began = time.perf_counter()
            text = locator(screen, item.element, tool)
            seconds.append(time.perf_counter() - began)
            is_alone = finds_alone(screen, item.element, tool, text)
            count[f"{tool}: locators"] += 1
            count[f"{tool}: find their element alone"] += is_alone
            if tool in ("Macro step", "Maestro"):
                count[f"{tool}: need an index or a point"] += "index: " in text or "point: " in text
            else:
                count[f"{tool}: need XPath"] += "xpath" in text.lower()
            if not is_alone:
                print(f"not found alone: {path}: {item.line}: {text}")


def main(folder, sheets):
    count, seconds, cells = Counter(), [], []
    for path in sorted(p for p in folder.rglob("*") if p.suffix in (".xml", ".json")):
        try:
            snapshot = open_snapshot(path)
        except InvalidInput as error:
            print("refused:", error)
            continue
        count["captures"] += 1
        if snapshot.note:
            print(f"{path}: {snapshot.note}")
        if snapshot.picture:
            count["captures with a picture"] += 1
            cells.append(drawn(snapshot, str(path)))
            try_other_sizes(path, snapshot, count)
        try_locators(path, snapshot.screen, count, seconds)
    sheets.mkdir(parents=True, exist_ok=True)
    for number, start in enumerate(range(0, len(cells), COLUMNS * ROWS), 1):
        sheet = Image.new("RGB", (CELL[0] * COLUMNS, CELL[1] * ROWS), "white")
        for place, cell in enumerate(cells[start : start + COLUMNS * ROWS]):
            sheet.paste(cell, (place % COLUMNS * CELL[0], place // COLUMNS * CELL[1]))
        sheet.save(sheets / f"sheet-{number}.png")
    for name, number in sorted(count.items()):
        print(f"{name}: {number:,}")
    seconds.sort()
    median, high = (1000 * seconds[int(len(seconds) * share)] for share in (0.5, 0.95))
    print(f"a locator takes {median:.2f} ms at the median, and {high:.2f} ms at the 95th percentile")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
