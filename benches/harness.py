"""What every comparison uses: a row of the table, timing of commands and of load, and checks of equal output."""

import json
import re
import shlex
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from os import cpu_count
from pathlib import Path

import yaml

from scripts.lib.database import new_database
from scripts.lib.documents import application, parameter_set
from scripts.lib.helm import without_tool_labels
from scripts.lib.process import ROOT, output
from scripts.lib.server import TEAM, Server, serve

WEB = ROOT / "examples/web/component.yaml"
APPLICATIONS = f"{TEAM}/applications"

Command = Sequence[str | Path]


@dataclass
class Row:
    work: str
    ours: str
    beside: str = ""
    result: str = ""
    # How the result falls short of its bound, if it has one and does.
    miss: str = ""

    def __str__(self) -> str:
        return f"| {self.work} | {self.ours} | {self.beside} | {self.result} |"


def at_least(work: str, ours: str, beside: str, ratio: float, bound: float) -> Row:
    return Row(work, ours, beside, times(ratio), f"below {times(bound)}" if ratio < bound else "")


def at_most(work: str, ours: str, beside: str, ratio: float, bound: float) -> Row:
    return Row(work, ours, beside, times(ratio), f"above {times(bound)}" if ratio > bound else "")


def times(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


@dataclass
class Bench:
    binary: Path
    scratch: Path
    kube_prometheus: Path
    seconds: int
    records: int
    charts: list[Path]
    fleet_charts: list[tuple[Path, str]]
    kustomizations: list[Path]

    def folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        folder.chmod(0o755)
        return folder

    def file(self, content: str | bytes) -> Path:
        path = self.folder() / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    @cached_property
    def chart(self) -> Path:
        output("helm", "create", self.scratch / "web")
        return self.scratch / "web"

    def helm(self, release: str, *more: str) -> Command:
        return ["helm", "template", release, self.chart, "--skip-tests", *more]

    @contextmanager
    def serve(self, kind: str = "SQLite", *flags: str) -> Iterator[Server]:
        """A server on a database of its own, with tokens and request logs on."""
        log = self.file("")
        with new_database(kind, log.parent) as database, serve(self.binary, database, flags=flags, log=log) as server:
            yield server
        log.unlink()

    def median_seconds(self, command: Command, runs: int) -> float:
        report = self.file("")
        line = shlex.join(map(str, command))
        output("hyperfine", "-N", "--warmup", str(runs // 5), "--runs", str(runs), "--export-json", report, line)
        return float(json.loads(report.read_text())["results"][0]["median"])

    def peak_megabytes(self, command: Command) -> float:
        report = self.file("")
        output("time", "-f", "%M", "-o", report, *command)
        return int(report.read_text()) * 1024 / 1e6

    def rate(self, url: str, connections: int, headers: dict[str, str], script: str = "") -> float:
        """Requests a second, every one of which must succeed."""
        flags = [flag for name, value in headers.items() for flag in ("-H", f"{name}: {value}")]
        load = ["-t1", f"-c{connections}", f"-d{self.seconds}s", "--timeout", "10s", "-s", str(self.file(script))]
        report = output("wrk", *load, *flags, url)
        found = re.search(r"Requests/sec:\s+([\d.]+)", report)
        if found is None or "Non-2xx" in report or "Socket errors" in report:
            raise SystemExit(f"requests to {url} failed:\n{report}")
        return float(found[1])


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(*measures: Callable[[], float], turns: int = 5) -> list[float]:
    """The median of each. They take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[measure() for measure in measures] for _ in range(turns)]
    return [statistics.median(results) for results in zip(*rounds, strict=True)]


def run_on_every_core(commands: list[Command]) -> tuple[float, list[str]]:
    start = time.perf_counter()
    with ThreadPoolExecutor(cpu_count()) as pool:
        outputs = list(pool.map(lambda command: output(*command), commands))
    return time.perf_counter() - start, outputs


class Loader(yaml.CSafeLoader):
    """PyYAML has no value for a plain `=`, which kustomize writes."""


Loader.add_constructor("tag:yaml.org,2002:value", lambda _, node: node.value)


def require_same_objects(ours: str | bytes, theirs: str) -> None:
    """Apart from their order, and the two labels by which Helm names itself."""

    def objects(text: str | bytes) -> list[str]:
        return sorted(
            json.dumps(without_tool_labels(each), sort_keys=True) for each in yaml.load_all(text, Loader) if each
        )

    found = objects(ours)
    if not found or found != objects(theirs):
        raise SystemExit("the outputs differ, so their times cannot be compared")


def release(tag: str) -> str:
    """The set that `fleet` shares."""
    return parameter_set("release", image={"tag": tag})


def fleet(count: int, component: str = "web") -> list[str]:
    """Applications `app-0` and on."""
    return [application(f"app-{number}", "release", of=component) for number in range(count)]
