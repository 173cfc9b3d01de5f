"""A hundred times the history, written through the API, beside a short one in the same minute."""

import itertools
import json
import statistics
from collections.abc import Callable, Iterator
from functools import partial

from harness import WEB, Bench, Row, at_most, document, duration, timed
from server import APPLICATIONS, DATABASES, Server, fleet, release, serve

FLEET = 1000
ROUNDS = 300
RARE = {"components": [{"componentName": "web", "values": {"image": {"tag": "rare"}}}]}


def fill(server: Server, records: int) -> None:
    server.apply(WEB.read_text(), release("v0"), *fleet(FLEET))
    for number in range(1, records // FLEET):
        server.call("POST", "/v1/apply", release(f"v{number}"))


def operations(server: Server) -> dict[str, Callable[[], object]]:
    """In the order of a round. Its write leaves the poll nothing cached."""
    call, numbers = partial(server.call_on, server.connect()), itertools.count()

    def write() -> None:
        number = next(numbers)
        instance = {"componentName": "web", "values": {"replicaCount": number}}
        call("POST", "/v1/apply", document("ApplicationConfiguration", f"app-{number}", {"components": [instance]}))

    def lists() -> None:
        for path in (APPLICATIONS, f"{APPLICATIONS}/app-999/renders", "/v1/renders", "/v1/events"):
            call("GET", f"{path}?limit=10")

    return {"write": write, "poll": lambda: call("GET", f"{APPLICATIONS}/app-{next(numbers)}/manifests"), "list": lists}


def searches(server: Server) -> dict[str, Callable[[], object]]:
    """Each finds 100 objects, however long the history. It returns once the index has caught up."""
    call = server.call
    first = json.loads(call("GET", f"{APPLICATIONS}/app-0/renders/3"))["createdAt"]
    server.apply(*(document("ApplicationConfiguration", f"rare-{number}", RARE) for number in range(100)))

    def search(query: str) -> None:
        if len(json.loads(call("GET", f"/v1/objects?{query}"))["items"]) != 100:
            raise SystemExit(f"{query} did not find 100 objects")

    while True:
        connection = server.connect()
        connection.request("GET", "/v1/objects?limit=1", headers=server.admin)
        if connection.getresponse().status != 503:
            break
    queries = {
        "image search": "image=nginx:rare",
        "image search of all time": "image=nginx:v2&since=2000-01-01T00:00:00Z",
        "repository search at a past time": f"image=nginx&at={first}",
    }
    return {name: partial(search, query) for name, query in queries.items()}


def stored_bytes(server: Server) -> int:
    """Tables and indexes, without the write-ahead log."""
    return sum(file.stat().st_size for pattern in ("*.db", "postgres/base/*/*") for file in server.folder.glob(pattern))


def long_history(bench: Bench) -> Iterator[Row]:
    few = bench.records // (100 * FLEET) * FLEET
    many = 100 * few
    for database in DATABASES:
        with serve(bench, database) as short, serve(bench, database) as long:
            fill(long, many)
            fill(short, few)
            searching = [searches(long), searches(short)]
            growth = (stored_bytes(long) - stored_bytes(short)) / (many - few)
            size = len(long.call("GET", f"{APPLICATIONS}/app-0/manifests"))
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
