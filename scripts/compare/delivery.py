#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Runs the recipes of docs/delivery.md with the real tools, against servers that it starts on loopback.

Needs oras, skopeo, crane, flux, kubectl, kustomize, promtool, jq, curl and openssl on PATH. It creates and deletes the
namespace `manifestry-check` in the cluster of --kubeconfig, so give it one that is there to be thrown away.
"""

import base64
import hashlib
import hmac
import json
import os
import re
import ssl
import tarfile
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from scripts.lib.database import Database, new_database
from scripts.lib.manual import BASH, shell_blocks, shell_environment
from scripts.lib.network import certify, in_thread, relay
from scripts.lib.process import ENVIRONMENT, ROOT, arguments, output, run, scratch, wait_until
from scripts.lib.server import ADMIN_TOKEN, Server, serve

SHOP = "/v1/namespaces/team/applications/shop"
NAMESPACE = "manifestry-check"
KEY = b"the key of the webhook"
SECRET = "whsec_" + base64.b64encode(KEY).decode()


def tool(*command: str | Path, stdin: str = "", fails: bool = False, **env: str) -> str:
    """Gives stdout, or stderr if the command is meant to fail."""
    done = run(*command, stdin=stdin, env=ENVIRONMENT | env, timeout=120)
    assert (done.returncode != 0) == fails, f"{command} exited {done.returncode}: {done.stderr}"
    return done.stderr if fails else done.stdout


def start(stack: ExitStack, binary: Path, database: Database, token: str) -> Server:
    trusting = ENVIRONMENT | {"SSL_CERT_FILE": "ca.crt"}
    return stack.enter_context(serve(binary, database, admin_token=token, env=trusting))


def another(stack: ExitStack, server: Server) -> Server:
    return start(stack, server.binary, server.database, server.admin_token)


def set_version(server: Server, version: str) -> None:
    text = (ROOT / "examples/quickstart/shop.yaml").read_text().replace("1.10", version)
    remote = ["--server", server.url, "--token", server.admin_token]
    tool(server.binary, "apply", "-", "--namespace=team", *remote, stdin=text)


def pull_everything(server: Server, token: str) -> list[str]:
    """Pulls each tag with both tools, by tag and by digest, and gives the digests."""
    repository = f"{server.address}/team/shop"
    oras = ["--plain-http", *(["--username=any", f"--password={token}"] if token else [])]
    credentials = f"creds=any:{token}" if token else "no-creds"
    tags = tool("oras", "repo", "tags", *oras, repository).split()
    listed = tool("skopeo", "list-tags", "--tls-verify=false", f"--{credentials}", f"docker://{repository}")
    assert tags == json.loads(listed)["Tags"] == ["1.0.0", "2.0.0", "latest"], tags

    digests = [tool("oras", "resolve", *oras, f"{repository}:{tag}").strip() for tag in tags]
    for tag, digest in zip(tags, digests, strict=True):
        expected = server.read(f"{SHOP}/renders/{tag.removesuffix('.0.0')}/manifests")
        for reference in (f"{repository}:{tag}", f"{repository}@{digest}"):
            folder = Path(tempfile.mkdtemp(dir="."))
            tool("oras", "pull", *oras, reference, "--output", folder / "oras")
            assert (folder / "oras/manifests.yaml").read_bytes() == expected
            source = ["--src-tls-verify=false", f"--src-{credentials}", f"docker://{reference}"]
            tool("skopeo", "copy", *source, f"dir:{folder}/skopeo")
            manifest = (folder / "skopeo/manifest.json").read_bytes()
            assert f"sha256:{hashlib.sha256(manifest).hexdigest()}" == digest
            with tarfile.open(folder / "skopeo" / json.loads(manifest)["layers"][0]["digest"][7:]) as layer:
                file = layer.extractfile("manifests.yaml")
                assert file and file.read() == expected
    return digests


def check_crane(server: Server, token: str, digests: list[str]) -> None:
    repository = f"{server.address}/team/shop"

    def crane(*words: str | Path, fails: bool = False) -> str:
        return tool("crane", "--insecure", *words, fails=fails, DOCKER_CONFIG=str(Path("docker").resolve()))

    if token:
        assert "UNAUTHORIZED" in crane("ls", repository, fails=True)
        crane("auth", "login", server.address, "--username=any", f"--password={token}")
    tags = crane("ls", repository).split()
    assert [crane("digest", f"{repository}:{tag}").strip() for tag in tags] == digests
    crane("export", f"{repository}:latest", "crane.tar")
    with tarfile.open("crane.tar") as layer:
        file = layer.extractfile("manifests.yaml")
        assert file and file.read() == server.read(f"{SHOP}/manifests")
    assert "read-only" in crane("tag", f"{repository}:latest", "mine", fails=True)


def check_registry(stack: ExitStack, server: Server) -> None:
    set_version(server, "1.10")
    set_version(server, "1.20")
    token = server.token("oci", "pull", "team") if server.admin_token else ""
    digests = pull_everything(server, token)
    assert pull_everything(another(stack, server), token) == digests
    server.kill()
    server = another(stack, server)
    assert pull_everything(server, token) == digests

    check_crane(server, token, digests)

    latest = f"{server.address}/team/shop:latest"
    oras = ["--plain-http", "--username=any", f"--password={token or 'none'}", latest]
    assert "read-only" in tool("oras", "push", *oras, "ca.crt", fails=True)
    discovered = json.loads(tool("oras", "discover", "--format=json", *oras))
    assert not discovered.get("manifests") and not discovered.get("referrers"), discovered
    source = ["--from-plain-http", "--from-username=any", f"--from-password={token or 'none'}", latest]
    assert digests[-1] in tool("oras", "cp", "--recursive", "--to-oci-layout", *source, "layout:latest")
    if token:
        assert "credential" in tool("oras", "pull", "--plain-http", latest, fails=True)
        anonymous = ["skopeo", "inspect", "--raw", "--tls-verify=false", "--no-creds", f"docker://{latest}"]
        assert "unauthorized" in tool(*anonymous, fails=True)


def build_with_flux(server: Server) -> str:
    """Does what Flux's controllers would with the recipe, and gives the objects that they would apply."""
    repository = f"oci://{server.address}/team/shop"
    flags = ["--insecure-registry", f"--creds=flux:{server.token('flux', 'pull', 'team')}"]
    record = server.get(f"{SHOP}/renders/latest")
    listed = tool("flux", "list", "artifacts", repository, *flags)
    assert f"{record['number']}.0.0@{record['digest']}" in listed, listed
    Path("pulled").mkdir()
    tool("flux", "pull", "artifact", f"{repository}:latest", "--output=pulled", *flags)
    assert Path("pulled/manifests.yaml").read_bytes() == server.read(f"{SHOP}/manifests")

    documents = re.split(r"^(?:---|```.*)\n", (ROOT / "docs/delivery.md").read_text(), flags=re.MULTILINE)
    (recipe,) = (document for document in documents if "\nkind: Kustomization\n" in document)
    Path("recipe.yaml").write_text(recipe.replace("targetNamespace: team", f"targetNamespace: {NAMESPACE}"))
    build = ["flux", "build", "kustomization", "shop", "--path=pulled", "--kustomization-file=recipe.yaml", "--dry-run"]
    return tool(*build)


