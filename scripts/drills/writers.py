#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Many writers at once, through two servers, on documents that they share and on their own."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.documents import SETTINGS, application, parameter_set
from scripts.lib.process import require
from scripts.lib.server import TEAM, Server, serve


def write(servers: list[Server], rounds: int, writer: int) -> list[int]:
    """Writes through one server and reads through the other. Gives the revisions that it made of the shared set."""
    near, far, name = servers[writer % 2], servers[1 - writer % 2], f"own-{writer}"
    manifests, revisions = f"{TEAM}/applications/{name}/manifests?format=json", []
    token = near.token(name, "pull")
    for number in range(rounds):
        near.store(parameter_set(name, own=f"r{number}"), application(name, "shared", name))
        served = far.send("GET", manifests, token=token).json()["items"][0]["data"]
        require(served["own"] == f"r{number}", f"the other server gave {name} a stale record")
        answer = near.store(parameter_set("shared", shared=f"w{writer}-r{number}"))
        revisions.append(answer["documents"][0]["revision"])
    require(far.send("GET", manifests, token=token).status == 200, "a valid token was refused")
    near.send("DELETE", f"/v1/tokens/{name}").json()
    require(far.send("GET", manifests, token=token).status == 401, "the other server accepted a revoked token")
    return revisions


def require_consecutive(numbers: list[int], what: str) -> None:
    require(numbers and sorted(numbers) == list(range(1, len(numbers) + 1)), f"a gap or a repeat in {what}")


def check_applications(server: Server, writers: int) -> int:
    """Gives the number of records."""
    sets, count = {item["name"]: item["revision"] for item in server.items(f"{TEAM}/parametersets")}, 0
    for name in (f"own-{writer}" for writer in range(writers)):
        records = server.items(f"{TEAM}/applications/{name}/renders")
        require_consecutive([record["number"] for record in records], f"the records of {name}")
        revisions = server.items(f"{TEAM}/parametersets/{name}/revisions")
        require_consecutive([revision["revision"] for revision in revisions], f"the revisions of {name}")
        used = {item["name"]: item["revision"] for item in records[0]["inputs"] if item["kind"] == "ParameterSet"}
        require(used == {"shared": sets["shared"], name: sets[name]}, f"{name} is behind its inputs")
        count += len(records)
    return count


def main() -> None:
    options = command_line(__doc__, writers=64, rounds=5)
    for kind in options.databases:
        with (
            new_database(kind) as database,
            serve(options.binary, database) as first,
            serve(options.binary, database) as second,
            ThreadPoolExecutor(options.writers) as pool,
        ):
            first.store(SETTINGS, parameter_set("shared", shared="start"))
            # SQLite's lock is not handed over in turn, so there one server takes all of the writes.
            servers = [first, second] if kind == "Postgres" else [first, first]
            started = time.monotonic()
            made = list(pool.map(partial(write, servers, options.rounds), range(options.writers)))
            seconds = time.monotonic() - started
            require_consecutive([1, *(revision for revisions in made for revision in revisions)], "the shared set")
            records = check_applications(second, options.writers)
            require_consecutive([event["seq"] for event in second.items("/v1/events")], "the events")
            database.verify(options.binary, "--replay")
        writes = options.writers * (2 * options.rounds + 2)
        print(f"{kind}: {options.writers} writers, {writes} writes, {records} records in {seconds:.1f} s, no error")


if __name__ == "__main__":
    main()
