#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Installs charts with Helm, takes them over with the commands of docs/moving-in.md, and upgrades them twice.

Every password and claim must stay, and a key that the first upgrade removes must leave the live object. Each CHART is a
folder with its dependencies, and must take `extraDeploy` and `image.tag`, as Bitnami's do. Needs Helm 4, kubectl and jq
on PATH. It leaves namespaces behind in the cluster of --kubeconfig, so give it one that is there to be thrown away.
"""

import json
import secrets
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml

from scripts.lib.database import new_database
from scripts.lib.manual import BASH, shell_blocks, shell_environment
from scripts.lib.network import in_thread
from scripts.lib.process import arguments, output, require, run, scratch
from scripts.lib.server import serve

NEXT_VERSION = "999.0.0"
# Whether Helm applies server-side, as Helm 4 does and Helm 3 does not; the new manager; whether it gets Helm's fields.
CASES = [
    (True, "kubectl", True),
    (False, "kubectl", True),
    (True, "argocd-controller", True),
    (False, "kustomize-controller", True),
    (True, "kubectl", False),
]


def extras(*keys: str) -> list[Any]:
    """A claim besides those of the chart's StatefulSets, which an API server alone never makes, and some keys."""
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    about = {"apiVersion": "v1", "metadata": {"name": "extra"}}
    return [
        about | {"kind": "PersistentVolumeClaim", "spec": claim},
        about | {"kind": "ConfigMap", "data": dict.fromkeys(keys, "text")},
    ]


@dataclass
class Release:
    """A shell with the guide's variables."""

    folder: Path
    environment: dict[str, str]

    def shell(self, script: str) -> str:
        ran = run(*BASH, script, cwd=self.folder, env=self.environment)
        differs = ran.returncode == 1 and " diff " in script.splitlines()[-1]
        require(ran.returncode == 0 or differs, f"{script}\n{ran.stdout[-3000:]}{ran.stderr[-3000:]}")
        return ran.stdout

    def live(self, kinds: str) -> list[Any]:
        found: list[Any] = json.loads(self.shell(f'kubectl get {kinds} -n "$NAMESPACE" -l owner!=helm -o json'))[
            "items"
        ]
        return found

    def lasting(self) -> dict[str, Any]:
        """What must never change, by kind and name."""
        return {
            f"{each['kind']}/{each['metadata']['name']}": [
                each["metadata"]["uid"],
                each.get("data"),
                each.get("spec", {}).get("volumeClaimTemplates"),
            ]
            for each in self.live("secrets,persistentvolumeclaims,statefulsets")
        }

    def upgrade(self, file: str, spec: dict[str, Any], deliver: str) -> None:
        path = self.folder / self.environment["RELEASE"] / file
        document = yaml.safe_load(path.read_text())
        path.write_text(yaml.safe_dump(document | {"spec": document["spec"] | spec}))
        self.shell(f'manifestry apply "$RELEASE"\n{deliver}')


def check(release: Release, chart: Path, server_side: bool, hands_over: bool) -> str:
    flags = f"--create-namespace --server-side={json.dumps(server_side)} -f given.json"
    (release.folder / "given.json").write_text(json.dumps({"extraDeploy": extras("stays", "leaves")}))
    release.shell(f'helm install "$RELEASE" "{chart}" -n "$NAMESPACE" {flags}')
    before = release.lasting()
    passwords = sum(len(data or ()) for _, data, _ in before.values())
    claims = sum(len(templates or ()) for _, _, templates in before.values())
    require(passwords and claims, f"{chart} has no password, or no claim")

    _, *steps = shell_blocks("moving-in.md")
    for step in steps:
        if hands_over or "managedFields" not in step:
            release.shell(step)
    require(release.lasting() == before, "the takeover changed a password or a claim")
    require(not release.shell('helm list -q -n "$NAMESPACE"').strip(), "Helm still has the release")

    deliver = steps[-1].splitlines()[0]
    release.upgrade("values.yaml", {"values": {"extraDeploy": extras("stays"), "image": {"tag": "next"}}}, deliver)
    require(release.lasting() == before, "the change of values changed a password or a claim")
    (keys,) = (list(each["data"]) for each in release.live("configmaps") if each["metadata"]["name"] == "extra")
    require(keys == (["stays"] if hands_over else ["leaves", "stays"]), f"the live keys are {keys}")

    application = release.folder / release.environment["RELEASE"] / "application.yaml"
    (instance,) = yaml.safe_load(application.read_text())["spec"]["components"]
    release.upgrade("application.yaml", {"components": [instance | {"version": NEXT_VERSION}]}, deliver)
    require(release.lasting() == before, "the new version changed a password or a claim")
    for each in release.live("statefulsets"):
        require(NEXT_VERSION in json.dumps(each["metadata"]) and ':next"' in json.dumps(each), "an upgrade is missing")
    return f"kept {passwords} Secret keys, {claims} claim templates and a claim; the live keys are {keys}"


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("charts", nargs="+", type=Path, metavar="CHART")
    parser.add_argument("--kubeconfig", type=Path, required=True)
    args = parser.parse_args()
    with (
        scratch() as packages,
        in_thread(ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=str(packages)))) as port,
        new_database("SQLite") as database,
        serve(args.binary, database) as server,
    ):
        for chart in args.charts:
            about = yaml.safe_load((chart / "Chart.yaml").read_text())
            for version in (about["version"], NEXT_VERSION):
                output("helm", "package", chart, "--version", version, "--destination", packages)
            output("helm", "repo", "index", packages)
            for server_side, manager, hands_over in CASES:
                with scratch() as folder:
                    variables = {
                        "RELEASE": "db",
                        "NAMESPACE": f"takeover-{secrets.token_hex(4)}",
                        "CHART": about["name"],
                        "VERSION": about["version"],
                        "REPOSITORY": f"http://127.0.0.1:{port}",
                        "MANAGER": manager,
                        "MANIFESTRY_CACHE": str(folder / "cache"),
                    }
                    release = Release(folder, shell_environment(server, args.kubeconfig.resolve()) | variables)
                    result = check(release, chart.resolve(), server_side, hands_over)
                how = f"{'server' if server_side else 'client'}-side Helm to {manager}"
                print(f"ok: {about['name']}, {how}{'' if hands_over else ', with no handover'}: {result}", flush=True)
        database.verify(args.binary, "--replay")


if __name__ == "__main__":
    main()
