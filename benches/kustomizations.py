"""`manifestry kustomize` beside `kustomize build`, as whole processes, and with ten times the objects."""

import json
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benches.harness import Bench, Command, Row, at_least, at_most, duration, in_turns
from benches.scaling import compared
from scripts.lib.process import output, run


@dataclass
class Result:
    name: str
    ours: float
    theirs: float
    our_megabytes: float
    their_megabytes: float


def measure(bench: Bench, folder: Path) -> Result | None:
    flags = ["--load-restrictor", "LoadRestrictionsNone"]
    ours: Command = [bench.binary, "kustomize", folder, *flags]
    theirs: Command = ["kustomize", "build", folder, *flags]
    first = run(*theirs)
    if first.returncode != 0 or not first.stdout:
        return None
    if output(*ours) != first.stdout:
        raise SystemExit(f"the outputs of {folder} differ, so their times cannot be compared")
    times = in_turns(lambda: bench.median_seconds(ours, 5), lambda: bench.median_seconds(theirs, 1), turns=3)
    return Result("/".join(folder.parts[-2:]), times[0], times[1], *map(bench.peak_megabytes, (ours, theirs)))


def public_kustomizations(bench: Bench) -> Iterator[Row]:
    if not bench.kustomizations:
        return print("no --kustomizations, so they are left out", file=sys.stderr)
    results = [result for folder in bench.kustomizations if (result := measure(bench, folder))]

    def middle(field: str) -> float:
        return float(statistics.median(getattr(each, field) for each in results))

    speed = statistics.median(each.theirs / each.ours for each in results)
    work = f"`kustomize`, the median of {len(results)} builds"
    yield at_least(work, duration(middle("ours")), f"`kustomize build`, {duration(middle('theirs'))}", speed, 6)
    memory = statistics.median(each.our_megabytes / each.their_megabytes for each in results)
    ours, theirs = (f"{middle(field):.0f} MB" for field in ("our_megabytes", "their_megabytes"))
    yield at_most("its peak memory", ours, f"`kustomize build`, {theirs}", memory, 0.5)
    large = max(results, key=lambda each: each.theirs)
    work, beside = f"the build that takes kustomize longest, `{large.name}`", duration(large.theirs)
    bound = 25 if large.theirs > 1 else 6
    yield at_least(work, duration(large.ours), f"`kustomize build`, {beside}", large.theirs / large.ours, bound)


def overlay(bench: Bench, count: int) -> Path:
    """A quarter each of Deployments, Services, accounts and generated ConfigMaps. Each Deployment has a patch."""

    def named(version: str, kind: str, name: str, **fields: Any) -> str:
        return json.dumps({"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields})

    def objects(name: str) -> Iterator[str]:
        container = {"name": "app", "image": "app:1", "envFrom": [{"configMapRef": {"name": name}}]}
        pod = {"serviceAccountName": name, "containers": [container]}
        yield named("apps/v1", "Deployment", name, spec={"template": {"spec": pod}})
        yield named("v1", "Service", name, spec={"ports": [{"port": 80}]})
        yield named("v1", "ServiceAccount", name)

    names, folder = [f"app-{number}" for number in range(count // 4)], bench.folder()
    base = {"resources": ["all.yaml"], "configMapGenerator": [{"name": name, "literals": ["a=b"]} for name in names]}
    changes = {
        "resources": ["base"],
        "namespace": "prod",
        "namePrefix": "prod-",
        "labels": [{"pairs": {"env": "prod"}, "includeSelectors": True}],
        "images": [{"name": "app", "newTag": "2"}],
        "patches": [{"patch": named("apps/v1", "Deployment", name, spec={"replicas": 3})} for name in names],
    }
    (folder / "base").mkdir()
    (folder / "base/all.yaml").write_text("\n---\n".join(each for name in names for each in objects(name)))
    (folder / "base/kustomization.yaml").write_text(json.dumps(base, indent=1))
    (folder / "kustomization.yaml").write_text(json.dumps(changes, indent=1))
    return folder


def tenfold(bench: Bench) -> Iterator[Row]:
    small = overlay(bench, 100)
    if output(bench.binary, "kustomize", small) != output("kustomize", "build", small):
        raise SystemExit("the outputs differ, so the times mean nothing")
    commands: list[Command] = [[bench.binary, "kustomize", overlay(bench, count)] for count in (1000, 10_000)]
    seconds = in_turns(*(partial(bench.median_seconds, command, 3) for command in commands))
    yield compared("`kustomize` of 10,000 objects", *zip(seconds, map(bench.peak_megabytes, commands), strict=True))
