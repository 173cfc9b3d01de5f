#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Backs each database up under writes, as docs/operations.md says, then restores and checks the backup."""

import sys
from pathlib import Path

from scripts.drills.ledger import Ledger
from scripts.drills.options import command_line
from scripts.lib.database import Database, new_database, postgres_tool
from scripts.lib.process import ROOT, output, require, wait_until
from scripts.lib.server import serve


def back_up_and_restore(kind: str, source: Database, target: Database) -> None:
    if kind == "SQLite":
        output("sqlite3", source.folder / "manifestry.db", f"VACUUM INTO '{target.folder}/manifestry.db'")
    else:
        dump = target.folder / "manifestry.dump"
        output(postgres_tool("pg_dump"), "--format=custom", "--file", dump, source.url)
        output(postgres_tool("pg_restore"), "--no-owner", "--single-transaction", "--dbname", target.url, dump)


def rehearse(binary: Path, kind: str) -> None:
    with new_database(kind) as source, new_database(kind) as restored, new_database("SQLite") as copied:
        with serve(binary, source) as server:
            ledger = Ledger(server)
            with ledger.writing(server):
                wait_until(lambda: len(ledger.acknowledged) > 200, "writing")
                before = list(ledger.acknowledged)
                checkpoint = source.verify(binary)
                back_up_and_restore(kind, source, restored)
                output(binary, "copy", "--from", source.url, "--to", copied.url)
        for backup in restored, copied:
            head = backup.verify(binary, "--checkpoint", checkpoint, "--replay")
            if backup.url.startswith("sqlite"):
                found = output(sys.executable, ROOT / "scripts/check_chain.py", backup.folder / "manifestry.db")
                require(found.strip() == head, "the independent check ends at another checkpoint")
            with serve(binary, backup) as server:
                ledger.acknowledged = list(before)
                ledger.write(server, "after-the-restore")
                ledger.check(server)
    print(f"{kind}: its own backup and `copy` both hold all {len(before)} earlier writes, verify, and take new ones")


if __name__ == "__main__":
    options = command_line(__doc__)
    for database in options.databases:
        rehearse(options.binary, database)
