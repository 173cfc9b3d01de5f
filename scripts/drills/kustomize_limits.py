#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""A kustomization that would run away must get `limit-exceeded` within seconds, under a 1 GiB cap.

Times are processor time, which is the waiting time on an idle machine and does not depend on what else runs.
"""

import json
import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from scripts.drills.limits import MIB, refusal
from scripts.drills.options import command_line
from scripts.lib.process import require, scratch

MOST_SECONDS = 3
# By path: a folder's kustomization, a file's text, or the size of a file of zeros. The build starts at `0`.
Files = dict[str, dict[str, Any] | str | int]


def config_map(name: str, **data: Any) -> str:
    return json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})


def diamond(bottom: dict[str, Any]) -> Files:
    """Each level uses the next twice, under two prefixes."""
    files: Files = {"60": bottom, "60/a.yaml": config_map("a", a="b")}
    for level in range(60):
        files[str(level)] = {"resources": [f"../{level}a", f"../{level}b"]}
        files |= {f"{level}{side}": {"namePrefix": side, "resources": [f"../{level + 1}"]} for side in "ab"}
    return files


def copy(source: str, target: str, **options: Any) -> dict[str, Any]:
    targets = [{"select": {"kind": "ConfigMap"}, "fieldPaths": [target], "options": {"create": True, **options}}]
    return {"source": {"name": "a", "fieldPath": source}, "targets": targets}


def changed(text: str, **fields: Any) -> Files:
    return {"0": {"resources": ["a.yaml"], **fields}, "0/a.yaml": text}


def cases() -> Iterator[tuple[str, Files]]:
    yield "a cycle of bases", {"0": {"resources": ["../1"]}, "1": {"resources": ["../0"]}}
    yield "a chain of 5,000 bases", {str(n): {"resources": [f"../{n + 1}"] * (n < 5000)} for n in range(5001)}
    yield "a diamond that doubles its objects", diamond({"resources": ["a.yaml"]})
    twice: Files = {str(n): {"kind": "Component", "components": [f"../{n + 1}"] * 2 * (n < 60)} for n in range(61)}
    yield "components that each use the next twice", twice
    small = config_map("a", a="a" * 1000, b={"c": "d"})
    doubling = [copy("data.a", "data.a", delimiter="/", index=-1)] * 60
    yield "a replacement that doubles a text", changed(small, replacements=doubling)
    yield (
        "a replacement that doubles a map",
        changed(small, replacements=[copy("data", f"data.{n}x") for n in range(60)]),
    )
    operations = json.dumps([{"op": "copy", "from": "/data", "path": f"/data/{n}x"} for n in range(60)])
    yield "a JSON patch that doubles a map", changed(small, patches=[{"target": {"name": "a"}, "patch": operations}])
    many = [config_map("a", a="a" * MIB), *(config_map(f"map-{n}") for n in range(5000))]
    yield "1 MiB copied to 5,000 objects", changed("\n---\n".join(many), replacements=[copy("data.a", "data.b")])
    yield "1 MiB as an annotation of 5,000", changed("\n---\n".join(many), commonAnnotations={"a": "a" * MIB})
    variable = {"name": "A", "objref": {"apiVersion": "v1", "kind": "ConfigMap", "name": "a"}}
    user = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "b", "annotations": {"a": "$(A)" * 10_000}}}
    variables = [{**variable, "fieldref": {"fieldpath": "data.a"}}]
    yield "1 MiB in a variable, used 10,000 times", changed(f"{many[0]}\n---\n{json.dumps(user)}", vars=variables)
    aliases = [f"  {name}: &{name} [{', '.join([f'*{before}'] * 9)}]" for before, name in pairwise("abcdefghijkl")]
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: &a [a]\n"
    yield "aliases that multiply", changed(head + "\n".join(aliases))
    yield "a file of 8 GiB", {"0": {"resources": ["a.yaml"]}, "0/a.yaml": 8192 * MIB}
    generators = [{"name": f"map-{n}", "files": [f"{n}.txt"]} for n in range(100)]
    large: Files = {f"0/{n}.txt": 30 * MIB for n in range(100)}
    yield "a hundred files of 30 MiB", {"0": {"configMapGenerator": generators}, **large}
    generators = [{"name": f"secret-{n}", "files": ["0.txt"]} for n in range(100)]
    yield "one file of 30 MiB, used a hundred times", {"0": {"secretGenerator": generators}, "0/0.txt": 30 * MIB}


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        path = folder / name / "kustomization.yaml" if isinstance(content, dict) else folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        if isinstance(content, int):
            os.truncate(path, content)


def main() -> None:
    options, failures = command_line(__doc__), []
    for name, files in cases():
        with scratch() as folder:
            write(folder, files)
            seconds, said = refusal(options.binary, "kustomize", folder / "0")
        print(f"| {name} | {seconds:.2f} s |", flush=True)
        if "limit-exceeded" not in said or seconds > MOST_SECONDS:
            failures.append(f"{name}: {seconds:.2f} s, {said[:300]}")
    require(not failures, "\n".join(failures))


if __name__ == "__main__":
    main()
