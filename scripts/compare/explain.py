#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Check `manifestry template --explain` by experiment: change each value that it names, and see the field change.

Each CHART is a folder with its dependencies, and is rendered with its defaults. Fields that change by themselves, such
as passwords, prove nothing and are left out. So is a value for which the chart refuses every change that is tried.
"""

import json
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from scripts.lib.process import arguments, run, scratch

# A template's name, a document's number among its output, and the path from there.
Field = tuple[str | int, ...]
NAMED = re.compile(r"(?:# |, )(chart/(?:\S+/)?values\.yaml):(\d+)")


def scalars(node: yaml.Node, path: Field) -> Iterator[tuple[Field, yaml.Node]]:
    """Empty lists and maps count as scalars."""
    if isinstance(node, yaml.ScalarNode) or not node.value:
        yield path, node
    elif isinstance(node, yaml.SequenceNode):
        for number, item in enumerate(node.value):
            yield from scalars(item, (*path, number))
    else:
        for key, item in node.value:
            yield from scalars(item, (*path, key.value))


def render(binary: Path, folder: Path, *flags: str) -> dict[Field, tuple[str, str]] | None:
    """Each field's value, and the line of the output where it starts."""
    ran = run(binary, "template", "shop", "chart", *flags, cwd=folder)
    if ran.returncode != 0:
        return None
    fields, counts = {}, defaultdict[str, int](int)
    for section in ran.stdout.split("---\n# Source: ")[1:]:
        source, _, text = section.partition("\n")
        counts[source] += 1
        if root := yaml.compose(text, yaml.CSafeLoader):
            lines = text.split("\n")
            for path, node in scalars(root, (source, counts[source])):
                fields[path] = (repr(node.value), lines[node.start_mark.line])
    return fields


def others(node: yaml.Node) -> list[str]:
    """Texts to write in a value's place. Several, since a function such as `trunc` or `int` can swallow one."""
    kind, text = node.tag.rpartition(":")[2], node.value
    if kind == "bool":
        return [json.dumps(text.lower() not in ("true", "yes", "on"))]
    if kind in ("int", "float"):
        return ["7", "11"]
    if kind in ("seq", "map"):
        return ["[x]" if kind == "seq" else "{x: z}"]
    return [json.dumps(each) for each in (f"x{text}", f"{text}x", "x", "7", "7.7.7")]


def changes(text: str, line: int) -> Iterator[str]:
    """The file's text, with a value on that line changed."""
    root = yaml.compose(text, yaml.CSafeLoader)
    for _, node in scalars(root, ()) if root else ():
        start, end = node.start_mark, node.end_mark
        is_block = getattr(node, "style", None) in ("|", ">")
        if start.line + 1 == line or (is_block and start.line < line <= end.line):
            for other in others(node):
                yield text[: start.index] + " " + other + "\n" * is_block + text[end.index :]


def check(binary: Path, folder: Path) -> tuple[int, int, list[str]]:
    """How many pairs of a value and a field held, how many could not be tried, and those that failed."""
    before, again = render(binary, folder, "--explain"), render(binary, folder)
    if before is None or again is None:
        return 0, 0, ["it does not render"]
    claims = defaultdict[tuple[str, int], set[Field]](set)
    for field, (value, line) in before.items():
        for name, number in NAMED.findall(line) if again.get(field, [None])[0] == value else ():
            claims[name, int(number)].add(field)

    held, untried, failures = 0, 0, []
    for (name, number), fields in sorted(claims.items()):
        file, unchanged, is_tried = folder / name, set(fields), False
        text = file.read_text()
        for changed in changes(text, number):
            file.write_text(changed)
            if unchanged and (after := render(binary, folder)) is not None:
                unchanged = {field for field in unchanged if after.get(field, [None])[0] == before[field][0]}
                is_tried = True
        file.write_text(text)
        if is_tried or not any(changes(text, number)):
            held += len(fields) - len(unchanged)
            failures += [f"{name}:{number} does not change {field}" for field in unchanged]
        else:
            untried += len(fields)
    return held, untried, failures


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("charts", nargs="+", type=Path, metavar="CHART")
    args, has_failed = parser.parse_args(), False
    for chart in args.charts:
        with scratch() as folder:
            shutil.copytree(chart, folder / "chart")
            held, untried, failures = check(args.binary, folder)
        print(*failures, f"{chart.name}: {held} held, {len(failures)} did not, {untried} could not be tried", sep="\n")
        has_failed |= bool(failures) or not held
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
