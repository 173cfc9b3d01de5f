#!/usr/bin/env python3
"""Kills a server again and again under concurrent writes, and checks that nothing acknowledged is lost."""

import random
import time
from pathlib import Path

from drill import Database, command_line, new_database, serve, wait_until
from drill_ledger import Ledger


def kill_in_mid_write(ledger: Ledger, binary: Path, database: Database) -> None:
    before = len(ledger.acknowledged)
    with serve(binary, database) as server, ledger.writing(server):
        wait_until(lambda: len(ledger.acknowledged) > before, "a write")
        time.sleep(random.uniform(0, 0.05))
        server.process.kill()
        server.process.wait()


def main() -> None:
    options = command_line(__doc__, kills=200)
    for kind in options.databases:
        with new_database(kind) as database:
            with serve(options.binary, database) as server:
                ledger = Ledger(server)
            checkpoint = database.verify(options.binary)
            for kill in range(options.kills):
                kill_in_mid_write(ledger, options.binary, database)
                if kill % 20 == 0:
                    checkpoint = database.verify(options.binary, "--checkpoint", checkpoint)
            database.verify(options.binary, "--checkpoint", checkpoint, "--replay")
            with serve(options.binary, database) as server:
                unacknowledged = ledger.check(server)
        print(
            f"{kind}: {options.kills} kills, {len(ledger.acknowledged)} writes acknowledged, none lost; "
            f"{unacknowledged} more stored whole without an answer"
        )


if __name__ == "__main__":
    main()
