#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Writes tests/fixtures/NAME: one history with every kind of row, as an SQLite file and as a Postgres dump.

Run it once for each release, and for each new form of storage. A folder never changes once it is there.
"""

import hashlib
import json
import sqlite3
from contextlib import closing

from scripts.lib.database import new_database, postgres_tool, write_key
from scripts.lib.documents import DEMO, SETTINGS, application, crd, document, packed, parameter_set, stream
from scripts.lib.process import ROOT, arguments, output, require
from scripts.lib.server import TEAM, Server, serve

SHOP = f"{TEAM}/applications/shop"
SITE = f"{TEAM}/applications/site"
ERASED = [
    f"{TEAM}/parametersets/secrets/revisions/1",
    f"{SHOP}/renders/1/manifests",
    f"{TEAM}/components/site/revisions/3",
]
# An encrypted fixture's key is 32 times this byte.
KEY_BYTE = 1
DELETED = f"{TEAM}/applications/blog"


def secrets(password: str) -> str:
    return document("ParameterSet", "secrets", {"sensitive": True, "values": {"password": password}})


def chart(version: str) -> bytes:
    root = ROOT / "examples/chart"
    files = {str(file.relative_to(root)): file.read_bytes() for file in root.rglob("*") if file.is_file()}
    return packed(
        {name: content.replace(b"version: 1.0.0", f"version: {version}".encode()) for name, content in files.items()}
    )


def write_history(server: Server) -> dict[str, int]:
    """Gives each token's secret, without the prefix that secret scanners look for, and the status that it gets."""

    def do(method: str, path: str, body: str | bytes | None = None) -> None:
        server.send(method, path, body).content()

    do("POST", "/v1/apply", DEMO.read_text())
    server.store(SETTINGS, parameter_set("prod", version="1.10"), secrets("leaked"))
    server.store(application("shop", "prod", "secrets"), application("blog", "prod"))
    do("POST", "/v1/apply?message=Rotat%C3%A9&author=Ann&source=https://git.example/1", secrets("fresh"))
    do("DELETE", ERASED[0])
    do("DELETE", DELETED)
    server.store(parameter_set("prod", version="2"))
    do("POST", f"{SHOP}/rollback", "to: 2")
    do("DELETE", f"{SHOP}/rollback")
    do("POST", f"{TEAM}/components/settings/render", "values: {direct: yes}")
    do("POST", "/v1/apply?force=true", application("shop", "absent"))
    for version in "1.0.0", "1.1.0", "2.0.0", "1.1.0":
        do("POST", "/v1/apply", chart(version))
    server.store(application("site", of="site", version="~1.0"))
    do("POST", f"{SITE}/rotate")
    do("DELETE", f"{TEAM}/components/site?version=2.0.0")
    do("DELETE", ERASED[2])
    tokens = {server.token("reader", "read"): 200, server.token("revoked", "read"): 401}
    do("DELETE", "/v1/tokens/revoked")
    # Nothing is ever written in its namespace, so nothing is ever sent.
    webhook = {"name": "idle", "url": "http://webhook.invalid/", "secret": "unused", "namespaces": ["idle"]}
    do("POST", "/v1/webhooks", json.dumps(webhook))
    return {token.removeprefix("mfy_"): status for token, status in tokens.items()}


def write_owners_and_policies(server: Server) -> list[str]:
    policy = (ROOT / "examples/policies/allowed-registries.yaml").read_text()
    server.store(policy.replace("quay.io/", "nginx"))
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "spec": {"containers": [{"name": "app", "image": "registry.k8s.io/pause"}]},
    }
    kept = [
        document("Component", "pod", {"workload": pod}),
        application("owned", of="pod"),
    ]
    for documents in [*kept, parameter_set("pruned", a="b")], kept:
        server.send("POST", "/v1/apply?owner=git&prune=true", stream(*documents)).json()
    return [f"{TEAM}/applications/owned/manifests", "/v1/policies/allowed-registries"]


