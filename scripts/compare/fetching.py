#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Fetches charts with BINARY and with Helm from real servers that it starts on loopback, and compares what they print.

Needs helm, nginx, docker-registry, htpasswd and openssl on PATH.
"""

import base64
import json
import os
import shutil
import ssl
import subprocess
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from scripts.lib.network import certify, free_port, in_thread, listening
from scripts.lib.process import arguments, require, run, scratch

VERSIONS = ["1.0.0", "1.2.0+build.1", "2.0.0", "3.0.0-rc.1"]
LOGIN = "--username me --password s3cret"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
TEMPLATE = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n  v: {{ or .Values.v .Chart.Version }}\n"


def as_user(command: str, home: str = "publisher") -> subprocess.CompletedProcess[str]:
    """With nothing of the real user's: no saved logins, no proxy, no cluster."""
    env = {"PATH": os.environ["PATH"], "HOME": str(Path(home).resolve()), "KUBECONFIG": "/dev/null"}
    return run(*command.split(), env=env, timeout=300)


def must(command: str, home: str = "publisher") -> str:
    done = as_user(command, home)
    require(done.returncode == 0, f"{command}: {done.stderr}")
    return done.stdout + done.stderr


def write_chart(folder: str, version: str, dependencies: list[dict[str, str]]) -> None:
    Path(folder, "templates").mkdir(parents=True, exist_ok=True)
    Path(folder, "templates/map.yaml").write_text(TEMPLATE)
    about = {"apiVersion": "v2", "name": folder, "version": version, "dependencies": dependencies}
    Path(folder, "Chart.yaml").write_text(json.dumps(about))


def prepare() -> None:
    certify("ca")
    certify("server", "ca")
    certify("client", "ca")
    must("htpasswd -Bbc htpasswd me s3cret")
    for version in VERSIONS:
        write_chart("web", version, [])
        must("helm package web -d site/charts")
    shutil.rmtree("web")
    must("helm repo index site/charts")


class Comparison:
    def __init__(self, binary: Path) -> None:
        self.binary, self.count = binary, 0

    def agrees(self, flags: str, version: str | None, home: str | None = None) -> None:
        """Both give `version`, or both refuse. With no `home`, neither has a login or anything cached."""
        self.count += 1
        programs = [self.binary, "helm"]  # Ours first, since Helm writes dependencies into the folder.
        ours, helms = (as_user(f"{name} template r {flags}", home or f"user-{self.count}") for name in programs)
        said = f"{flags}\nours: {ours.stdout}{ours.stderr}\nHelm: {helms.stdout}{helms.stderr}"
        require(ours.returncode == helms.returncode == (0 if version else 1), said)
        require(not version or (f"v: {version}\n" in ours.stdout and helms.stdout.endswith(ours.stdout)), said)
        require("s3cret" not in ours.stderr, said)
        print(f"ok  {flags}" + ("" if version else f"\n      {ours.stderr.strip()}"))

    def chooses(self, chart: str, home: str | None = None) -> None:
        for flags, version in [
            ("", "2.0.0"),
            ("--devel", VERSIONS[3]),
            ("--version ^1", VERSIONS[1]),
            ("--version 4.x", None),
        ]:
            self.agrees(f"{chart} {flags}", version, home)
        self.agrees(f"{chart} --version {VERSIONS[1]}", VERSIONS[1], home)

    def depends(self, repository: str, flags: str, home: str) -> None:
        shutil.rmtree("shop", ignore_errors=True)
        write_chart("shop", "0.1.0", [{"name": "web", "version": "1.x", "repository": repository}])
        self.agrees(f"./shop {flags}", None, home)
        self.agrees(f"./shop --dependency-update {flags}", VERSIONS[1], home)
        # With the lock that Helm just wrote, at an older version.
        shutil.rmtree("shop/charts")
        Path("shop/Chart.lock").write_text(Path("shop/Chart.lock").read_text().replace(VERSIONS[1], "1.0.0"))
        require("v: 1.0.0\n" in must(f"{self.binary} template ./shop --dependency-update {flags}", home), "the lock")


