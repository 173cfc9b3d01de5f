"""Copies of a manifest that differ from it in one field."""

import copy
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scripts.lib.kubernetes import TABLES, Manifest

Steps = tuple[str | int, ...]

DROP, REPEAT, MISSPELL = "(drop)", "(repeat)", "(misspell)"
STRINGS = ["Not Valid!", "", "x" * 300, "other", "a.b", "../up", "/abs"]
INTEGERS = [-1, 0, 70000, 3000000000]
# These choose the URL, or are discarded.
FIXED = [("apiVersion",), ("kind",), ("metadata", "namespace"), ("status",)]


def places(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        if (*steps, step) not in FIXED:
            if (*steps, step) != ("metadata",):
                yield (*steps, step), child
            yield from places(child, (*steps, step))


def replacements(value: Any) -> list[Any]:
    match value:
        case bool():
            return [not value, None]
        case str():
            return [*STRINGS, None]
        case int() | float():
            return [*INTEGERS, None]
        case _:
            return [type(value)(), None]


@dataclass(frozen=True)
class Change:
    steps: Steps
    # A new value, or one of DROP, REPEAT and MISSPELL.
    to: Any

    def pointer(self) -> str:
        return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.steps)

    def __str__(self) -> str:
        return f"{self.pointer()} = {json.dumps(self.to)[:40]}"

    def apply(self, manifest: Manifest) -> Manifest:
        changed = copy.copy(manifest)
        parent: Any = changed
        for step in self.steps[:-1]:
            parent[step] = copy.copy(parent[step])
            parent = parent[step]
        last = self.steps[-1]
        if self.to == DROP:
            del parent[last]
        elif self.to == REPEAT:
            parent.append(parent[last])
        elif self.to == MISSPELL:
            parent[f"{last}x"] = parent.pop(last)
        else:
            parent[last] = self.to
        return changed


def spoilings(manifest: Manifest) -> Iterator[Change]:
    for steps, value in places(manifest):
        for to in (DROP, REPEAT if isinstance(steps[-1], int) else MISSPELL, *replacements(value)):
            yield Change(steps, to)


class Additions:
    """Gives each struct each field that it lacks, with values from the other manifests, and tries each enum value."""

    def __init__(self, manifests: list[Manifest]) -> None:
        rows = [row.split() for row in (TABLES / "kinds.txt").read_text().splitlines()]
        self.roots = {(api_version, kind): root for api_version, kind, _, root, *_ in rows}
        blocks = [block.splitlines() for block in (TABLES / "types.txt").read_text().split("\n\n")]
        self.fields = {name: dict(line.strip().split(" ", 1) for line in lines) for name, *lines in blocks}
        self.examples: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)
        for manifest in manifests:
            for _, name, struct in self.structs(manifest):
                for field, value in struct.items():
                    if value not in self.examples[name, field]:
                        self.examples[name, field].append(value)

    def structs(self, manifest: Manifest) -> Iterator[tuple[Steps, str, Manifest]]:
        def walk(value: Any, of: str, steps: Steps) -> Iterator[tuple[Steps, str, Manifest]]:
            if isinstance(value, list):
                for index, item in enumerate(value):
                    yield from walk(item, of.removeprefix("[]"), (*steps, index))
            elif isinstance(value, dict) and of in self.fields:
                yield steps, of, value
                for field, child in value.items():
                    yield from walk(child, self.fields[of].get(field, "any").split()[0], (*steps, field))

        return walk(manifest, self.roots.get((manifest["apiVersion"], manifest["kind"]), ""), ())

    def candidates(self, struct: str, field: str) -> list[Any]:
        of, _, allowed = self.fields[struct][field].partition(" enum=")
        if allowed:
            return [[value] if of.startswith("[]") else value for value in allowed.split("|")[:8]]
        plain: dict[str, list[Any]] = {"boolean": [True, False], "string": [""], "int32": [0], "int64": [0]}
        made_up: dict[str, list[Any]] = {"string": ["other"], "int32": [1], "int64": [1]}
        examples = self.examples[struct, field][:2] or made_up.get(of, [])
        return [*plain.get(of, []), *examples] or [[] if of.startswith("[]") else {}]

    def to(self, manifest: Manifest) -> Iterator[Change]:
        for steps, name, struct in self.structs(manifest):
            for field, described in self.fields[name].items():
                place = (*steps, field)
                if place not in FIXED and name != "meta.ObjectMeta" and (field not in struct or " enum=" in described):
                    yield from (Change(place, value) for value in self.candidates(name, field))


def revisions(manifest: Manifest, stored: Manifest) -> Iterator[Change]:
    """Changes that mostly leave it valid, and those that only respell a quantity or write down what was `stored`."""
    written = dict(places(manifest))
    for steps, value in written.items():
        if steps != ("metadata", "name"):
            yield from (Change(steps, to) for to in (DROP, *near(value)))
    for steps, value in places(stored):
        is_default = steps not in written and steps[0] != "metadata"
        if is_default and isinstance(written.get(steps[:-1], {} if len(steps) == 1 else None), dict):
            yield Change(steps, value)


def near(value: Any) -> list[Any]:
    match value:
        case bool():
            return [not value]
        case int() | float():
            return [value + 1, value - 1]
        case str() if found := re.fullmatch(r"(\d+)(Gi|Mi|m|)", value):
            number, unit = int(found[1]), found[2]
            same = {"Gi": f"{number * 1024}Mi", "Mi": str(number << 20), "m": str(number / 1000), "": f"{number}000m"}
            return [f"{number + 1}{unit}", f"{number - 1}{unit}", same[unit]]
        case str():
            return [f"{value}x", ""]
        case _:
            return [type(value)()]