def check_kubernetes(server: Server, kubeconfig: Path) -> None:
    kubectl = ["kubectl", f"--kubeconfig={kubeconfig}", f"--namespace={NAMESPACE}"]
    with_namespace = Path("kubeconfig").resolve()
    with_namespace.write_text(tool(*kubectl, "config", "view", "--flatten"))
    tool("kubectl", f"--kubeconfig={with_namespace}", "config", "set-context", "--current", f"--namespace={NAMESPACE}")
    consumer = shell_environment(server, with_namespace) | {"MANIFESTRY_TOKEN": server.token("kubectl", "pull", "team")}
    apply, curl, delete_hooks, as_data, kustomize, *_ = shell_blocks("delivery.md")
    tool(*kubectl, "create", "namespace", NAMESPACE)
    try:
        for recipe, name in ((apply, "shop-settings"), (as_data, "shop-settings"), (kustomize, "eu-shop-settings")):
            for version in ("1.10", "1.20"):
                set_version(server, version)
                output(*BASH, delete_hooks + recipe, env=consumer)
                assert tool(*kubectl, "get", f"configmap/{name}", "-o=jsonpath={.data.VERSION}") == version
        assert output(*BASH, curl, env=consumer).encode() == server.read(f"{SHOP}/manifests")

        # Unlike kubectl, Flux has no namespace to fall back on.
        built = build_with_flux(server)
        assert f"  namespace: {NAMESPACE}\n" in built and 'VERSION: "1.20"' in built, built
        tool(*kubectl, "apply", "--server-side", "--dry-run=server", "-f-", stdin=built)

        for values in ([], ["--set=database=postgres", "--set=replicas=3"]):
            own = tool(server.binary, "render", ROOT / "examples/manifestry", *values)
            own = own.replace("namespace: manifestry\n", f"namespace: {NAMESPACE}\n")
            accepted = tool(*kubectl, "create", "--dry-run=server", "--validate=strict", "-f-", stdin=own)
            assert "deployment.apps/manifestry created" in accepted
    finally:
        tool(*kubectl, "delete", "namespace", NAMESPACE, "--wait=false")


