"""Writers that note what a server acknowledged, and the check that a database has all of it and no halves."""

import itertools
import random
import secrets
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from scripts.lib.documents import SETTINGS, application, parameter_set
from scripts.lib.process import require, wait_until
from scripts.lib.server import NO_ANSWER, TEAM, Server

WRITERS = 8


class Ledger:
    """Each write changes a writer's two sets and renders its application, so half of one would show."""

    def __init__(self, server: Server, padding: int = 0) -> None:
        self.acknowledged: list[tuple[str, int, str]] = []
        self.refusals: list[str] = []
        self.unanswered: list[str] = []
        self.padding = padding
        self.stamps = itertools.count()
        server.store(SETTINGS)

    def write(self, server: Server, name: str) -> None:
        stamp = f"s{next(self.stamps)}{secrets.token_hex(self.padding)}"
        sets = parameter_set(f"{name}-a", a=stamp), parameter_set(f"{name}-b", b=stamp)
        answer = server.apply(*sets, application(name, f"{name}-a", f"{name}-b"))
        if answer.status == 503 and answer.headers["Retry-After"]:
            self.refusals.append(answer.body.decode())
            time.sleep(0.05)
        else:
            (render,) = answer.json()["renders"]
            self.acknowledged.append((name, render["number"], render["digest"]))

    @contextmanager
    def writing(self, server: Server) -> Iterator[None]:
        stop = threading.Event()

        def keep_writing(name: str) -> None:
            try:
                while not stop.is_set():
                    self.write(server, name)
            except NO_ANSWER:
                self.unanswered.append(name)

        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(keep_writing, f"writer-{number}") for number in range(WRITERS)]
            try:
                yield
            finally:
                stop.set()
                for writer in writers:
                    writer.result()

    def kill_in_mid_write(self, server: Server, within: float) -> None:
        """At a random moment, up to `within` seconds after it has acknowledged a write."""
        before = len(self.acknowledged)
        with self.writing(server):
            wait_until(lambda: len(self.acknowledged) > before, "a write")
            time.sleep(random.uniform(0, within))
            server.kill()

    def check(self, server: Server, other_sets: int = 0) -> int:
        """Gives the number of writes that were stored whole, but never acknowledged."""
        stored = set()
        for name in (item["name"] for item in server.items(f"{TEAM}/applications")):
            records = server.items(f"{TEAM}/applications/{name}/renders")
            for part in "ab":
                revisions = server.items(f"{TEAM}/parametersets/{name}-{part}/revisions")
                require(len(revisions) == len(records), f"{name} has half of a write")
            for record in records:
                used = {item["revision"] for item in record["inputs"] if item["kind"] == "ParameterSet"}
                require(used == {record["number"]}, f"record {record['number']} of {name} mixes two writes")
                stored.add((name, record["number"], record["digest"]))
        sets = len(server.items(f"{TEAM}/parametersets")) - other_sets
        require(sets == 2 * len({name for name, _, _ in stored}), "a lone set")
        lost = set(self.acknowledged) - stored
        require(self.acknowledged and not lost, f"acknowledged and lost: {lost}")
        return len(stored) - len(self.acknowledged)
