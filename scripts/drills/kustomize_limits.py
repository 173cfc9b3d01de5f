#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""A kustomization that would run away must get `limit-exceeded` within seconds, under a 1 GiB cap.

Each is given to `kustomize`, to `render` as a folder, and to a server as an archive.
Times are processor time, which is the waiting time on an idle machine and does not depend on what else runs.
"""

import gzip
import json
import os
import tarfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from scripts.drills.limits import CAP, MIB, refusal, seconds_of
from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.process import require, scratch
from scripts.lib.server import NO_ANSWER, serve

MOST_SECONDS = 3
# One input may hold the work of ten builds.
MOST_SECONDS_OF_MANY = 10 * MOST_SECONDS
OVERLAYS = [f"overlay-{n}" for n in range(500)]
# By path: a folder's kustomization, a file's text, or the size of a file of zeros. The build starts at `0`.
Files = dict[str, dict[str, Any] | str | int]


def config_map(name: str, **data: Any) -> str:
    return json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})


def diamond(levels: int, **data: Any) -> Files:
    """Each level uses the next twice, under two prefixes."""
    files: Files = {str(levels): {"resources": ["a.yaml"]}, f"{levels}/a.yaml": config_map("a", **data)}
    for level in range(levels):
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
    yield "a cycle through a parent", {"0": {"resources": [".."]}, ".": {"resources": ["0"]}}
    yield "a chain of 5,000 bases", {str(n): {"resources": [f"../{n + 1}"] * (n < 5000)} for n in range(5001)}
    yield "a diamond that doubles its objects", diamond(60, a="b")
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
    yield "30 MiB of tiny maps", changed(f"{head}  b: [{'{a: b},' * (30 * MIB // 7)}]")
    yield "30 MiB of tiny documents", changed("a: b\n---\n" * (30 * MIB // 9))
    yield "a kustomization of 30 MiB", {"0": {"resources": ["a"] * (6 * MIB)}}
    lines = "".join(f"K{n}=\n" for n in range(3_000_000))
    yield "an env file of 3,000,000 lines", {"0": {"secretGenerator": [{"name": "a", "envs": ["e"]}]}, "0/e": lines}
    chart: Files = {
        "0/charts/a/Chart.yaml": "{apiVersion: v2, name: a, version: 1.0.0}",
        "0/charts/a/values.yaml": "",
        "0/charts/a/templates/a.yaml": "{{ $l := until 1000 }}{{ range $l }}{{ range $l }}{{ end }}{{ end }}",
    }
    yield "a slow chart, used 900 times", {"0": {"helmCharts": [{"name": "a"}] * 900}, **chart}


def cases_of_many() -> Iterator[tuple[str, Files]]:
    """Each of the `OVERLAYS` stays within the limits of one build."""

    def overlays(**fields: Any) -> Files:
        return dict.fromkeys(OVERLAYS, fields)

    large = diamond(13, a="b")
    yield "500 overlays of a large base", overlays(resources=["../0"], namePrefix="a") | large
    hidden = {"config.kubernetes.io/local-config": "true"}
    yield "500 that drop all that they build", overlays(resources=["../0"], commonAnnotations=hidden) | large
    own: Files = {f"{name}/own": {"resources": ["../../0"], "namePrefix": "a"} for name in OVERLAYS}
    yield "500 that fail after a large base of their own", overlays(resources=["own", "absent"]) | own | large
    files: Files = {f"{name}/a.yaml": config_map("a", a=[[]] * 45_000) for name in OVERLAYS}
    yield "500 with a dense file each", overlays(resources=["a.yaml"]) | files


def contents(files: Files) -> Iterator[tuple[Path, bytes | int]]:
    for name, content in files.items():
        if isinstance(content, dict):
            yield Path(name, "kustomization.yaml"), json.dumps(content).encode()
        else:
            yield Path(name), content.encode() if isinstance(content, str) else content


def write(folder: Path, files: Files) -> None:
    for name, content in contents(files):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else b"")
        if isinstance(content, int):
            os.truncate(path, content)


def archive(files: Files) -> bytes:
    """Gzip files may be joined, so gigabytes take no time to make."""
    zeros, parts = gzip.compress(bytes(MIB)), []
    for name, content in contents(files):
        header = tarfile.TarInfo(str(name))
        text, header.size = (content, len(content)) if isinstance(content, bytes) else (b"", content)
        parts += [gzip.compress(header.tobuf() + text + bytes(-len(text) % 512), 1)]
        parts += [zeros] * ((header.size - len(text)) // MIB)
    return b"".join(parts)


def by_request(binary: Path, files: Files, entries: list[str]) -> tuple[float, str]:
    """Nothing is stored, so one kind of database will do."""
    with new_database("SQLite") as database, serve(binary, database, CAP) as server:
        before, query = seconds_of(server), "&".join(f"path={entry}" for entry in entries)
        try:
            answer = server.send("POST", f"/v1/apply?{query}", archive(files))
        except NO_ANSWER:
            return 0, "the server died"
        return seconds_of(server) - before, answer.body.decode() if answer.status == 422 else f"status {answer.status}"


def main() -> None:
    binary, failures = command_line(__doc__).binary, []
    print("| input | `kustomize` | `render` | a server |")
    for group, entries, most in [(cases, ["0"], MOST_SECONDS), (cases_of_many, OVERLAYS, MOST_SECONDS_OF_MANY)]:
        for name, files in group():
            with scratch() as folder:
                write(folder, files)
                folders = [folder / entry for entry in entries]
                alone = refusal(binary, "kustomize", "--enable-helm", *folders) if len(folders) == 1 else None
                results = [alone, refusal(binary, "render", *folders), by_request(binary, files, entries)]
            print(f"| {name} | {' | '.join(f'{each[0]:.2f} s' if each else '' for each in results)} |", flush=True)
            for seconds, said in filter(None, results):
                if "limit-exceeded" not in said or seconds > most:
                    failures.append(f"{name}: {seconds:.2f} s, {said[:300]}")
    require(not failures, "\n".join(failures))


if __name__ == "__main__":
    main()
