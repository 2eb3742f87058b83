"""Measures repair on pairs of dumps from two versions of real apps, beside two simpler matchers.

Run: python -m tests.benchmarks.repair [--half tuning|unseen|all] [--list] FOLDER...

A folder holds APP/PAIR/old.xml and new.xml, or is laid out like the Results folder of the GUIDER data.
"""

import re
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from hashlib import sha256
from pathlib import Path

from lxml import etree
from rapidfuzz.fuzz import ratio

from devices.errors import InvalidInput
from devices.screen.dumps import _load_xml, parse_dump, read_dump
from devices.screen.geometry import Box, Point
from devices.screen.outline import outline_of
from devices.screen.text import fold
from recordings.repair.fingerprint import Fingerprint, fingerprint
from recordings.repair.relocation import name_of, relocate
from tests.support import trees

TAG = "benchmark-node"
RENAMES = ("its id reworded", "its id scrambled", "every id scrambled")
SUBSETS = ("with its label kept", "with its label and page kept")
DROPPED = "the update dropped its id and label"
REMOVALS = ("removed", "removed, and the next moves up", "its row removed, and the next moves up")


def files_in(folder):
    """(app, old file, new file)."""
    for old in sorted(folder.rglob("old.xml")):
        yield old.parent.parent.name, old, old.with_name("new.xml")
    for old in sorted(folder.rglob("0/[0-9][0-9].xml")):
        script = old.parent.parent
        # NN is the screen before step NN. NNchecked is the one after it, so it pairs with the next.
        for name in (old.name, f"{int(old.stem) - 1:02}checked.xml"):
            yield re.sub(r" \d+$", "", script.name).lower(), old, script / "0_" / name


def pairs_in(folder, half):
    """Apps in alphabetical order go to the tuning half and the unseen half in turn."""
    files = list(files_in(folder))
    apps = sorted({app for app, _, _ in files})
    chosen = {"tuning": apps[::2], "unseen": apps[1::2], "all": apps}[half]
    seen = set()
    for app, old_file, new_file in files:
        if app in chosen:
            try:
                old, new = tagged(read_dump(old_file)), tagged(read_dump(new_file))
            except InvalidInput:
                continue
            if (key := (outline_of(old).text, outline_of(new).text)) not in seen:
                seen.add(key)
                yield app, new_file, old, new


def edited(screen, edit):
    root = _load_xml(screen.source)
    edit(root)
    return parse_dump(etree.tostring(root))


def tagged(screen):
    """Numbers the nodes, so that one can be followed through an edit. No matcher reads the number."""
    return edited(screen, lambda root: [node.set(TAG, str(n)) for n, node in enumerate(root.iter("*"))])


def node_of(root, element):
    return root.find(f".//*[@{TAG}='{element.properties[TAG]}']")


def reworded(id):
    """`btn_save` becomes `newBtnSaveView`."""
    return "new" + "".join(word[:1].upper() + word[1:] for word in id.rpartition("/")[2].split("_")) + "View"


def scrambled(id):
    return "x" + sha256(id.encode()).hexdigest()[:8]


def renamed(screen, rename, only=None):
    def edit(root):
        for node in root.iter("*") if only is None else [node_of(root, only)]:
            if id := node.get("resource-id"):
                node.set("resource-id", rename(id))

    return edited(screen, edit)


def removed(screen, element, closing_up=False):
    def edit(root):
        node = node_of(root, element)
        later = [e for e in element.parent.children if e.visible and e.position > element.position]
        if closing_up and later and not later[0].box.overlaps(element.box):
            dx, dy = element.box.left - later[0].box.left, element.box.top - later[0].box.top
            for part in (part for sibling in node.itersiblings() for part in sibling.iter("*")):
                left, top, right, bottom = map(int, re.findall(r"-?\d+", part.get("bounds")))
                part.set("bounds", f"[{left + dx},{top + dy}][{right + dx},{bottom + dy}]")
        node.getparent().remove(node)

    return edited(screen, edit)


def removals(screen, element):
    """The screens on which the element is gone."""
    if element.parent is None:
        return
    rows = (
        e for e in element.ancestors() if e.parent and e.parent.role == "list" and len(e.parent.children) > 1
    )
    for kind, gone, closing_up in zip(REMOVALS, (element, element, next(rows, None)), (0, 1, 1), strict=True):
        try:
            if gone is not None:
                yield kind, removed(screen, gone, closing_up)
        except InvalidInput:
            continue


def cases(old, new):
    """(kind, old element, new screen, the tags of the right answers)."""
    all_renamed = renamed(new, scrambled)
    labels = {fold(item.label) for item in outline_of(new).items} - {""}
    for element in actionable(old):
        is_unique = element.id and len(old.with_id(element.id)) == 1
        label = fold(outline_of(old).item_of(element).label)
        if is_unique and not new.with_id(element.id) and label not in labels:
            yield DROPPED, element, new, set()
        if is_unique and len(new.with_id(element.id)) == 1:
            [same] = new.with_id(element.id)
            # Where the new version takes the tap on a wrapper instead, that wrapper is right too.
            item = outline_of(new).item_of(same)
            right = {same.properties[TAG], (item.element if item else same).properties[TAG]}
            yield RENAMES[0], element, renamed(new, reworded, same), right
            yield RENAMES[1], element, renamed(new, scrambled, same), right
            yield RENAMES[2], element, all_renamed, right
            for kind, screen in removals(new, item.element if item else same):
                yield kind, element, screen, set()
    # Rows share their ids, so no id tells which is which in the next version; they leave their own screen.
    for element in actionable(old):
        if len(old.with_id(element.id)) > 1:
            for _, screen in removals(old, element):
                yield "a look-alike removed", element, screen, set()