def check_webhooks(stack: ExitStack, server: Server, tls: ssl.SSLContext) -> None:
    verified: set[int] = set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["content-length"]))
            signed = f"{self.headers['webhook-id']}.{self.headers['webhook-timestamp']}.".encode() + body
            standard = base64.b64encode(hmac.digest(KEY, signed, "sha256")).decode()
            assert self.headers["webhook-signature"] == f"v1,{standard}"
            assert abs(int(self.headers["webhook-timestamp"]) - time.time()) < 60
            assert self.headers["x-signature"] == "sha256=" + hmac.digest(SECRET.encode(), body, "sha256").hex()
            verified.add(json.loads(body)["data"]["number"])
            self.send_response_only(204)
            self.end_headers()

    def webhook() -> Any:
        return server.get("/v1/webhooks")["items"][0]

    # Bound but not listening: the port is ours, and connections to it are refused.
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as receiver:
        receiver.server_bind()
        request = {"name": "check", "url": f"https://127.0.0.1:{receiver.server_port}", "secret": SECRET}
        server.send("POST", "/v1/webhooks", json.dumps(request)).json()
        for version in ("1", "2", "3"):
            set_version(server, version)
        wait_until(lambda: webhook()["failures"] >= 2, "a second failure")
        server.kill()
        server = another(stack, server)
        set_version(server, "4")
        assert webhook()["pending"] == 4 and "refused" in webhook()["lastError"], webhook()

        receiver.server_activate()
        receiver.socket = tls.wrap_socket(receiver.socket, server_side=True)
        with in_thread(receiver):
            wait_until(lambda: webhook()["pending"] == 0, "the delivery")
    assert verified == {1, 2, 3, 4}, verified
    tool("promtool", "check", "metrics", stdin=server.read("/metrics").decode())


def check_https(server: Server, tls: ssl.SSLContext) -> None:
    with relay([int(server.address.split(":")[1])], tls) as port:
        remote = [f"--server=https://127.0.0.1:{port}", f"--token={ADMIN_TOKEN}"]
        folder = ROOT / "examples/quickstart"
        assert "--ca-file" in tool(server.binary, "apply", folder, *remote, fails=True)
        assert "default/shop rendered" in tool(server.binary, "apply", folder, *remote, "--ca-file=ca.crt")
        assert tool(server.binary, "diff", folder, *remote, SSL_CERT_FILE="ca.crt") == ""


def check_idle_connection(server: Server) -> None:
    """A load balancer uses a connection again after up to a minute, and its idle ones must not hold up a stop."""
    with closing(server.connect()) as connection:
        for pause in (0, 61):
            time.sleep(pause)
            connection.request("GET", "/healthz")
            with connection.getresponse() as answer:
                assert answer.status == 200 and answer.read() and not answer.will_close
        server.process.terminate()
        assert server.process.wait(5) == 0


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/debug/manifestry")
    parser.add_argument("--kubeconfig", type=Path, required=True)
    options = parser.parse_args()
    binary, kubeconfig = options.binary.resolve(), options.kubeconfig.resolve()

    with ExitStack() as stack:
        os.chdir(stack.enter_context(scratch()))
        certify("ca")
        certify("tls", "ca")
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain("tls.crt", "tls.key")
        checks: list[tuple[str, str, Callable[[Server], None]]] = [
            ("oras, skopeo and crane, with no token", "", partial(check_registry, stack)),
            ("oras, skopeo and crane, with a token", ADMIN_TOKEN, partial(check_registry, stack)),
            (
                "kubectl, kustomize, flux and our own component",
                ADMIN_TOKEN,
                lambda it: check_kubernetes(it, kubeconfig),
            ),
            (
                "webhooks across downtime and a kill, then promtool",
                ADMIN_TOKEN,
                lambda it: check_webhooks(stack, it, tls),
            ),
            ("apply and diff over HTTPS", ADMIN_TOKEN, lambda it: check_https(it, tls)),
            ("a connection that is idle for a minute", "", check_idle_connection),
        ]
        for name, token, check in checks:
            check(start(stack, binary, stack.enter_context(new_database("SQLite")), token))
            print(f"ok: {name}", flush=True)


if __name__ == "__main__":
    main()
