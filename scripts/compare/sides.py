"""What `checks.py` and `updates.py` share: the same manifests, sent to an API server and to Manifestry."""

import argparse
import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from scripts.lib.database import new_database
from scripts.lib.documents import document
from scripts.lib.kubernetes import ApiServer, Manifest, connect
from scripts.lib.process import arguments
from scripts.lib.server import Server, serve

# Refusals that come from one cluster's state or settings.
LOCAL = ["failed to allocate", "range of valid ports", "not configured on this cluster"]
LOCAL += ["already allocated", "not configured for dual-stack", "expected an IPv6 value"]


@dataclass
class Sides:
    api: ApiServer
    ours: Server
    manifests: list[Manifest]
    # The API server's verdicts, by the manifest's hash.
    known: dict[str, list[str]]

    def dry_run(self, method: str, url: str, manifest: Manifest) -> list[str]:
        """The API server's verdict: `accepted` and its warnings, or `refused` or `unknown` and why."""
        key = hashlib.sha256(json.dumps(manifest).encode()).hexdigest()
        if key not in self.known:
            status, answer = self.api.call(method, f"{url}&dryRun=All", manifest)
            accepted = status == (201 if method == "POST" else 200)
            why = " ".join(self.api.warnings if accepted else answer.get("message", "").split())
            refused = status in (400, 422) and not any(reason in why for reason in LOCAL)
            self.known[key] = ["accepted" if accepted else "refused" if refused else "unknown", why]
        return self.known[key]


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = arguments(description, "kubeconfig", "binary")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, help="a file that keeps the server's answers from run to run")
    return parser


@contextmanager
def sides(options: argparse.Namespace) -> Iterator[Sides]:
    manifests = [found for file in options.files for found in yaml.safe_load_all(file.read_text()) if found]
    known = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    with (
        connect(options.kubeconfig) as api,
        new_database("SQLite") as database,
        serve(options.binary, database) as ours,
    ):
        yield Sides(api, ours, manifests, known)
    if options.cache:
        options.cache.write_text(json.dumps(known))


def documents(manifests: list[Manifest], release: str, name: str = "compared") -> list[str]:
    """A component with these objects, and an application of it."""
    spec = {"kubernetes": release, "components": [{"componentName": name}]}
    component = document("Component", name, {"resources": manifests})
    return [component, document("ApplicationConfiguration", name, spec)]


def defines(crd: Manifest, manifest: Manifest) -> bool:
    group = manifest["apiVersion"].split("/")[0]
    is_crd = crd["kind"] == "CustomResourceDefinition"
    return is_crd and (crd["spec"]["group"], crd["spec"]["names"]["kind"]) == (group, manifest["kind"])


def install_crds(api: ApiServer, manifests: list[Manifest]) -> list[Manifest]:
    """Those that other manifests use."""
    used = [crd for crd in manifests if any(defines(crd, manifest) for manifest in manifests)]
    for crd in used:
        api.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
    time.sleep(3 if used else 0)
    return used


def label(manifest: Manifest) -> str:
    return f"{manifest['kind']}/{manifest['metadata'].get('name', '')}"
