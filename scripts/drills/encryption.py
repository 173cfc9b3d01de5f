#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Kills a server that encrypts and a `rekey` beside it, again and again, and checks that nothing is lost or plain.

A round starts both, and kills each at a random moment: the server under concurrent writes, `rekey` within the time
that a whole run takes. `rekey` is run again until it finishes, and then given another key. Every ROUNDS rounds begin
with a new, plain database, which keeps a run short enough for the kills to fall on each of its steps.
"""

import random
import secrets
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from scripts.drills.ledger import Ledger
from scripts.drills.options import command_line
from scripts.lib.database import Database, new_database, postgres_tool, write_key
from scripts.lib.documents import parameter_set
from scripts.lib.process import output, require
from scripts.lib.server import serve

ROUNDS = 50
# Enough for several of `rekey`'s transactions.
SETS = 600
# How zstd begins a text as short as those sets' are.
PLAIN = bytes.fromhex("28b52ffd20")


def is_readable(database: Database) -> bool:
    """Whether plain content is in SQLite's files, or in a dump of Postgres."""
    if database.url.startswith("sqlite"):
        return any(PLAIN in file.read_bytes() for file in database.folder.iterdir())
    return PLAIN.hex() in output(postgres_tool("pg_dump"), "--data-only", database.url)


@dataclass
class Rotation:
    binary: Path
    database: Database
    counts: Counter[str]
    keys: list[Path] = field(default_factory=list)
    # How long a run may take. It follows the machine's load, so that about one run in five finishes.
    seconds: float = 0.2

    def flags(self) -> list[str]:
        return [f"--key-file={key}" for key in self.keys]

    def begin(self) -> None:
        """Throws away every key but the last, which `rekey` has just said is the only one needed."""
        key = write_key(self.database.folder.parent / f"{secrets.token_hex(4)}.key")
        self.keys = [key, *self.keys[:1]]

    def rekey(self, patience: float | None) -> bool:
        """Whether it finished before it was killed."""
        command = [str(self.binary), "rekey", "--database", self.database.url, *self.flags()]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            try:
                process.wait(patience)
            except subprocess.TimeoutExpired:
                process.kill()
            said = process.communicate()[1]
        require(process.returncode in (0, -9), said)
        return process.returncode == 0

    def kill_rekey(self) -> bool:
        finished = self.rekey(random.uniform(0, self.seconds))
        self.seconds *= 0.8 if finished else 1.05
        self.counts["finished" if finished else "rekey"] += 1
        return finished

    def round(self, ledger: Ledger) -> None:
        with ThreadPoolExecutor(1) as pool, serve(self.binary, self.database, flags=self.flags()) as server:
            rekey = pool.submit(self.kill_rekey)
            ledger.kill_in_mid_write(server, 0.03)
        self.counts["server"] += 1
        if rekey.result():
            self.begin()


def rehearse(binary: Path, kind: str, counts: Counter[str], kills: int) -> None:
    with new_database(kind) as database:
        with serve(binary, database) as server:
            ledger = Ledger(server)
            server.store(*(parameter_set(f"old-{number}", value="secret") for number in range(SETS)))
        require(is_readable(database), "nothing can be read in a plain database")
        checkpoint = database.verify(binary)
        rotation = Rotation(binary, database, counts)
        rotation.begin()
        for _ in range(ROUNDS):
            if counts["rekey"] < kills:
                rotation.round(ledger)
        database.verify(binary, *rotation.flags())
        rotation.rekey(None)
        require(not is_readable(database), "plain content is left")
        last = rotation.flags()[:1]
        database.verify(binary, "--checkpoint", checkpoint, "--replay", *last)
        with serve(binary, database, flags=last) as server:
            counts["unacknowledged"] += ledger.check(server, other_sets=SETS)
        counts["acknowledged"] += len(ledger.acknowledged)


def main() -> None:
    options = command_line(__doc__, kills=1000)
    for kind in options.databases:
        counts: Counter[str] = Counter()
        while counts["rekey"] < options.kills:
            rehearse(options.binary, kind, counts, options.kills)
        print(
            f"{kind}: {counts['rekey']} kills of rekey and {counts['server']} of the server, "
            f"{counts['finished']} changes of key finished; {counts['acknowledged']} writes acknowledged, none lost; "
            f"{counts['unacknowledged']} more stored whole without an answer",
            flush=True,
        )


if __name__ == "__main__":
    main()
