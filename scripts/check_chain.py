#!/usr/bin/env python3
"""Checks the chain in an SQLite file as docs/verification.md describes it, and prints its checkpoint.

    check_chain.py FILE [SEQ:HASH]

It shares no code with Manifestry. It leaves out the blobs, since Python has no zstd before 3.14.
"""

import hashlib
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

TABLES = {
    "revisions": ["document.created", "document.updated"],
    "deletions": ["document.deleted"],
    "records": ["record.created"],
    "holds": ["application.rolled-back", "application.held", "application.released"],
    "erasures": ["revision.erased", "record.erased"],
    "tokens": ["token.created"],
    "revocations": ["token.revoked"],
    "ownerships": ["document.owned", "document.disowned"],
}


def digest(cells: Iterable[object]) -> str:
    form = b""
    for cell in cells:
        text = str(cell).encode()
        form += b"-\n" if cell is None else b"%d:%s\n" % (len(text), text)
    return "sha256:" + hashlib.sha256(form).hexdigest()


def check(database: sqlite3.Connection, checkpoint: str | None) -> str:
    table_of = {action: table for table, actions in TABLES.items() for action in actions}
    seq, last, added = 0, "sha256:" + "0" * 64, Counter[str]()
    for event in database.execute("SELECT * FROM events ORDER BY seq"):
        seq += 1
        if (event["seq"], event["prev"], event["hash"]) != (seq, last, digest(tuple(event)[:-1])):
            sys.exit(f"the chain breaks at seq {seq}")
        last = event["hash"]
        if table := table_of.get(event["action"]):
            row = database.execute(f"SELECT * FROM {table} WHERE seq = ?", [seq]).fetchone()
            if row is None or digest(row) != event["entry"]:
                sys.exit(f"{table} seq {seq} is missing or changed")
            added[table] += 1
        if checkpoint == f"{seq}:{last}":
            checkpoint = None
    # A database that an earlier version wrote lacks the newer tables.
    for table in TABLES.keys() & {row[0] for row in database.execute("SELECT name FROM sqlite_schema")}:
        if database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] != added[table]:
            sys.exit(f"{table} has a row that no event added")
    if checkpoint:
        sys.exit("the checkpoint is not in the chain")
    return f"{seq}:{last}"


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    connection = sqlite3.connect(f"{Path(sys.argv[1]).resolve().as_uri()}?mode=ro", uri=True)
    connection.row_factory = sqlite3.Row
    connection.execute("BEGIN")
    print(check(connection, sys.argv[2] if sys.argv[2:] else None))
