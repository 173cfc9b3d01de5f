"""A hundred times the history, written through the API, beside a short one in the same minute."""

import itertools
import statistics
from collections.abc import Callable, Iterator
from functools import partial

from benches.harness import APPLICATIONS, WEB, Bench, Row, at_most, duration, fleet, release, timed
from scripts.lib.database import DATABASES
from scripts.lib.documents import application
from scripts.lib.server import Server

FLEET = 1000
ROUNDS = 300


def fill(server: Server, records: int) -> None:
    server.store(WEB.read_text(), release("v0"), *fleet(FLEET))
    for number in range(1, records // FLEET):
        server.apply(release(f"v{number}")).content()


def operations(server: Server) -> dict[str, Callable[[], object]]:
    """In the order of a round. Its write leaves the poll nothing cached."""
    connection, numbers = server.connect(), itertools.count()

    def call(method: str, path: str, body: str | None = None) -> bytes:
        return server.send_on(connection, method, path, body).content()

    def write() -> None:
        number = next(numbers)
        call("POST", "/v1/apply", application(f"app-{number}", of="web", values={"replicaCount": number}))

    def lists() -> None:
        for path in (APPLICATIONS, f"{APPLICATIONS}/app-999/renders", "/v1/renders", "/v1/events"):
            call("GET", f"{path}?limit=10")

    return {"write": write, "poll": lambda: call("GET", f"{APPLICATIONS}/app-{next(numbers)}/manifests"), "list": lists}


def searches(server: Server) -> dict[str, Callable[[], object]]:
    """Each finds 100 objects, however long the history. It returns once the index has caught up."""
    first = server.get(f"{APPLICATIONS}/app-0/renders/1")["createdAt"]
    server.store(*(application(f"rare-{number}", of="web", values={"image": {"tag": "rare"}}) for number in range(100)))

    def search(query: str) -> None:
        if len(server.get(f"/v1/objects?{query}")["items"]) != 100:
            raise SystemExit(f"{query} did not find 100 objects")

    while server.send("GET", "/v1/objects?limit=1").status == 503:
        pass
    queries = {
        "image search": "image=nginx:rare",
        "image search of all time": "image=nginx:v0&since=2000-01-01T00:00:00Z",
        "repository search at a past time": f"image=nginx&at={first}",
    }
    return {name: partial(search, query) for name, query in queries.items()}


def stored_bytes(server: Server) -> int:
    """Tables and indexes, without the write-ahead log."""
    folder = server.database.folder
    return sum(file.stat().st_size for pattern in ("*.db", "base/*/*") for file in folder.glob(pattern))


def long_history(bench: Bench) -> Iterator[Row]:
    few = bench.records // (100 * FLEET) * FLEET
    many = 100 * few
    for database in DATABASES:
        with bench.serve(database) as short, bench.serve(database) as long:
            fill(long, many)
            fill(short, few)
            searching = [searches(long), searches(short)]
            growth = (stored_bytes(long) - stored_bytes(short)) / (many - few)
            size = len(long.read(f"{APPLICATIONS}/app-0/manifests"))
            sides = [operations(long), operations(short)]
            rounds = [[{name: timed(work) for name, work in side.items()} for side in sides] for _ in range(ROUNDS)]
            for each in rounds:
                for times, side in zip(each, searching, strict=True):
                    times.update({name: timed(work) for name, work in side.items()})
        for name in rounds[0][0]:
            large, small = (statistics.median(each[side][name] for each in rounds) for side in (0, 1))
            work = f"{name} with {many:,} records, {database}"
            yield at_most(work, duration(large), f"{few:,} records, {duration(small)}", large / small, 1.5)
        yield Row(f"stored for each record, {database}", f"{growth:,.0f} bytes", f"its manifests, {size:,} bytes")
