#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Memory must follow the answer: a page costs no more than its render, clients that leave cost no more than those
that wait, and what a burst took goes back to the system. Each figure is of a fresh server."""

import socket
import struct
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from scripts.drills.fairness import APPLY, LARGE, check_memory, component, megabytes
from scripts.drills.options import command_line
from scripts.lib.database import Database, new_database
from scripts.lib.documents import application
from scripts.lib.process import require
from scripts.lib.server import ADMIN_TOKEN, Server, serve

REPLAY = f"{LARGE}/1/replay"
SLACK_MB = 32


def fetch(path: str, server: Server) -> None:
    answer = server.send("GET", path)
    require(answer.status == 200, f"{path} got {answer.status}")


def burst(clients: int, server: Server) -> None:
    with ThreadPoolExecutor(clients) as pool:
        statuses = set(pool.map(lambda _: server.send("GET", REPLAY).status, range(clients)))
    require(200 in statuses and statuses <= {200, 429}, statuses)
    require(not check_memory(server), "the burst's memory was kept")


def leave(clients: int, server: Server) -> None:
    """Half of them reset their connections, and half close them in good order."""
    host, port = server.address.split(":")
    request = f"GET {REPLAY} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n\r\n"
    for _ in range(20):
        with ExitStack() as stack:
            for number in range(clients):
                client = stack.enter_context(socket.create_connection((host, int(port))))
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", number % 2, 0))
                client.sendall(request.encode())
            time.sleep(0.2)


def peak(binary: Path, database: Database, name: str, work: Callable[[Server], None]) -> int:
    with serve(binary, database) as server:
        work(server)
        used = megabytes(server, "VmHWM")
    print(f"  {name}: {used} MB", flush=True)
    return used


def main() -> None:
    options = command_line(__doc__, objects=400, clients=12)
    for kind in options.databases:
        with new_database(kind) as database:
            with serve(options.binary, database) as server:
                server.send(
                    "POST", APPLY, component("large", 1, options.objects) + application("large", of="large")
                ).json()
            print(f"{kind}, a record of {options.objects},000 fields:")
            measure = partial(peak, options.binary, database)
            render = measure("one replay", partial(fetch, REPLAY))
            pages = {
                "one field explained": f"{LARGE}/1/explain?limit=1",
                "the record's web page": "/applications/heavy/large/records/1",
            }
            for name, path in pages.items():
                require(measure(name, partial(fetch, path)) <= 1.5 * render + SLACK_MB, f"{name} takes too much")
            waiting = measure("clients that wait", partial(burst, options.clients))
            leaving = measure("clients that leave", partial(leave, options.clients))
            require(leaving <= 1.5 * waiting + SLACK_MB, "abandoned requests pile up")


if __name__ == "__main__":
    main()
