"""Talk to the API server of a kubeconfig, through one `kubectl proxy` on a private socket."""

import http.client
import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class Client(http.client.HTTPConnection):
    def __init__(self, socket_path: Path) -> None:
        super().__init__("localhost")
        self.socket_path = socket_path
        # Those of the last answer.
        self.warnings: list[str] = []

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(str(self.socket_path))

    def call(self, method: str, path: str, body: Any = None) -> tuple[int, Any]:
        media_type = "application/apply-patch+yaml" if method == "PATCH" else "application/json"
        content = None if body is None else json.dumps(body).encode()
        self.request(method, path, content, {"Content-Type": media_type})
        answer = self.getresponse()
        text = answer.read()
        self.warnings = answer.headers.get_all("Warning") or []
        return answer.status, json.loads(text) if text.startswith(b"{") else {"message": text.decode()}

    def get(self, path: str) -> Any:
        status, answer = self.call("GET", path)
        if status != 200:
            sys.exit(f"GET {path} answered {status}: {answer.get('message')}")
        return answer


@contextmanager
def connect(kubeconfig: Path) -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as folder:
        socket_path = Path(folder) / "api"
        command = ["kubectl", "--kubeconfig", str(kubeconfig), "proxy", "--unix-socket", str(socket_path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as proxy:
            try:
                # The proxy prints one line once it listens.
                if proxy.stdout is None or not proxy.stdout.readline():
                    sys.exit(f"kubectl proxy did not start with {kubeconfig}")
                yield Client(socket_path)
            finally:
                proxy.terminate()
