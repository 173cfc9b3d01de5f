#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Each cosign must accept the signature and provenance with the right key, and refuse another key and altered bytes.

cosign looks for public services, so run this in a network namespace that has only loopback.
"""

import base64
import hashlib
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

from scripts.lib.database import new_database
from scripts.lib.documents import SETTINGS, application
from scripts.lib.network import in_thread
from scripts.lib.process import ENVIRONMENT, arguments, output, require, run, scratch
from scripts.lib.server import Server, serve

LATEST = "/v2/default/shop/manifests/latest"
CHECKS = {"signature": ["verify"], "provenance": ["verify-attestation", "--type", "slsaprovenance1"]}


def make_key(stem: Path) -> Path:
    output("openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", f"{stem}.key")
    output("openssl", "ec", "-in", f"{stem}.key", "-pubout", "-out", f"{stem}.pub")
    return stem


@contextmanager
def middleman(server: Server, served: bytes) -> Iterator[str]:
    """Serves another manifest as the latest, together with the signatures of the true one."""
    true, false = (hashlib.sha256(each).hexdigest() for each in (server.read(LATEST), served))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            with closing(server.connect()) as connection:
                connection.request("GET", self.path.replace(false, true), headers=dict(self.headers))
                answer = connection.getresponse()
                body = answer.read()
            headers = {name.lower(): value for name, value in answer.getheaders()}
            if answer.status == 200 and self.path.endswith(("/manifests/latest", f"/manifests/sha256:{false}")):
                body, headers["docker-content-digest"] = served, f"sha256:{false}"
            self.send_response(answer.status)
            for name, value in (headers | {"content-length": str(len(body))}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        def do_HEAD(self) -> None:
            self.do_GET()

        def log_message(self, *_: object) -> None:
            pass

    with in_thread(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as port:
        yield f"127.0.0.1:{port}"


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("cosign", nargs="+", type=Path)
    options = parser.parse_args()
    with scratch() as folder, new_database("SQLite") as database:
        own, other = make_key(folder / "own"), make_key(folder / "other")
        with serve(options.binary, database, flags=[f"--signing-key={own}.key"]) as server:
            server.store(SETTINGS, application("shop"))
            token, manifest = server.token("puller", "pull"), server.read(LATEST)
            layer = json.loads(manifest)["layers"][0]["digest"]
            altered = manifest.replace(layer.encode(), b"sha256:" + b"0" * 64)
            env = {**ENVIRONMENT, "HOME": str(folder), "DOCKER_CONFIG": str(folder)}
            with middleman(server, manifest) as honest, middleman(server, altered) as forger:
                cases = [
                    ("the right key", server.address, own, True),
                    ("another key", server.address, other, False),
                    ("the right key, through a proxy", honest, own, True),
                    ("an artifact that the proxy altered", forger, own, False),
                ]
                for cosign, check, (case, host, key, is_good) in product(options.cosign, CHECKS, cases):
                    output(cosign, "login", host, "--username=any", "--password-stdin", stdin=token, env=env)
                    flags = ["--key", f"{key}.pub", "--insecure-ignore-tlog", f"{host}/default/shop:latest"]
                    ran = run(cosign, *CHECKS[check], *flags, env=env)
                    version = json.loads(output(cosign, "version", "--json"))["gitVersion"]
                    verdict = "accepted" if ran.returncode == 0 else f"refused: {ran.stderr.splitlines()[-1][:150]}"
                    print(f"cosign {version}, {check}, {case}: {verdict}", flush=True)
                    require((ran.returncode == 0) == is_good, ran.stderr)
                    if is_good and check == "provenance":
                        statement = json.loads(base64.b64decode(json.loads(ran.stdout.splitlines()[0])["payload"]))
                        named = statement["predicate"]["buildDefinition"]["externalParameters"]["application"]
                        require(named == "default/shop", statement)


if __name__ == "__main__":
    main()
