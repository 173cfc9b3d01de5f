"""Talk to the API server of a kubeconfig, through one `kubectl proxy` on a private socket."""

import http.client
import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from scripts.lib.process import ROOT, background, require

Manifest = dict[str, Any]
# The tables of built-in types that the engine embeds.
TABLES = ROOT / "crates/engine/src/schema/kubernetes/generated"


class ApiServer(http.client.HTTPConnection):
    def __init__(self, socket_path: Path) -> None:
        super().__init__("localhost")
        self.socket_path = socket_path
        self.resources: dict[str, list[Any]] = {}
        # Those of the last answer.
        self.warnings: list[str] = []

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(str(self.socket_path))

    def call(self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None) -> tuple[int, Any]:
        media_type = "application/apply-patch+yaml" if method == "PATCH" else "application/json"
        content = None if body is None else json.dumps(body).encode()
        self.request(method, path, content, {"Content-Type": media_type, **(headers or {})})
        answer = self.getresponse()
        text = answer.read()
        self.warnings = answer.headers.get_all("Warning") or []
        return answer.status, json.loads(text) if text.startswith(b"{") else {"message": text.decode()}

    def get(self, path: str) -> Any:
        status, answer = self.call("GET", path)
        require(status == 200, f"GET {path} answered {status}: {answer.get('message')}")
        return answer

    @cached_property
    def release(self) -> str:
        return "{major}.{minor}".format(**self.get("/version"))

    def collection(self, manifest: Manifest) -> str | None:
        """The path to which the manifest is posted, if its kind is served."""
        root = "/api/v1" if manifest["apiVersion"] == "v1" else f"/apis/{manifest['apiVersion']}"
        if root not in self.resources:
            self.resources[root] = self.call("GET", root)[1].get("resources", [])
        for resource in self.resources[root]:
            if resource["kind"] == manifest["kind"] and "/" not in resource["name"]:
                scope = f"/namespaces/{manifest['metadata'].get('namespace', 'default')}" * resource["namespaced"]
                return f"{root}{scope}/{resource['name']}"
        return None


@contextmanager
def connect(kubeconfig: Path) -> Iterator[ApiServer]:
    with tempfile.TemporaryDirectory() as folder:
        socket_path = Path(folder) / "api"
        command = ["kubectl", "--kubeconfig", str(kubeconfig), "proxy", "--unix-socket", str(socket_path)]
        with background(*command, stdout=subprocess.PIPE, env=os.environ) as proxy:
            # The proxy prints one line once it listens.
            require(proxy.stdout and proxy.stdout.readline(), f"kubectl proxy did not start with {kubeconfig}")
            yield ApiServer(socket_path)
