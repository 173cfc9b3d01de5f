"""What `--key-file` costs: the same work on two servers, of which one encrypts."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from benches.harness import APPLICATIONS, WEB, Bench, Row, at_most, duration, fleet, in_turns, release, timed
from benches.writes import FLEET, change_release, poll_on
from scripts.lib.database import DATABASES, write_key
from scripts.lib.server import Server, bearer

BOUND = 1.1


def first_polls(server: Server) -> list[bytes]:
    """After a change no cache has these, so each is read from the database and decrypted."""
    return list(map(partial(poll_on, server, server.connect()), range(FLEET)))


def measures(bench: Bench, server: Server) -> dict[str, Callable[[], float]]:
    """What gives the seconds of each kind of work."""
    server.store(WEB.read_text(), release("v0"), *fleet(FLEET))
    tags, token = (f"v{number}" for number in count(1)), bearer(server.token("puller", "pull", "default"))

    def change() -> float:
        return timed(partial(change_release, server, next(tags), FLEET))

    def poll_after_change() -> float:
        change()
        return timed(partial(first_polls, server))

    def poll() -> float:
        return 10_000 / bench.rate(f"{server.url}{APPLICATIONS}/app-0/manifests", 64, token)

    return {
        f"one change to {FLEET:,} applications": change,
        "the first poll of each after it": poll_after_change,
        "10,000 polls from 64 connections": poll,
    }


def cost(bench: Bench) -> Iterator[Row]:
    key = write_key(bench.folder() / "key")
    for database in DATABASES:
        with bench.serve(database, f"--key-file={key}") as sealed, bench.serve(database) as plain:
            ours, theirs = measures(bench, sealed), measures(bench, plain)
            if first_polls(sealed) != first_polls(plain):
                raise SystemExit("the two servers serve different manifests")
            for work in ours:
                with_key, without = in_turns(ours[work], theirs[work], turns=11)
                beside = f"no key, {duration(without)}"
                yield at_most(f"encrypted: {work}, {database}", duration(with_key), beside, with_key / without, BOUND)
