#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Fills a database's disk, and restarts Postgres, under concurrent writes. Needs root, to mount a small tmpfs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scripts.drills.ledger import Ledger
from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.process import output, require, scratch, wait_until
from scripts.lib.server import TEAM, serve


@contextmanager
def small_disk() -> Iterator[Path]:
    with scratch() as folder:
        output("mount", "-t", "tmpfs", "-o", "size=160m,mode=755", "tmpfs", folder)
        try:
            yield folder
        finally:
            output("umount", "--lazy", folder)


def wait_for_more(notes: list[str] | list[tuple[str, int, str]], count: int, what: str) -> None:
    goal = len(notes) + count
    wait_until(lambda: len(notes) >= goal, what)


def fill_the_disk(binary: Path, kind: str, times: int) -> None:
    with small_disk() as disk, new_database(kind, disk) as database, serve(binary, database) as server:
        ledger, ballast = Ledger(server, padding=2000), disk / "ballast"
        with ledger.writing(server):
            for _ in range(times):
                wait_for_more(ledger.acknowledged, 20, "writing with room")
                with ballast.open("wb", buffering=0) as file, suppress(OSError):
                    while file.write(bytes(1 << 16)):
                        pass
                wait_for_more(ledger.refusals, 20, "a refusal")
                pull = server.send("GET", f"{TEAM}/applications/writer-0/manifests")
                require(pull.status == 200 or kind == "Postgres", f"a full disk stopped a read: {pull}")
                ballast.unlink()
                # Postgres shuts itself down when it has no room for its log.
                if kind == "Postgres" and not (database.folder / "postmaster.pid").exists():
                    database.pg_ctl("restart")
            wait_for_more(ledger.acknowledged, 20, "recovery")
        named = sum("disk is full" in refusal for refusal in ledger.refusals)
        require(named and not ledger.unanswered, f"no refusal named the cause, or the server died: {ledger.refusals}")
        ledger.check(server)
        database.verify(binary, "--replay")
    print(
        f"{kind}, disk full {times} times: {len(ledger.acknowledged)} writes acknowledged, none lost; "
        f"{len(ledger.refusals)} got a 503, {named} of them naming the disk"
    )


def restart_postgres(binary: Path, times: int) -> None:
    with new_database("Postgres") as database, serve(binary, database) as server:
        ledger = Ledger(server)
        with ledger.writing(server):
            for number in range(times):
                wait_for_more(ledger.acknowledged, 20, "recovery")
                database.pg_ctl("stop", "-m", "fast" if number % 2 else "immediate")
                if number == 0:
                    require(server.send("GET", "/readyz").status == 503, "ready without a database")
                    require(server.send("GET", "/healthz").status == 200, "not alive without a database")
                database.pg_ctl("restart")
            wait_for_more(ledger.acknowledged, 20, "recovery")
        require(not ledger.unanswered and server.send("GET", "/readyz").status == 200, "the server did not recover")
        ledger.check(server)
        database.verify(binary, "--replay")
    print(
        f"Postgres, {times} restarts: {len(ledger.acknowledged)} writes acknowledged, none lost; "
        f"{len(ledger.refusals)} got a 503"
    )


def main() -> None:
    options = command_line(__doc__, times=10)
    require(os.getuid() == 0, "mounting a tmpfs needs root")
    for kind in options.databases:
        fill_the_disk(options.binary, kind, options.times)
    if "Postgres" in options.databases:
        restart_postgres(options.binary, options.times)


if __name__ == "__main__":
    main()
