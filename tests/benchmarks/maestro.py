"""How much of a folder of Maestro flows imports: `python -m tests.benchmarks.maestro FOLDER`.

The flows are converted and loaded, never run. A flow counts with every sub-flow that it runs: it "needs"
JavaScript, a browser or Maestro's cloud if the flow or one of those does, going by the YAML itself and not by
what the importer says. Any `${…}` other than a name, or a name with a default, counts as JavaScript.
"""

import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml

from devices.errors import InvalidInput
from recordings.loading import load_macro
from recordings.maestro.importer import Imported, Importer
from recordings.preflight import preflight

_BEYOND = {
    "JavaScript": {"runScript", "evalScript"},
    "a browser": {"url", "css"},
    "the cloud": {"assertWithAI", "assertNoDefectsWithAI", "extractTextWithAI"},
}
_MEDIA = re.compile(r"^[ -]*(addMedia|startRecording|stopRecording)\b", re.MULTILINE)
_PLAIN = re.compile(r"""\s*(\w+|maestro\.copiedText)(\s*\|\|\s*("[^"]*"|'[^']*'|\d+))?\s*""")


def entries(value):
    """Every key with its value, and every text with None."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield key, item
            yield from entries(item)
    elif isinstance(value, list):
        for item in value:
            yield from entries(item)
    else:
        yield value, None


def survey(path):
    """What a flow needs by itself, and the files that it runs."""
    needs, runs = set(), set()
    for key, value in entries(list(yaml.load_all(path.read_bytes(), yaml.BaseLoader))):
        is_command = value is not None or key == "assertNoDefectsWithAI"
        needs |= {need for need, keys in _BEYOND.items() if is_command and key in keys}
        if not all(map(_PLAIN.fullmatch, re.findall(r"(?<!\\)\$\{([^$]*)\}", key))):
            needs.add("JavaScript")
        if key == "appId" and "://" in str(value):
            needs.add("a browser")
        file = value.get("file") if isinstance(value, dict) else value
        if key in ("runFlow", "retry") and file:
            runs.add((path.parent / file).resolve())
    return needs, runs


def with_sub_flows(path, surveys):
    return {path}.union(*(with_sub_flows(run, surveys) for run in surveys[path][1]))


def problem_of(flow):
    """Why the macro would not start on Android, once each parameter has a value."""
    try:
        macro = load_macro(flow.target)
        preflight(macro, {n: "a.b" for n, default in macro.params.items() if default is None}, str, "android")
    except InvalidInput as error:
        return str(error)
    return None


def share(part, whole):
    return f"{len(part)} of {len(whole)} ({len(part) / max(1, len(whole)):.1%})"


def main(folder):
    with tempfile.TemporaryDirectory() as out:
        began = time.perf_counter()
        results = Importer([folder], Path(out)).run()
        seconds = time.perf_counter() - began
        flows = {r.source.resolve(): r for r in results if isinstance(r, Imported) and r.is_flow}
        problems = list(filter(None, map(problem_of, flows.values())))
    began = time.perf_counter()
    surveys = {path: survey(path) for path in flows}
    floor = time.perf_counter() - began
    families = {path: with_sub_flows(path, surveys) for path in flows}
    needs = {path: set().union(*(surveys[member][0] for member in families[path])) for path in flows}
    plain = [path for path in flows if not needs[path]]
    whole = [path for path in plain if not any(flows[member].unsupported for member in families[path])]
    refusals = [result for result in results if isinstance(result, InvalidInput)]

    print(
        f"Converted {len(flows)} flows in {seconds:.1f} s; reading them with pure PyYAML takes {floor:.1f} s."
    )
    print(f"Refused: {len(refusals)}", *refusals, sep="\n  ")
    print(f"Macros that fail `check`, or the checks before a run: {len(problems)}", *problems, sep="\n  ")
    print("Need", ", ".join(f"{need}: {sum(need in n for n in needs.values())}" for need in _BEYOND))
    print(f"Of the rest, nothing is unsupported in the flow or its sub-flows: {share(whole, plain)}")
    print(f"  in the flow's own file: {share([p for p in plain if not flows[p].unsupported], plain)}")
    print(f"  and no option is left out either: {share([p for p in whole if not flows[p].notes], plain)}")
    no_media = [p for p in plain if not any(_MEDIA.search(m.read_text("utf-8")) for m in families[p])]
    print(f"  among those with no media or video: {share([p for p in whole if p in no_media], no_media)}")
    for top in sorted(path.resolve() for path in folder.iterdir() if path.is_dir()):
        parts = ([path for path in paths if top in path.parents] for paths in (whole, plain))
        print(f"  {top.name}: {share(*parts)}")
    reasons = Counter(
        reason
        for path in plain
        for reason in {remark.reason for member in families[path] for remark in flows[member].unsupported}
    )
    print(
        "Commonest reasons among them, by flows:",
        *(f"{n:4} {r}" for r, n in reasons.most_common(25)),
        sep="\n",
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
