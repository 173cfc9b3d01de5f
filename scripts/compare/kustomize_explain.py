#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Check `manifestry kustomize --explain` by experiment: change each line that it names, and see the field change.

Each OVERLAY is a folder within REPOSITORY, which is copied first. The lines are a value's own and those after `via`.
One is left out if the build refuses every change that is tried, as it does for the name that a patch must match.
So is the `kind` and `apiVersion` of a generated object, whose line is the generator's and has neither.
"""

import functools
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from scripts.compare.explain import Field, scalars
from scripts.lib.process import arguments, run, scratch

STORY = re.compile(r" # (\S+:\d+)(?: \(overrides .*\))?(?:, via (.*))?$")
KEY = re.compile(r"""[\s-]*(?:(?:[^\s"'#]+|"[^"]*"):(?:\s+|$)|[\w.-]+=)?""")
WORD = re.compile(r"""\{\}|\[\]|""|''|[\w~]+|/$""")
TYPE = [("kind",), ("apiVersion",)]
OTHERS = {"true": "false", "false": "true", "{}": "{x: z}", "[]": "[x]", '""': "x", "''": "x"}


@functools.lru_cache(maxsize=1000)
def read(text: str) -> dict[Field, tuple[str, str]]:
    """An object's values, each with the line that has its comment: a block's first, or else the value's last."""
    lines, fields = text.split("\n"), {}
    root = yaml.compose(text, yaml.CSafeLoader)
    for path, node in scalars(root, ()) if root else ():
        mark = node.start_mark if getattr(node, "style", None) == "|" else node.end_mark
        fields[path] = (repr(node.value), lines[mark.line])
    return fields


def build(binary: Path, folder: Path, overlay: str, *flags: str) -> dict[Field, tuple[str, str]] | None:
    """The objects stay in the order of the files, so that a new name does not move one."""
    usual = ["--reorder", "none", "--enable-helm", "--load-restrictor", "LoadRestrictionsNone"]
    ran = run(binary, "kustomize", overlay, *usual, *flags, cwd=folder)
    if ran.returncode != 0:
        return None
    objects = enumerate(re.split(r"(?m)^---\n", ran.stdout))
    return {(number, *path): field for number, text in objects for path, field in read(text).items()}


def changes(text: str, number: int) -> Iterator[str]:
    """The file's text, with one word of that line's value changed. Its key stays, since a field goes with its key."""
    lines = text.split("\n")
    if re.search(r"[:-]\s+[|>][-+\d]*\s*$", lines[number - 1]):
        number = next(later for later in range(number, len(lines)) if lines[later].strip()) + 1
    line, key = lines[number - 1], KEY.match(lines[number - 1])
    # A comment changes only a file or a block that is taken as text.
    others = [f"{line} #x"] if line[key.end() if key else 0 :] else [f"{line} x"]
    for word in WORD.finditer(line, key.end() if key else 0):
        other = OTHERS.get(word[0], f"{word[0]}1")
        others.insert(0, line[: word.start()] + other + line[word.end() :])
    return ("\n".join([*lines[: number - 1], other, *lines[number:]]) for other in others)


def check(binary: Path, folder: Path, overlay: str) -> tuple[int, int, list[str]]:
    """How many pairs of a line and a field held, how many could not be tried, and those that failed."""
    before = build(binary, folder, overlay, "--explain")
    if before is None:
        return 0, 0, ["it does not build"]
    claims, failures = defaultdict[str, set[Field]](set), []
    for field, (_, line) in before.items():
        if story := STORY.search(line):
            for place in [story[1], *(story[2].split(", ") if story[2] else [])]:
                claims[place].add(field)
        else:
            failures.append(f"nothing is named for {field}")

    held, untried = 0, 0
    for place, fields in sorted(claims.items()):
        name, _, number = place.rpartition(":")
        file, unchanged, is_refused = folder / name, set(fields), False
        text = file.read_bytes().decode()
        for changed in changes(text, int(number)):
            file.write_bytes(changed.encode())
            if (after := build(binary, folder, overlay)) is None:
                is_refused = True
            elif not (unchanged := {each for each in unchanged if after.get(each, [None])[0] == before[each][0]}):
                break
        file.write_bytes(text.encode())
        held += len(fields) - len(unchanged)
        key = KEY.match(text.split("\n")[int(number) - 1])
        implied = {each for each in unchanged if each[1:] in TYPE and not (key and str(each[1]) in key[0])}
        untried, unchanged = untried + len(implied), unchanged - implied
        if is_refused:
            untried += len(unchanged)
        else:
            failures += [f"{place} does not change {field}" for field in unchanged]
    return held, untried, failures


def main() -> None:
    parser = arguments(__doc__, "binary", "repository")
    parser.add_argument("overlays", nargs="+", metavar="OVERLAY")
    args, has_failed = parser.parse_args(), False
    with scratch() as folder:
        copy = shutil.copytree(args.repository, folder / "copy", ignore=shutil.ignore_patterns(".git"))
        for overlay in args.overlays:
            held, untried, failures = check(args.binary, copy, overlay)
            print(*failures, f"{overlay}: {held} held, {len(failures)} did not, {untried} could not be tried", sep="\n")
            has_failed |= bool(failures) or not held
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
