#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Kills a server again and again under concurrent writes, and checks that nothing acknowledged is lost."""

from scripts.drills.ledger import Ledger
from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.server import serve


def main() -> None:
    options = command_line(__doc__, kills=200)
    for kind in options.databases:
        with new_database(kind) as database:
            with serve(options.binary, database) as server:
                ledger = Ledger(server)
            checkpoint = database.verify(options.binary)
            for kill in range(options.kills):
                with serve(options.binary, database) as server:
                    ledger.kill_in_mid_write(server, 0.05)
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
