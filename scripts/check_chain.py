#!/usr/bin/env python3
"""Checks the chain in an SQLite file as docs/verification.md describes it, and prints its checkpoint.

    check_chain.py FILE [SEQ:HASH]

It knows both formats of event, and shares no code with Manifestry.
It leaves out the blobs, since Python has no zstd before 3.14.
"""

import hashlib
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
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
PLAIN = ("seq", "prev", "at", "actor", "action", "subject", "audience", "number")
CLAIMS = ("message", "author", "source")

Event = Mapping[str, object]


def digest(cells: Iterable[object]) -> str:
    form = b""
    for cell in cells:
        text = str(cell).encode()
        form += b"-\n" if cell is None else b"%d:%s\n" % (len(text), text)
    return "sha256:" + hashlib.sha256(form).hexdigest()


def covered(row: sqlite3.Row) -> list[object]:
    """The columns of a history row that its event covers."""
    cells = list(dict(row).items())
    while cells[-1][1] is None and cells[-1][0] in ("placement", "delivered", "policies"):
        cells.pop()
    return [cell for _, cell in cells]


def target(event: Event) -> tuple[object, bool, object]:
    """The revision or record that an event is about."""
    return event["subject"], str(event["action"]).split(".")[0] in ("document", "revision", "version"), event["number"]


def hash_of(event: Event) -> str:
    if event.get("format") is None:
        return digest(event[column] for column in (*PLAIN, "digest", *CLAIMS, "entry"))
    attested = [] if event.get("attested") is None else ["attested"]
    claims = digest(event[column] for column in ("claims_salt", *CLAIMS, *attested))
    return digest(
        [event["format"], *(event[column] for column in PLAIN), event["salted_digest"], claims, event["entry"]]
    )


def salts_fit(event: Event, is_erased: bool) -> bool:
    """Checks the columns that the hash does not cover."""
    if event.get("format") is None:
        return all(
            event.get(column) is None
            for column in ("salted_digest", "digest_salt", "claims_salt", "entry_salt", "attested")
        )
    if event["format"] != 2 or (event["entry"] is None) != (event["entry_salt"] is None):
        return False
    if is_erased or event["salted_digest"] is None:
        return event["digest"] is None and event["digest_salt"] is None
    return event["salted_digest"] == digest([event["digest_salt"], event["digest"]])


def check(database: sqlite3.Connection, checkpoint: str | None) -> str:
    table_of = {action: table for table, actions in TABLES.items() for action in actions}
    erasures = map(dict, database.execute("SELECT * FROM events WHERE action IN (?, ?)", TABLES["erasures"]))
    erased_at = {target(event): event["seq"] for event in erasures if event.get("format") == 2}
    seq, last, added = 0, "sha256:" + "0" * 64, Counter[str]()
    for event in map(dict, database.execute("SELECT * FROM events ORDER BY seq")):
        seq += 1
        if (event["seq"], event["prev"], event["hash"]) != (seq, last, hash_of(event)):
            sys.exit(f"the chain breaks at seq {seq}")
        if not salts_fit(event, is_erased=erased_at.get(target(event), 0) > seq):
            sys.exit(f"the digest or a salt of events seq {seq} is missing or changed")
        last = event["hash"]
        if table := table_of.get(event["action"]):
            row = database.execute(f"SELECT * FROM {table} WHERE seq = ?", [seq]).fetchone()
            salt = [event["entry_salt"]] if event.get("format") else []
            if row is None or digest([*salt, *covered(row)]) != event["entry"]:
                sys.exit(f"{table} seq {seq} is missing or changed")
            added[table] += 1
        if checkpoint == f"{seq}:{last}":
            checkpoint = None
    # A database that an earlier version wrote lacks the newer tables.
    tables = {row[0] for row in database.execute("SELECT name FROM sqlite_schema")}
    for table in TABLES.keys() & tables:
        if database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] != added[table]:
            sys.exit(f"{table} has a row that no event added")
    if "policy_lists" in tables:
        named = "SELECT DISTINCT policies, p.inputs FROM records LEFT JOIN policy_lists p ON p.digest = policies"
        for name, text in database.execute(f"{named} WHERE policies IS NOT NULL"):
            if name != "sha256:" + hashlib.sha256(str(text).encode()).hexdigest():
                sys.exit(f"policy_lists {name} is missing or changed")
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
