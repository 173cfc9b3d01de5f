#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Run Manifestry beside Helm, kustomize and nginx on the same work, and print the table of docs/performance.md.

Each comparison first checks that both sides give the same output. Needs helm, kustomize, nginx, wrk,
hyperfine, GNU time and Postgres; all traffic stays on loopback. Only the table goes to standard output.
A ratio that falls short of its bound is named on standard error, and the exit code is then 1.
"""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benches import charts, commands, encryption, history, kustomizations, scaling, serving, writes
from benches.harness import Bench, Row
from scripts.lib.process import ROOT, arguments, output, scratch

GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "small": commands.small_render,
    "large": commands.large_render,
    "charts": charts.public_charts,
    "kustomizations": kustomizations.public_kustomizations,
    "preview": serving.preview,
    "poll": serving.poll,
    "identity": serving.poll_with_identity,
    "fan-out": writes.fan_out,
    "chart-fan-out": charts.fan_out,
    "writes": writes.small_writes,
    "encryption": encryption.cost,
    "scaling": scaling.tenfold,
    "kustomize-scaling": kustomizations.tenfold,
    "idle": serving.idle_memory,
    "busy": writes.poll_during_large_write,
    "history": history.long_history,
}
BESIDE_PEERS = ["small", "large", "charts", "kustomizations", "preview", "poll", "fan-out", "chart-fan-out"]


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(": ")[1] for line in info if line.startswith("model name")), platform.machine())
    helm = output("helm", "version", "--short").split("+")[0].strip()
    return f"{os.cpu_count()} cores of {model}; Helm {helm}"


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("kube_prometheus", type=Path, help="the manifests/ folder of kube-prometheus")
    groups = parser.add_mutually_exclusive_group()
    groups.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    groups.add_argument(
        "--peers", dest="only", action="store_const", const=BESIDE_PEERS, help="only " + ", ".join(BESIDE_PEERS)
    )
    parser.add_argument("--charts", nargs="+", type=Path, default=[], help="Helm charts, each with its dependencies")
    parser.add_argument(
        "--fleet-charts",
        nargs="+",
        type=lambda text: (Path(text.rpartition("=")[0]), text.rpartition("=")[2]),
        default=[],
        metavar="CHART=VALUE",
        help="charts that take `commonLabels`, each with the path of a value that reaches few objects",
    )
    parser.add_argument("--kustomizations", nargs="+", type=Path, default=[], help="folders that reach nothing remote")
    parser.add_argument("--binary", type=Path, help="default: build a release")
    parser.add_argument("--seconds", type=int, default=1, help="of each of the five turns of a load")
    parser.add_argument("--records", type=int, default=100_000, help="in the long history, 100,000 or more")
    options = parser.parse_args()
    if options.records < 100_000:
        parser.error("--records must be 100,000 or more")
    if options.binary is None:
        subprocess.run(["cargo", "build", "--release", "--locked", "-q"], cwd=ROOT, check=True)
    binary = (options.binary or ROOT / "target/release/manifestry").resolve()

    print(machine(), file=sys.stderr)
    print("| work | Manifestry | beside | result |\n|---|---|---|---|")
    misses = []
    # Not in /tmp, which may be memory, where a commit costs nothing.
    with scratch("/var/tmp") as folder:
        manifests = options.kube_prometheus.resolve()
        inputs = options.charts, options.fleet_charts, options.kustomizations
        bench = Bench(binary, folder, manifests, options.seconds, options.records, *inputs)
        for name in options.only:
            started = time.monotonic()
            for row in GROUPS[name](bench):
                print(row, flush=True)
                if row.miss:
                    misses.append(f"{row.work}: {row.result} is {row.miss}")
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    for miss in misses:
        print(miss, file=sys.stderr)
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
