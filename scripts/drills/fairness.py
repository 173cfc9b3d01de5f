#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""One token sends heavy reads, previews, dry runs and doomed writes, while another polls, writes and revokes.

The second must get no error. Each of its 99th percentiles must be under a twentieth of the quickest heavy request's
time alone, or under ten times its own median on the idle server. Afterwards the server must give its memory back.
"""

import http.client
import itertools
import multiprocessing
import statistics
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.documents import SETTINGS, application, document, parameter_set
from scripts.lib.process import require
from scripts.lib.server import NO_ANSWER, TEAM, Server, bearer, serve

LARGE = "/v1/namespaces/heavy/applications/large/renders"
APPLY = "/v1/apply?namespace=heavy"


@dataclass
class Request:
    method: str
    path: str
    body: str | None = None
    status: int = 200


def component(name: str, loop: int, objects: int) -> str:
    """Its work grows with the square of `loop`. It makes `objects` ConfigMaps of 1,000 entries, and one more."""
    work = "size(values.list.filter(a, values.list.exists(b, a + b < 0))) / (size(values.list) - values.failsAt)"
    config_map = {"apiVersion": "v1", "kind": "ConfigMap"}
    spec = {
        "values": {"list": [*range(loop)], "objects": [*range(objects)], "keys": [*range(1000)], "failsAt": 0, "v": 0},
        "let": {"entries": [{"$for": "j in values.keys", "key-${{ j }}": "${{ values.v }}-${{ j }}"}]},
        "resources": [
            {**config_map, "metadata": {"name": "result"}, "data": {"result": "is-${{ " + work + " }}"}},
            {
                "$for": "i in values.objects",
                **config_map,
                "metadata": {"name": "part-${{ i }}"},
                "data": {"$merge": "entries"},
            },
        ],
    }
    return document("Component", name, spec)


def store_heavy(server: Server, loop: int, objects: int, fleet: int) -> dict[str, Request]:
    """Gives the heavy requests that can be made of what it stored."""
    large = component("large", loop, objects)
    users = [application(f"app-{number}", of="shared", values={"v": number}) for number in range(fleet)]
    cheap = [component("shared", 1, 0), *users, application("last", of="shared", values={"failsAt": loop + 1})]
    for documents in (
        [large, application("large", of="large")],
        [application("large", of="large", values={"v": 1})],
        cheap,
    ):
        server.send("POST", APPLY, "\n".join(documents)).json()
    return {
        "replay": Request("GET", f"{LARGE}/1/replay"),
        "explain": Request("GET", f"{LARGE}/1/explain"),
        "diff": Request("GET", f"{LARGE}/2/diff"),
        "preview": Request("POST", "/v1/preview", large),
        "dry run": Request("POST", f"{APPLY}&dryRun=true", component("shared", loop, 0)),
        "doomed write": Request("POST", APPLY, component("shared", loop + 1, 0), 422),
    }


def status_of(address: str, token: str, request: Request, patience: float = 300) -> int:
    """Keeps none of the answer, which may be huge."""
    with closing(http.client.HTTPConnection(address, timeout=patience)) as connection:
        connection.request(request.method, request.path, request.body, bearer(token))
        answer = connection.getresponse()
        while answer.read(1 << 20):
            pass
        require(answer.status != 429 or "Retry-After" in answer.headers, "a 429 has no Retry-After")
        return answer.status


def seconds_for(server: Server, token: str, request: Request) -> float:
    started = time.perf_counter()
    status = status_of(server.address, token, request)
    require(status == request.status, f"{request.method} {request.path} got {status}")
    return time.perf_counter() - started


def flood(address: str, token: str, requests: list[Request], clients: int, until: float) -> Counter[str]:
    """Ignores `Retry-After`, and hangs up on what is unanswered at the end."""

    def client(request: Request) -> Counter[str]:
        outcomes = Counter[str]()
        while (left := until - time.time()) > 0:
            try:
                status = status_of(address, token, request, left)
                outcomes["served" if status == request.status else str(status)] += 1
            except NO_ANSWER as error:
                outcomes["abandoned" if isinstance(error, TimeoutError) else repr(error)] += 1
        return outcomes

    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(client, itertools.islice(itertools.cycle(requests), clients)), Counter())


def light_work(server: Server, token: str, seconds: float) -> dict[str, list[float]]:
    """Each write voids the server's caches, so the polls after it ask the database."""
    times: dict[str, list[float]] = {"poll": [], "small write": [], "revocation": []}
    poll, until = Request("GET", f"{TEAM}/applications/shop/manifests"), time.monotonic() + seconds
    while time.monotonic() < until:
        name = f"t{time.time_ns()}"
        revoked = server.token(name, "pull")
        write = Request("POST", "/v1/apply", parameter_set("prod", version=name))
        times["small write"].append(seconds_for(server, token, write))
        times["poll"] += [seconds_for(server, token, poll) for _ in range(3)]
        times["revocation"].append(seconds_for(server, token, Request("DELETE", f"/v1/tokens/{name}", status=204)))
        require(status_of(server.address, revoked, poll) == 401, "a revoked token was accepted")
        time.sleep(0.02)
    return times


