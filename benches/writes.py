"""Writes: one that re-renders many applications, many small ones at once, and what a large one does to polls."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection

from benches.harness import (
    APPLICATIONS,
    WEB,
    Bench,
    Row,
    at_least,
    duration,
    fleet,
    in_turns,
    release,
    require_same_objects,
    run_on_every_core,
    timed,
    times,
)
from scripts.lib.database import DATABASES
from scripts.lib.documents import application, parameter_set
from scripts.lib.server import Server, bearer

FLEET = 1000

# Each request changes the set of one of 64 applications, so it stores a revision and a record.
SMALL_WRITES = """
counter = os.time() * 100000
request = function()
  counter = counter + 1
  local name = "set-" .. counter %% 64
  return wrk.format("PUT", "/v1/namespaces/default/parametersets/" .. name, nil, string.format([[%s]], name, counter))
end
"""


def change_release(server: Server, tag: str, count: int) -> None:
    if sum(render["changed"] for render in server.store(release(tag))["renders"]) != count:
        raise SystemExit(f"the change did not reach {count} applications")


def poll_on(server: Server, connection: HTTPConnection, number: int) -> bytes:
    return server.send_on(connection, "GET", f"{APPLICATIONS}/app-{number}/manifests").content()


def median_change_seconds(server: Server, count: int) -> float:
    return statistics.median(timed(partial(change_release, server, f"v{number}", count)) for number in range(1, 6))


def fan_out(bench: Bench) -> Iterator[Row]:
    helm, outputs = run_on_every_core([bench.helm(f"app-{number}", "--set", "image.tag=v5") for number in range(FLEET)])
    for database in DATABASES:
        with bench.serve(database) as server:
            server.store(WEB.read_text(), release("v0"), *fleet(FLEET))
            ours = median_change_seconds(server, FLEET)
            for number, theirs in enumerate(outputs):
                require_same_objects(server.read(f"{APPLICATIONS}/app-{number}/manifests"), theirs)
        work = f"one change to {FLEET:,} applications, {database}"
        yield at_least(work, duration(ours), f"{FLEET:,} Helm runs on every core, {duration(helm)}", helm / ours, 100)


def small_writes(bench: Bench) -> Iterator[Row]:
    def values(name: str, tag: str) -> str:
        return parameter_set(name, image={"tag": tag})

    applications = [application(f"app-{number}", f"set-{number}", of="web") for number in range(64)]
    script = SMALL_WRITES % values("%s", "v%.0f")
    for database in DATABASES:
        with bench.serve(database) as server:
            server.store(WEB.read_text(), *(values(f"set-{n}", "v0") for n in range(64)), *applications)
            one, many = in_turns(
                *(
                    partial(bench.rate, f"{server.url}/", clients, bearer(server.admin_token), script)
                    for clients in (1, 64)
                )
            )
        work = f"small writes from 64 clients, {database}"
        yield Row(work, f"{many:,.0f}/s", f"one client, {one:,.0f}/s", times(many / one))


def poll_during_large_write(bench: Bench) -> Iterator[Row]:
    for database in DATABASES:
        with bench.serve(database) as server, ThreadPoolExecutor(1) as writer:
            server.store(WEB.read_text(), release("v0"), *fleet(10 * FLEET))
            poll = partial(poll_on, server, server.connect(), 0)
            quiet = statistics.median(timed(poll) for _ in range(200))
            write, waits = writer.submit(server.apply, release("v1")), []
            while not write.done():
                waits.append(timed(poll))
                time.sleep(0.002)
            write.result().content()
        ours = f"median {duration(statistics.median(waits))}, worst {duration(max(waits))}"
        yield Row(
            f"a poll during a change to {10 * FLEET:,} applications, {database}", ours, f"idle, {duration(quiet)}"
        )