def check_repositories(stack: ExitStack, compare: Comparison, entries: int) -> None:
    here, (plain, private, mutual) = Path.cwd(), [free_port() for _ in range(3)]
    tls = f"ssl; ssl_certificate {here}/server.crt; ssl_certificate_key {here}/server.key"
    folders = " ".join(
        f"{kind}_temp_path {here}/{kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    )
    Path("nginx.conf").write_text(f"""
        daemon off; master_process off; pid {here}/nginx.pid; events {{}}
        http {{
          {folders} access_log off; root {here}/site; gzip on; gzip_types *;
          server {{ listen 127.0.0.1:{plain}; location /old/ {{ rewrite ^/old/(.*) /charts/$1 permanent; }} }}
          server {{ listen 127.0.0.1:{private} {tls}; auth_basic charts; auth_basic_user_file {here}/htpasswd; }}
          server {{ listen 127.0.0.1:{mutual} {tls}; ssl_client_certificate {here}/ca.crt; ssl_verify_client on; }}
        }}""")
    nginx = stack.enter_context(listening(plain, "nginx", "-e", "stderr", "-c", here / "nginx.conf", **QUIET))
    site, secure = f"http://127.0.0.1:{plain}", f"https://127.0.0.1:{private}/charts"
    compare.chooses(f"web --repo {site}/charts")
    compare.agrees(f"web --repo {site}/old/", "2.0.0")
    compare.agrees(f"{site}/charts/web-1.0.0.tgz", "1.0.0")
    compare.agrees(f"web --repo {site}/charts --version 1.0", "1.0.0")
    Path("site/values.yaml").write_text("v: from-a-url")
    compare.agrees(f"web --repo {site}/charts -f {site}/values.yaml", "from-a-url")
    compare.agrees(f"web --repo {site}/charts -f {site}/none.yaml", None)
    compare.agrees(f"web --repo {secure} {LOGIN}", None)
    compare.agrees(f"web --repo {secure} --ca-file ca.crt", None)
    compare.agrees(f"web --repo {secure} {LOGIN} --ca-file ca.crt", "2.0.0")
    compare.agrees(f"web --repo {secure} {LOGIN} --insecure-skip-tls-verify", "2.0.0")
    compare.agrees(f"web --repo https://127.0.0.1:{mutual}/charts --ca-file ca.crt", None)
    compare.agrees(
        f"web --repo https://127.0.0.1:{mutual}/charts --ca-file ca.crt --cert-file client.crt --key-file client.key",
        "2.0.0",
    )
    must(f"helm repo add team {secure} {LOGIN} --ca-file {here}/ca.crt", "saver")
    compare.chooses("team/web", "saver")
    for repository in ["@team", secure, f"{site}/charts"]:
        compare.depends(repository, "", "saver")

    shutil.copytree("site/charts", "site/large")
    head, _, rest = Path("site/large/index.yaml").read_text().partition("entries:\n")
    own = rest.partition("generated:")[0]
    others = "".join(own.replace("web", f"chart-{number}") for number in range(entries // len(VERSIONS)))
    Path("site/large/index.yaml").write_text(f"{head}entries:\n{others}{rest}")
    for program in [compare.binary, "helm"]:
        start = time.monotonic()
        require("v: 2.0.0" in must(f"{program} template web --repo {site}/large"), "the large index")
        print(f"ok  an index of {len(others) / 1e6:.0f} MB takes {program} {time.monotonic() - start:.1f} s")

    exact = f"{compare.binary} template web --repo {site}/charts --version 1.0.0"
    must(exact)
    nginx.terminate()
    nginx.wait()
    require("taken from the cache" in must(exact), "the cache, with the server down")


class TokenService(BaseHTTPRequestHandler):
    """Lets anyone pull from `open/`, and the user do everything."""

    def do_GET(self) -> None:
        login = self.headers.get("Authorization")
        is_user = login == "Basic " + base64.b64encode(b"me:s3cret").decode()
        scopes = [scope.split(":") for scope in parse_qs(urlsplit(self.path).query).get("scope", [])]
        access = [
            {"type": kind, "name": name, "actions": actions.split(",") if is_user else ["pull"]}
            for kind, name, actions in scopes
            if is_user or name.startswith("open/")
        ]
        signer = base64.b64encode(ssl.PEM_cert_to_DER_cert(Path("ca.crt").read_text())).decode()
        claims = {"iss": "tokens", "aud": "registry", "exp": int(time.time()) + 300, "access": access}
        parts = [json.dumps(part).encode() for part in [{"typ": "JWT", "alg": "RS256", "x5c": [signer]}, claims]]

        def joined() -> bytes:
            return b".".join(base64.urlsafe_b64encode(part).rstrip(b"=") for part in parts)

        parts.append(subprocess.check_output(["openssl", "dgst", "-sha256", "-sign", "ca.key"], input=joined()))
        self.send_response(401 if login and not is_user else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"token": joined().decode()}).encode())

    def log_message(self, *_: object) -> None:
        pass


def start_registry(stack: ExitStack, auth: object, tls: object) -> str:
    port = free_port()
    storage = {"filesystem": {"rootdirectory": f"{Path.cwd()}/registry-{port}"}}
    config = {"version": "0.1", "storage": storage, "auth": auth, "http": {"addr": f"127.0.0.1:{port}", "tls": tls}}
    Path(f"{port}.yaml").write_text(json.dumps(config))
    stack.enter_context(listening(port, "docker-registry", "serve", f"{port}.yaml", **QUIET))
    return f"127.0.0.1:{port}"


def check_registries(stack: ExitStack, compare: Comparison) -> None:
    port = stack.enter_context(in_thread(ThreadingHTTPServer(("127.0.0.1", 0), TokenService)))
    realm = f"http://127.0.0.1:{port}/token"
    by_token = {"token": {"realm": realm, "service": "registry", "issuer": "tokens", "rootcertbundle": "ca.crt"}}
    by_password = {"htpasswd": {"realm": "charts", "path": "htpasswd"}}
    tls = {"certificate": "server.crt", "key": "server.key"}
    for host, flags in [
        (start_registry(stack, by_password, tls), "--ca-file ca.crt"),
        (start_registry(stack, by_token, {}), "--plain-http"),
    ]:
        home, chart = f"login-{host[-5:]}", f"oci://{host}/team/web"
        must(f"helm registry login {host} {LOGIN} {flags}", home)
        pushed = [must(f"helm push site/charts/web-{each}.tgz oci://{host}/team {flags}", home) for each in VERSIONS]
        digest = pushed[0].partition("Digest: ")[2].split()[0]
        compare.agrees(f"{chart} {LOGIN}", None)
        compare.agrees(f"{chart} {flags}", None)
        compare.agrees(f"{chart} {flags} {LOGIN}x", None)
        compare.agrees(f"{chart} {flags} {LOGIN}", "2.0.0")
        compare.chooses(f"{chart} {flags}", home)
        compare.agrees(f"{chart}:1.0.0 {flags}", "1.0.0", home)
        compare.agrees(f"{chart}@{digest} {flags}", "1.0.0", home)
        compare.agrees(f"{chart}:2.0.0@{digest} {flags}", None, home)
        compare.agrees(f"{chart}:9.0.0@{digest} {flags}", "1.0.0", home)
        compare.agrees(f"{chart} --version 1.0 {flags}", None, home)
        compare.depends(f"oci://{host}/team", flags, home)
        shutil.copytree(f"{home}/.config/helm/registry", f"docker-{home}/.docker")
        compare.agrees(f"{chart} {flags}", "2.0.0", f"docker-{home}")
    must(f"helm push site/charts/web-1.0.0.tgz oci://{host}/open {flags}", home)
    compare.agrees(f"oci://{host}/open/web {flags}", "1.0.0")


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("--entries", type=int, default=100_000, help="of the large index")
    options = parser.parse_args()
    compare = Comparison(options.binary)
    with scratch() as folder, ExitStack() as stack:
        os.chdir(folder)
        prepare()
        check_repositories(stack, compare, options.entries)
        check_registries(stack, compare)
    print(f"{compare.count} commands agree with Helm")


if __name__ == "__main__":
    main()
