#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Builds a long history, and measures the time and the memory that `verify` and `copy` take over it."""

import os
import subprocess
import time
from pathlib import Path

from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.documents import SETTINGS, application, parameter_set
from scripts.lib.process import require
from scripts.lib.server import serve

APPLICATIONS = 1000


def measure(*command: str | Path) -> str:
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    require(status == 0, command)
    return f"{time.monotonic() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB"


def main() -> None:
    options = command_line(__doc__, records=100_000)
    with new_database("SQLite") as sqlite, new_database("Postgres") as postgres:
        with serve(options.binary, sqlite) as server:
            fleet = [application(f"app-{number}", "release") for number in range(APPLICATIONS)]
            for version in range(options.records // APPLICATIONS):
                server.store(parameter_set("release", tag=f"v{version}"), *([] if version else [SETTINGS, *fleet]))
        print("copy to Postgres:", measure(options.binary, "copy", "--from", sqlite.url, "--to", postgres.url))
        for kind in options.databases:
            verify = [options.binary, "verify", "--database", sqlite.url if kind == "SQLite" else postgres.url]
            print(f"{kind}: verify {measure(*verify)}; with --replay {measure(*verify, '--replay')}", flush=True)


if __name__ == "__main__":
    main()
