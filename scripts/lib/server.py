"""A Manifestry server on a free port of loopback, and a client for it."""

import http.client
import json
import secrets
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scripts.lib.database import Database
from scripts.lib.documents import stream
from scripts.lib.process import ENVIRONMENT, background, memory_cap, require

TEAM = "/v1/namespaces/default"
ADMIN_TOKEN = secrets.token_hex(16)
# What a request raises when its server dies.
NO_ANSWER = (OSError, http.client.HTTPException)


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def content(self) -> bytes:
        """The body of a request that must have succeeded."""
        require(self.status < 300, f"{self.status} {self.body[:2000]!r}")
        return self.body

    def json(self) -> Any:
        return json.loads(self.content() or "null")


@dataclass
class Server:
    binary: Path
    database: Database
    process: subprocess.Popen[str]
    address: str
    admin_token: str

    @property
    def url(self) -> str:
        return f"http://{self.address}"

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self.address, timeout=300)

    def send(self, method: str, path: str, body: str | bytes | None = None, token: str | None = None) -> Answer:
        with closing(self.connect()) as connection:
            return self.send_on(connection, method, path, body, token)

    def send_on(
        self,
        connection: http.client.HTTPConnection,
        method: str,
        path: str,
        body: str | bytes | None = None,
        token: str | None = None,
    ) -> Answer:
        content = body.encode() if isinstance(body, str) else body
        connection.request(method, path, content, bearer(self.admin_token if token is None else token))
        answer = connection.getresponse()
        return Answer(answer.status, answer.headers, answer.read())

    def read(self, path: str) -> bytes:
        return self.send("GET", path).content()

    def get(self, path: str) -> Any:
        return self.send("GET", path).json()

    def items(self, path: str) -> list[Any]:
        page = self.get(f"{path}?limit=1000")
        found: list[Any] = page["items"]
        while page["next"]:
            page = self.get(f"{path}?limit=1000&cursor={page['next']}")
            found += page["items"]
        return found

    def apply(self, *documents: str) -> Answer:
        return self.send("POST", "/v1/apply", stream(*documents))

    def store(self, *documents: str) -> Any:
        """An `apply` that must succeed."""
        return self.apply(*documents).json()

    def token(self, name: str, permission: str, namespace: str = "*") -> str:
        request = {"name": name, "grants": [{"namespaces": [namespace], "permissions": [permission]}]}
        return str(self.send("POST", "/v1/tokens", json.dumps(request)).json()["token"])

    def memory(self, field: str) -> int:
        """In bytes. `VmRSS` is what it has now, and `VmHWM` its peak."""
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def serve(
    binary: Path,
    database: Database,
    memory: int | None = None,
    flags: Sequence[str] = (),
    log: Path | None = None,
    admin_token: str = ADMIN_TOKEN,
    env: Mapping[str, str] = ENVIRONMENT,
) -> Iterator[Server]:
    """It logs only if there is a `log` to write to. With an empty `admin_token` it is open to all."""
    command = ["serve", "--listen=127.0.0.1:0", "--database", database.url, *flags, *([] if log else ["--log=off"])]
    with ExitStack() as stack:
        started = background(
            binary,
            *command,
            env={**env, "MANIFESTRY_ADMIN_TOKEN": admin_token},
            stdout=subprocess.PIPE,
            stderr=stack.enter_context(log.open("w")) if log else None,
            preexec_fn=memory_cap(memory),
        )
        process = stack.enter_context(started)
        line = process.stdout.readline() if process.stdout else ""
        require(line, f"the server did not start\n{log.read_text() if log else ''}")
        yield Server(binary, database, process, line.split("//")[1].strip(), admin_token)
