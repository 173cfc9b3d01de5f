"""Ports, relays and certificates for servers on loopback."""

import socket
import socketserver
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from scripts.lib.process import background, output, require, wait_until


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def listening(port: int, *command: str | Path, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Runs a server in the background, and waits until it accepts connections on `port`."""

    def is_up() -> bool:
        require(process.poll() is None, f"{command} ended")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with background(*command, **options) as process:
        wait_until(is_up, f"the start of {command[0]}")
        yield process


@contextmanager
def in_thread(server: socketserver.TCPServer) -> Iterator[int]:
    """Serves until the block ends. Gives the port."""
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@contextmanager
def relay(ports: list[int], tls: ssl.SSLContext | None = None) -> Iterator[int]:
    """Leads each new connection to the last of `ports`, as a cluster's host name does, and leaves old ones alone."""

    def pump(source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with (
                suppress(OSError),
                tls.wrap_socket(self.request, server_side=True) if tls else self.request as near,
                socket.create_connection(("127.0.0.1", ports[-1])) as far,
            ):
                threading.Thread(target=pump, args=(far, near), daemon=True).start()
                pump(near, far)

    listener = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
    listener.daemon_threads = True
    with in_thread(listener) as port:
        yield port


def certify(stem: str | Path, issuer: str | Path = "", host: str = "IP:127.0.0.1", elliptic: bool = False) -> None:
    """Writes STEM.key and STEM.crt: an authority, or else a certificate for `host` that `issuer` signs."""
    flags = ["-newkey", *(["ec", "-pkeyopt", "ec_paramgen_curve:P-256"] if elliptic else ["rsa:2048"])]
    flags += ["-nodes", "-keyout", f"{stem}.key", "-out", f"{stem}.crt", "-subj", f"/CN={Path(stem).name}"]
    if issuer:
        flags += ["-CA", f"{issuer}.crt", "-CAkey", f"{issuer}.key", "-addext", f"subjectAltName={host}"]
        flags += ["-addext", "basicConstraints=critical,CA:FALSE"]
    output("openssl", "req", "-x509", *flags)