def megabytes(server: Server, field: str) -> int:
    return server.memory(field) >> 20


def check_memory(server: Server) -> list[str]:
    peak, deadline = megabytes(server, "VmHWM"), time.monotonic() + 30
    allowed = max(100, peak // 4)
    while megabytes(server, "VmRSS") > allowed and time.monotonic() < deadline:
        time.sleep(0.2)
    kept = megabytes(server, "VmRSS")
    print(f"  memory: {peak} MB at the peak, {kept} MB afterwards")
    return [f"{kept} MB were kept"] if kept > allowed else []


def check_times(idle: dict[str, list[float]], busy: dict[str, list[float]], heavy: float) -> list[str]:
    failures = []
    for name, times in busy.items():
        usual, slow = statistics.median(idle[name]), sorted(times)[len(times) * 99 // 100]
        allowed = max(heavy / 20, 10 * usual)
        print(
            f"  {name}: idle {usual * 1e3:.1f} ms; of {len(times)}, median {statistics.median(times) * 1e3:.1f} ms,"
            f" 99th percentile {slow * 1e3:.1f} ms, allowed {allowed * 1e3:.1f} ms"
        )
        failures += [f"the 99th percentile of a {name}"] if slow >= allowed else []
    return failures


def main() -> None:
    options = command_line(__doc__, clients=48, seconds=30, loop=1100, objects=200, fleet=20)
    failures: list[str] = []
    for kind in options.databases:
        # The flood has a process of its own, so that it takes no turns with the timed requests in Python.
        with (
            new_database(kind) as database,
            serve(options.binary, database) as server,
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other,
        ):
            heavy, light = server.token("heavy", "write"), server.token("light", "admin")
            server.store(SETTINGS, parameter_set("prod", version="first"), application("shop", "prod"))
            requests = store_heavy(server, options.loop, options.objects, options.fleet)
            alone = {name: seconds_for(server, heavy, request) for name, request in requests.items()}
            print(f"{kind}: alone, {', '.join(f'{name} {seconds:.2f} s' for name, seconds in alone.items())}")
            idle = light_work(server, light, options.seconds / 6)

            until = time.time() + options.seconds + 2
            flooding = other.submit(flood, server.address, heavy, [*requests.values()], options.clients, until)
            time.sleep(1)
            busy = light_work(server, light, options.seconds)
            outcomes = flooding.result()
            print(f"  heavy requests: {dict(outcomes)}")
            require(outcomes["served"] and set(outcomes) <= {"served", "429", "abandoned"}, outcomes)
            found = check_times(idle, busy, min(alone.values())) + check_memory(server)
            failures += [f"{kind}: {failure}" for failure in found]
            revisions = server.items("/v1/namespaces/heavy/components/shared/revisions")
            require(len(revisions) == 1, "a dry run or a doomed write was stored")
            database.verify(options.binary)
    require(not failures, "; ".join(failures))


if __name__ == "__main__":
    main()
