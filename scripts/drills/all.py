#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Runs every drill with its default arguments, one after another, and prints a line for each.

Exits 1 if any fails. A drill also fails if it lacks what it needs: root for `outages`, schemathesis for `api`,
pgbouncer for `postgres`, sqlite3 for `restore`, curl for `limits`. Several measure time, so use a release build and
an idle machine.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scripts.lib.process import ROOT, arguments

# Every other script in this folder is a drill.
DRILLS = sorted(file.stem for file in Path(__file__).parent.glob("*.py") if file.read_text().startswith("#!"))
DRILLS.remove("all")


def main() -> int:
    parser = arguments(__doc__, "binary")
    parser.add_argument("--drills", nargs="+", choices=DRILLS, default=DRILLS, metavar="NAME", help=", ".join(DRILLS))
    options = parser.parse_args()
    logs, failed = Path(tempfile.mkdtemp(prefix="manifestry-drills-")), False
    print(f"The output of each drill goes to {logs}", file=sys.stderr)
    for name in options.drills:
        started, log = time.monotonic(), logs / f"{name}.log"
        with log.open("w") as file:
            command = [sys.executable, "-u", "-m", f"scripts.drills.{name}", options.binary]
            status = subprocess.run(command, cwd=ROOT, stdout=file, stderr=file).returncode
        why = "  " + log.read_text(errors="replace").strip().rpartition("\n")[2][:200] if status else ""
        print(f"{'FAIL' if status else 'pass'}  {name:<12} {time.monotonic() - started:4.0f} s{why}", flush=True)
        failed |= bool(status)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