def subsets_of(old, element, new):
    """Read from the dumps alone. The page is kept if at least half of the ids seen on either are on both."""
    item = outline_of(new).item_of(new.with_id(element.id)[0])
    if not item or fold(item.label) != fold(outline_of(old).item_of(element).label):
        return ()
    ours, theirs = ({e.id for e in screen.visible if e.id} for screen in (old, new))
    return SUBSETS if 2 * len(ours & theirs) >= len(ours | theirs) else SUBSETS[:1]


def actionable(screen):
    return [item.element for item in outline_of(screen).numbered.values()]


def by_repair(old, element, new):
    return relocate(Fingerprint.read(fingerprint(old, element).written()), new).element


def by_position(old, element, new):
    x, y = element.box.centre
    point = Point(x * new.box.width // old.box.width, y * new.box.height // old.box.height)
    under = [e for e in actionable(new) if e.box.holds(point) and e.is_control == element.is_control]
    return min(under, key=lambda e: e.box.area, default=None)


def by_similarity(old, element, new):
    """The best weighted sum of label, class, place and size, if it reaches a half."""

    def features(screen, e):
        box = Box(*(1000 * edge // whole for edge, whole in zip(e.box, screen.box[2:] * 2, strict=True)))
        return outline_of(screen).item_of(e).label.lower(), box

    label, box = features(old, element)

    def score(other):
        other_label, other_box = features(new, other)
        apart = abs(box.centre.x - other_box.centre.x) + abs(box.centre.y - other_box.centre.y)
        size = min(box.area, other_box.area) / max(box.area, other_box.area, 1)
        text = 0.004 * ratio(label, other_label)
        return text + 0.2 * (element.kind == other.kind) + 0.25 * max(0, 1 - apart / 500) + 0.15 * size

    best = max(actionable(new), key=score, default=None)
    return best if best and score(best) >= 0.5 else None


MATCHERS = {"repair": by_repair, "position": by_position, "similarity": by_similarity}


def measure(pairs, listing):
    tally = defaultdict(Counter)
    for _, file, old, new in pairs:
        for kind, element, screen, right in cases(old, new):
            subsets = subsets_of(old, element, new) if right else ()
            for name, matcher in MATCHERS.items():
                found = matcher(old, element, screen)
                verdict = "none" if found is None else "right" if found.properties[TAG] in right else "wrong"
                for row in (kind, "all", *((kind, subset) for subset in subsets)):
                    tally[row, name][verdict] += 1
                if listing and name == "repair" and verdict != ("right" if right else "none"):
                    recorded = fingerprint(old, element)
                    instead = map(str, relocate(recorded, screen).nearest)
                    got = name_of(fingerprint(screen, found).target) if found else "; ".join(instead)
                    print(f"{verdict}, {kind}: {file}: {name_of(recorded.target)} -> {got}")
    print(f"{len(pairs)} pairs of {len({pair[0] for pair in pairs})} apps; right / wrong")
    print(f"{'':40}{'cases':>6}" + "".join(f"{name:>18}" for name in MATCHERS))
    finds = [row for kind in RENAMES for row in (kind, *((kind, subset) for subset in SUBSETS))]
    for row in (*finds, *REMOVALS, "a look-alike removed", DROPPED, "all"):
        cells = ""
        for name in MATCHERS:
            count = tally[row, name]
            total = max(1, count.total())
            right = f"{count['right'] / total:.1%}" if row in finds else "-"
            cells += f"{right} / {count['wrong'] / total:.1%}".rjust(18)
        title = row if isinstance(row, str) else f"  {row[1]}"
        print(f"{title:40}{count.total():6}{cells}")


def time_growth():
    def shop(rows, id):
        def row(n):
            title = trees.label(f"Item {n}", trees.band(n * 100, right=700), id="title")
            add = trees.button("Add", trees.band(n * 100, left=800), id=id)
            return trees.node("LinearLayout", trees.band(n * 100), title, add)

        return trees.dump(trees.node("RecyclerView", trees.band(0, rows * 100), *map(row, range(rows))))

    print(f"{'elements':>8}{'parse, ms':>12}{'one repair, ms':>16}{'whole diff, ms':>16}")
    for rows in (20, 167, 1667):
        old, source = parse_dump(shop(rows, "add")), shop(rows, "put")
        recorded = fingerprint(old, actionable(old)[rows // 2])
        times = [time.process_time()]
        new = parse_dump(source)
        times.append(time.process_time())
        assert relocate(recorded, new).element is actionable(new)[rows // 2]
        times.append(time.process_time())
        for element in actionable(old):
            relocate(fingerprint(old, element), new)
        times.append(time.process_time())
        parse, one, whole = (1000 * (times[n + 1] - times[n]) for n in range(3))
        print(f"{len(new.elements):8}{parse:12.1f}{one:16.1f}{whole:16.1f}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--half", choices=("tuning", "unseen", "all"), default="all")
    parser.add_argument("--list", action="store_true", help="print each case that repair did not get right")
    arguments = parser.parse_args()
    if found := [pair for folder in arguments.folders for pair in pairs_in(folder, arguments.half)]:
        measure(found, arguments.list)
    time_growth()
