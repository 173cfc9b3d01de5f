"""Charts beside Helm: `manifestry template` as a whole process, and one change to many applications of a chart."""

import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from benches.harness import (
    APPLICATIONS,
    Bench,
    Loader,
    Row,
    at_least,
    at_most,
    duration,
    fleet,
    in_turns,
    run_on_every_core,
    timed,
    times,
)
from benches.writes import FLEET
from scripts.lib.database import DATABASES, new_database
from scripts.lib.documents import parameter_set
from scripts.lib.process import output, run
from scripts.lib.server import Server, serve


@dataclass
class Result:
    ours: float
    helm: float
    our_megabytes: float
    helms_megabytes: float


def measure(bench: Bench, chart: Path) -> Result | None:
    ours, helm = ([program, "template", "shop", chart, "--include-crds"] for program in (bench.binary, "helm"))
    first = run(*helm)
    if first.returncode != 0:
        return None
    # What Helm prints differently each time can be compared only by its templates.
    sources = [re.findall(r"(?m)^# Source: .*", text) for text in (output(*ours), first.stdout)]
    if sources[0] != sources[1]:
        raise SystemExit(f"the outputs of {chart} differ, so their times cannot be compared")
    # The time to find a key's primes differs in each run, so Helm gets several runs too.
    seconds = in_turns(lambda: bench.median_seconds(ours, 10), lambda: bench.median_seconds(helm, 2), turns=3)
    return Result(seconds[0], seconds[1], bench.peak_megabytes(ours), bench.peak_megabytes(helm))


def fan_out(bench: Bench) -> Iterator[Row]:
    if not bench.fleet_charts:
        print("no --fleet-charts, so they are left out", file=sys.stderr)
    for chart, path in bench.fleet_charts:
        yield from fleet_of(bench, chart, path)


def fleet_of(bench: Bench, chart: Path, path: str) -> Iterator[Row]:
    """The value at `path` reaches few objects. The chart must also take `commonLabels`, which reach all."""
    flags = ["--skip-tests", "--kube-version", "1.34.0", "--set", f"{path}=v1,commonLabels.release=v1"]
    helm, outputs = run_on_every_core([["helm", "template", f"app-{number}", chart, *flags] for number in range(FLEET)])
    name = yaml.safe_load((chart / "Chart.yaml").read_text())["name"]

    def release(own: int, label: int) -> str:
        values: Any = f"v{own}"
        for key in reversed(path.split(".")):
            values = {key: values}
        return parameter_set("release", commonLabels={"release": f"v{label}"}, **values)

    def change(server: Server, own: int, label: int) -> None:
        if sum(render["changed"] for render in server.store(release(own, label))["renders"]) != FLEET:
            raise SystemExit(f"the change did not reach {FLEET} applications")

    def names(text: str | bytes) -> list[str]:
        return sorted(f"{each['kind']}/{each['metadata']['name']}" for each in yaml.load_all(text, Loader) if each)

    for kind in DATABASES:
        with new_database(kind, bench.folder()) as database:
            with serve(bench.binary, database, log=bench.file("")) as server:
                output(bench.binary, "apply", "--server", server.url, "--token", server.admin_token, chart)
                server.store(release(0, 0), *fleet(FLEET, name))
                few = statistics.median(timed(partial(change, server, number, 0)) for number in (1, 2, 3))
                every = statistics.median(timed(partial(change, server, 3, number)) for number in (1, 2, 3))
                peak = server.memory("VmHWM") / 1e6
            firsts = []
            for number in (4, 5, 6):
                with serve(bench.binary, database, log=bench.file("")) as server:
                    firsts.append(timed(partial(change, server, number, 3)))
                    served = {n: server.read(f"{APPLICATIONS}/app-{n}/manifests") for n in (0, FLEET - 1)}
        first = statistics.median(firsts)
        if any(names(text) != names(outputs[n]) for n, text in served.items()):
            raise SystemExit("the outputs differ, so their times cannot be compared")
        work = f"one change to {FLEET:,} applications of `{chart.name}`, {kind}"
        beside = f"{FLEET:,} Helm runs on every core, {duration(helm)}"
        yield at_least(work, f"{duration(few)}, {peak:.0f} MB", beside, helm / few, 40)
        yield at_least("the same, as the first write after a restart", duration(first), "", helm / first, 40)
        yield Row("the same, of a label on every object", duration(every), "", times(helm / every))


def public_charts(bench: Bench) -> Iterator[Row]:
    if not bench.charts:
        return print("no --charts, so they are left out", file=sys.stderr)
    results = {chart.name: result for chart in bench.charts if (result := measure(bench, chart))}

    def middle(field: str) -> float:
        return float(statistics.median(getattr(each, field) for each in results.values()))

    speed = statistics.median(each.helm / each.ours for each in results.values())
    work = f"`template`, the median of {len(results)} charts"
    yield at_least(work, duration(middle("ours")), f"`helm template`, {duration(middle('helm'))}", speed, 12)
    memory = statistics.median(each.our_megabytes / each.helms_megabytes for each in results.values())
    ours, helms = (f"{middle(field):.0f} MB" for field in ("our_megabytes", "helms_megabytes"))
    yield at_most("its peak memory", ours, f"`helm template`, {helms}", memory, 0.5)
    name, each = min(results.items(), key=lambda entry: entry[1].helm / entry[1].ours)
    work, beside = f"the least gain among them, `{name}`", f"`helm template`, {duration(each.helm)}"
    yield at_least(work, duration(each.ours), beside, each.helm / each.ours, 2)
