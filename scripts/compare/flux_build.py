#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Renders each chart with `hooks: all`, and gives the manifests of those that have hooks to `flux build`.

Flux must keep every object, and each hook's Job must be one that it can replace and will not start again. Each CHART
is a folder with its dependencies. Needs flux on PATH, and no cluster.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from scripts.lib.documents import document
from scripts.lib.process import arguments, run, scratch

SOURCE = {"sourceRef": {"kind": "OCIRepository", "name": "shop"}, "interval": "10m", "prune": True}
KUSTOMIZATION = document("Kustomization", "shop", SOURCE, "kustomize.toolkit.fluxcd.io/v1")


def objects(text: str) -> list[Any]:
    return [each for each in yaml.load_all(text, yaml.CBaseLoader) if each]


def annotation(found: Any, key: str) -> str:
    return str((found["metadata"].get("annotations") or {}).get(key, ""))


def check(binary: Path, chart: Path, counts: Counter[str]) -> Iterator[str]:
    instance = {"componentName": objects((chart / "Chart.yaml").read_text())[0]["name"], "hooks": "all"}
    application = document("ApplicationConfiguration", "shop", {"checks": "warn", "components": [instance]})
    rendered = run(binary, "render", "-n", "team", chart, "-", stdin=application)
    counts["charts that do not render with their defaults"] += rendered.returncode != 0
    if "helm.sh/hook:" not in rendered.stdout:
        return
    with scratch() as folder:
        (folder / "pulled").mkdir()
        (folder / "pulled/manifests.yaml").write_text(rendered.stdout)
        (folder / "flux.yaml").write_text(KUSTOMIZATION)
        flags = ["--path=pulled", "--kustomization-file=flux.yaml", "--dry-run"]
        built = run("flux", "build", "kustomization", "shop", *flags, cwd=folder)
    found = objects(built.stdout)
    if built.returncode or len(found) != len(objects(rendered.stdout)):
        yield f"Flux gives {len(found)} objects: {built.stderr[:500]}"
    jobs = [each for each in found if each["kind"] == "Job" and annotation(each, "helm.sh/hook")]
    counts.update({"charts with hooks": 1, "objects": len(found), "hooks' Jobs": len(jobs)})
    for job in jobs:
        is_replaced = annotation(job, "kustomize.toolkit.fluxcd.io/force") == "enabled"
        if not is_replaced or "ttlSecondsAfterFinished" in job["spec"] or not job["metadata"].get("namespace"):
            yield f"Flux would not run {job['metadata']['name']} once for each change"


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("charts", nargs="+", type=Path, metavar="CHART")
    args, counts = parser.parse_args(), Counter[str]()
    for chart in args.charts:
        faults = list(check(args.binary, chart, counts))
        print(*(f"{chart.name}: {fault}\n" for fault in faults), sep="", end="", flush=True)
        counts["faults"] += len(faults)
    print(*(f"{count} {what}" for what, count in counts.items()), sep="\n")
    sys.exit(bool(counts["faults"]) or not counts["charts with hooks"])


if __name__ == "__main__":
    main()
