"""Reads over HTTP: previews beside Helm, and polls beside nginx."""

import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from benches.harness import (
    APPLICATIONS,
    WEB,
    Bench,
    Row,
    at_least,
    fleet,
    in_turns,
    release,
    require_same_objects,
    run_on_every_core,
)
from scripts.lib.database import DATABASES
from scripts.lib.documents import application, stream
from scripts.lib.issuer import issuer
from scripts.lib.network import free_port, listening
from scripts.lib.process import output
from scripts.lib.server import bearer

NGINX = """
daemon off; worker_processes auto; pid {folder}/pid; error_log {folder}/errors;
events {{}}
http {{
  access_log off; keepalive_requests 1000000000; open_file_cache max=10; types {{}}
  server {{ listen 127.0.0.1:{port}; root {root}; }}
}}
"""


# Every request has other values, and a comment that makes its component one that the server has not seen.
PREVIEWS = """
wrk.method = "POST"
component, application, counter = io.open([[%s]]):read("*a"), [==[%s]==], 0
request = function()
  counter = counter + 1
  local body = "# " .. counter .. "\\n" .. component .. "---\\n" .. string.format(application, counter)
  return wrk.format(nil, nil, nil, body)
end
"""


def preview(bench: Bench) -> Iterator[Row]:
    template = bench.helm("web", "--set", "image.tag=v1")
    web = application("web", of="web", values={"image": {"tag": "v%d"}})
    with bench.serve() as server:
        require_same_objects(
            server.send("POST", "/v1/preview", stream(WEB.read_text(), web % 1)).content(), output(*template)
        )
        ours, helm = in_turns(
            partial(bench.rate, f"{server.url}/v1/preview", 8, bearer(server.admin_token), PREVIEWS % (WEB, web)),
            lambda: 50 / run_on_every_core([template] * 50)[0],
        )
    work = "`POST /v1/preview` of `examples/web`, a new component each time"
    yield at_least(work, f"{ours:,.0f}/s", f"Helm on every core, {helm:.0f}/s", ours / helm, 30)


@contextmanager
def nginx(bench: Bench, content: bytes) -> Iterator[str]:
    file, folder = bench.file(content), bench.folder()
    port = free_port()
    settings = bench.file(NGINX.format(folder=folder, port=port, root=file.parent))
    with listening(port, "nginx", "-e", folder / "errors", "-c", settings):
        yield f"http://127.0.0.1:{port}/{file.name}"


def fetch(url: str, headers: dict[str, str]) -> tuple[int, bytes, str]:
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as answer:
            return answer.status, answer.read(), answer.headers["ETag"]
    except urllib.error.HTTPError as answer:
        return answer.code, b"", ""


def pollers(bench: Bench, url: str, headers: dict[str, str], content: bytes) -> dict[int, Callable[[], float]]:
    """What measures the rate of each status."""
    status, served, etag = fetch(url, headers)
    conditional = {**headers, "If-None-Match": etag}
    if (status, served) != (200, content) or fetch(url, conditional)[0] != 304:
        raise SystemExit(f"{url} does not serve the manifests with an ETag")
    return {200: partial(bench.rate, url, 64, headers), 304: partial(bench.rate, url, 64, conditional)}


def poll(bench: Bench) -> Iterator[Row]:
    for database in DATABASES:
        with bench.serve(database) as server:
            server.store(WEB.read_text(), release("v1"), *fleet(1))
            path = f"{APPLICATIONS}/app-0/manifests"
            content = server.read(path)
            token = bearer(server.token("puller", "pull", "default"))
            with nginx(bench, content) as url:
                sides = pollers(bench, server.url + path, token, content), pollers(bench, url, {}, content)
                for status in (200, 304):
                    ours, theirs = in_turns(*(side[status] for side in sides))
                    work = f"polls with a token, {status}, 64 connections, {database}"
                    yield at_least(work, f"{ours:,.0f}/s", f"nginx, {theirs:,.0f}/s", ours / theirs, 1 / 3)


def poll_with_identity(bench: Bench) -> Iterator[Row]:
    with issuer("pull") as (identity, id_token), bench.serve("SQLite", f"--identity={identity}") as server:
        server.store(WEB.read_text(), release("v1"), *fleet(1))
        path = f"{APPLICATIONS}/app-0/manifests"
        tokens = id_token, server.token("puller", "pull", "default")
        sides = [pollers(bench, server.url + path, bearer(token), server.read(path)) for token in tokens]
        ours, theirs = in_turns(*(side[304] for side in sides))
    work, beside = "polls with an ID token, 304, 64 connections, SQLite", f"one of our tokens, {theirs:,.0f}/s"
    yield at_least(work, f"{ours:,.0f}/s", beside, ours / theirs, 0.8)


def idle_memory(bench: Bench) -> Iterator[Row]:
    for database in DATABASES:
        with bench.serve(database) as server:
            server.store(WEB.read_text(), release("v1"), *fleet(1))
            server.read(f"{APPLICATIONS}/app-0/manifests")
            time.sleep(2)
            used = server.memory("VmRSS") / 1e6
        yield Row(f"idle memory after a write and a poll, {database}", f"{used:.0f} MB")