def write_mistakes(server: Server) -> list[str]:
    """Applications whose first record has a mistake that engine 0.1.0 let pass, and whose second has none."""
    for kind, rule in ("Pool", "self.size < 5"), ("Queue", "self.size <"):
        spec = {"type": "object", "properties": {"size": {"type": "integer"}}}
        server.store(crd(kind, {**spec, "x-kubernetes-validations": [{"rule": rule}]}))
    for kind in "Pool", "Queue", "Worker":
        workload = {"apiVersion": "example.com/v1", "kind": kind, "spec": {"size": 1}}
        server.store(document("Component", kind.lower(), {"workload": workload}))
    spaces = "apiVersion: manifestry/v1\nkind: ParameterSet\nmetadata: {name: spaces}\nspec:\n  values:\n"
    spaces += "    colour: red\n      \u00a0large\n"
    server.store(spaces)
    server.store(parameter_set("encrypted", password="ENC[AES256_GCM,data:c2FtcGxl,type:str]"))

    def patched(component: str, path: str, value: object, op: str = "set") -> dict[str, object]:
        return {"componentName": component, "patches": [{"path": path, "op": op, "value": value}]}

    instances = {
        "tab": {"componentName": "settings", "values": {"table": "\tname\nshop\n"}},
        "ciphertext": {"componentName": "settings", "valuesFrom": [{"parameterSet": "encrypted"}]},
        "no-break-space": {"componentName": "settings", "valuesFrom": [{"parameterSet": "spaces"}]},
        "broken-rule": patched("pool", "spec.size", 9),
        "invalid-rule": {"componentName": "queue"},
        "pointer": patched("worker", "/spec/size", 2),
        "directive": patched("worker", "spec", {"$patch": "replace", "size": 2}, "merge"),
        "unknown-directive": patched("worker", "spec", {"$patch": "drop"}, "merge"),
    }
    for name, instance in instances.items():
        server.store(document("ApplicationConfiguration", name, {"components": [instance]}))
        server.store(application(name))
    return [f"{TEAM}/applications/{name}/renders/1/manifests" for name in instances]


def served_digests(server: Server, more: list[str]) -> dict[str, str]:
    paths = [f"{SHOP}/manifests", f"{TEAM}/components/settings/renders/1/manifests", f"{DELETED}/renders/1/manifests"]
    paths += [f"{SHOP}/renders/{number}/manifests" for number in (2, 3, 4, 5)]
    paths += [f"{TEAM}/parametersets/prod/revisions/1", f"{TEAM}/parametersets/secrets"]
    paths += [f"{SITE}/renders/{number}/manifests" for number in (1, 2)]
    paths += [f"{TEAM}/components/site/revisions/2/files/Chart.yaml", f"{TEAM}/generatedvalues/site"]
    for tag in "2.0.0", "latest":
        manifest = f"/v2/default/shop/manifests/{tag}"
        paths += [manifest, f"/v2/default/shop/blobs/{server.get(manifest)['layers'][0]['digest']}"]
    answers = {path: server.send("GET", path) for path in paths + more}
    require(all(answer.status == 200 for answer in answers.values()), answers)
    return {path: f"sha256:{hashlib.sha256(answer.body).hexdigest()}" for path, answer in answers.items()}


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("--name", help="default: the binary's version")
    parser.add_argument("--encrypted", action="store_true")
    parser.add_argument("--mistakes", action="store_true", help="add records that only engine 0.1.0 would make")
    options = parser.parse_args()
    binary = options.binary
    fixture = ROOT / "tests/fixtures" / (options.name or output(binary, "--version").split()[-1])
    require(not fixture.exists(), f"{fixture} is there already")
    with new_database("SQLite") as sqlite, new_database("Postgres") as postgres:
        key = write_key(sqlite.folder / "key", bytes([KEY_BYTE] * 32))
        flags = [f"--key-file={key}"] if options.encrypted else []
        with serve(binary, sqlite, flags=flags) as server:
            tokens = write_history(server)
            served = served_digests(server, (write_mistakes if options.mistakes else write_owners_and_policies)(server))
        checkpoint = sqlite.verify(binary, "--replay", *flags)

        fixture.mkdir()
        with closing(sqlite3.connect(sqlite.folder / "manifestry.db")) as source:
            source.execute("VACUUM INTO ?", [str(fixture / "sqlite.db")])
        output(binary, "copy", "--from", sqlite.url, "--to", postgres.url, *flags)
        dump = output(postgres_tool("pg_dump"), "--inserts", "--no-owner", "--no-privileges", postgres.url)

    # What is left is plain SQL that needs no psql, and that older servers take too.
    lines = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\", "SET ", "SELECT "))]
    (fixture / "postgres.sql").write_text("\n".join(lines) + "\n")
    refused = {**dict.fromkeys(ERASED, 410), DELETED: 404}
    expected: dict[str, object] = {"checkpoint": checkpoint, "served": served, "refused": refused, "tokens": tokens}
    if options.encrypted:
        expected["keyByte"] = KEY_BYTE
    (fixture / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
    print(f"wrote {fixture.relative_to(ROOT)} at checkpoint {checkpoint}")


if __name__ == "__main__":
    main()
