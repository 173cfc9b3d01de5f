"""Charts beside Helm: `manifestry template` as a whole process, and one change to many applications of a chart."""

import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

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
)
from benches.writes import FLEET
from scripts.lib.database import DATABASES
from scripts.lib.documents import parameter_set
from scripts.lib.process import output, run
from scripts.lib.server import Server

# Finding the primes of one key takes either program longer than a whole render, and a different time in each run.
KEY = re.compile(r"LS0tLS1CRUdJTiB(?:DRVJUSUZJQ0FUR|SU0EgUFJJVkFURS)|-----BEGIN |\$2a\$|JDJhJD")


@dataclass
class Result:
    ours: float
    helm: float
    our_megabytes: float
    helms_megabytes: float
    makes_keys: bool


def measure(bench: Bench, chart: Path) -> Result | None:
    ours, helm = ([program, "template", "shop", chart, "--include-crds"] for program in (bench.binary, "helm"))
    first = run(*helm)
    if first.returncode != 0:
        return None
    # What Helm prints differently each time can be compared only by its templates.
    is_steady, printed = first.stdout == output(*helm), output(*ours)
    sources = [re.findall(r"(?m)^# Source: .*", text) for text in (printed, first.stdout)]
    if sources[0] != sources[1]:
        raise SystemExit(f"the outputs of {chart} differ, so their times cannot be compared")
    times = in_turns(lambda: bench.median_seconds(ours, 10), lambda: bench.median_seconds(helm, 1), turns=3)
    makes_keys = not is_steady and bool(KEY.search(printed))
    return Result(times[0], times[1], bench.peak_megabytes(ours), bench.peak_megabytes(helm), makes_keys)


def fan_out(bench: Bench) -> Iterator[Row]:
    """The chart must take `commonLabels`, as Bitnami's do."""
    if not (chart := bench.fleet_chart):
        return print("no --fleet-chart, so it is left out", file=sys.stderr)
    flags = ["--skip-tests", "--kube-version", "1.34.0", "--set", "commonLabels.release=v3"]
    helm, outputs = run_on_every_core([["helm", "template", f"app-{number}", chart, *flags] for number in range(FLEET)])
    name = yaml.safe_load((chart / "Chart.yaml").read_text())["name"]

    def release(label: str) -> str:
        return parameter_set("release", commonLabels={"release": label})

    def change(server: Server, label: str) -> None:
        if sum(render["changed"] for render in server.store(release(label))["renders"]) != FLEET:
            raise SystemExit(f"the change did not reach {FLEET} applications")

    def names(text: str | bytes) -> list[str]:
        return sorted(f"{each['kind']}/{each['metadata']['name']}" for each in yaml.load_all(text, Loader) if each)

    for database in DATABASES:
        with bench.serve(database) as server:
            output(bench.binary, "apply", "--server", server.url, "--token", server.admin_token, chart)
            server.store(release("v0"), *fleet(FLEET, name))
            ours = statistics.median(timed(partial(change, server, f"v{number}")) for number in (1, 2, 3))
            if any(
                names(server.read(f"{APPLICATIONS}/app-{n}/manifests")) != names(outputs[n]) for n in (0, FLEET - 1)
            ):
                raise SystemExit("the outputs differ, so their times cannot be compared")
            peak = server.memory("VmHWM") / 1e6
        work = f"one change to {FLEET:,} applications of `{chart.name}`, {database}"
        beside = f"{FLEET:,} Helm runs on every core, {duration(helm)}"
        yield at_least(work, f"{duration(ours)}, {peak:.0f} MB", beside, helm / ours, 30)


def public_charts(bench: Bench) -> Iterator[Row]:
    if not bench.charts:
        return print("no --charts, so they are left out", file=sys.stderr)
    results = {chart.name: result for chart in bench.charts if (result := measure(bench, chart))}

    def middle(field: str) -> float:
        return float(statistics.median(getattr(each, field) for each in results.values()))

    speed = statistics.median(each.helm / each.ours for each in results.values())
    work = f"`template`, the median of {len(results)} charts"
    yield at_least(work, duration(middle("ours")), f"`helm template`, {duration(middle('helm'))}", speed, 10)
    memory = statistics.median(each.our_megabytes / each.helms_megabytes for each in results.values())
    ours, helms = (f"{middle(field):.0f} MB" for field in ("our_megabytes", "helms_megabytes"))
    yield at_most("its peak memory", ours, f"`helm template`, {helms}", memory, 0.5)
    plain = [(each.helm / each.ours, name, each) for name, each in results.items() if not each.makes_keys]
    least, name, each = min(plain, key=lambda entry: entry[0])
    work = f"the least gain among the {len(plain)} that print no keys, `{name}`"
    yield at_least(work, duration(each.ours), f"`helm template`, {duration(each.helm)}", least, 4)
