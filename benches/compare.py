#!/usr/bin/env python3
"""Run Manifestry beside Helm, kustomize and nginx on the same work, and print a table of the ratios.

Each comparison first checks that both sides give the same output. Needs helm, kustomize, nginx, wrk,
hyperfine, GNU time and Postgres; all traffic stays on loopback. Exits 1 if a row misses its target.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import commands
import history
import scaling
import serving
import writes
from harness import ROOT, Bench, Row

GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "small": commands.small_render,
    "large": commands.large_render,
    "preview": serving.preview,
    "poll": serving.poll,
    "fan-out": writes.fan_out,
    "writes": writes.small_writes,
    "scaling": scaling.tenfold,
    "idle": serving.idle_memory,
    "busy": writes.poll_during_large_write,
    "history": history.million_records,
}


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(": ")[1] for line in info if line.startswith("model name")), platform.machine())
    helm = subprocess.check_output(["helm", "version", "--short"], text=True).split("+")[0].strip()
    return f"{os.cpu_count()} cores of {model}; Helm {helm}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kube_prometheus", type=Path, help="the manifests/ folder of kube-prometheus")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--binary", type=Path, help="default: build a release")
    parser.add_argument("--seconds", type=int, default=2, help="of each of the five turns of a load")
    options = parser.parse_args()
    if options.binary is None:
        subprocess.run(["cargo", "build", "--release", "--locked", "-q"], cwd=ROOT, check=True)
    binary = (options.binary or ROOT / "target/release/manifestry").resolve()

    print(f"{machine()}\n\n| work | Manifestry | beside | result | target | met |\n|---|---|---|---|---|---|")
    missed = False
    # Not in /tmp, which may be memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        os.chmod(scratch, 0o755)
        bench = Bench(binary, Path(scratch), options.kube_prometheus.resolve(), options.seconds)
        for row in (row for name in options.only for row in GROUPS[name](bench)):
            met = {True: "yes", False: "**no**", None: ""}[row.met]
            print(f"| {row.work} | {row.ours} | {row.beside} | {row.result} | {row.target} | {met} |", flush=True)
            missed |= row.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
