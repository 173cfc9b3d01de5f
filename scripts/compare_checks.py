#!/usr/bin/env python3
"""Hold the checks against a real API server, on every one-field mutation of valid manifests.

Each mutation is sent to the server as a strict dry run, and rendered. Prints each disagreement, then the totals, and
fails if anything that the server accepts was refused. CRDs that other manifests use are installed and left behind,
so use a server that is there to be thrown away. Needs kubectl on PATH, and PyYAML.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from kube_client import Client, connect
from mutations import DROP, REPEAT, Additions, Change, Manifest, spoilings

# Refusals that come from one cluster's state or settings.
LOCAL = ["failed to allocate", "range of valid ports", "not configured on this cluster"]
# Enough to reach most rules, and few enough to replay in seconds.
RECORDED = [json.dumps(to) for to in (DROP, REPEAT, "Not Valid!", "", -1, 0, 70000)]


class Server:
    def __init__(self, client: Client, known: dict[str, list[str]]) -> None:
        self.client = client
        self.known = known
        self.resources: dict[str, list[Any]] = {}

    def collection(self, manifest: Manifest) -> str | None:
        root = "/api/v1" if manifest["apiVersion"] == "v1" else f"/apis/{manifest['apiVersion']}"
        if root not in self.resources:
            self.resources[root] = self.client.call("GET", root)[1].get("resources", [])
        for resource in self.resources[root]:
            if resource["kind"] == manifest["kind"] and "/" not in resource["name"]:
                scope = f"/namespaces/{manifest['metadata'].get('namespace', 'default')}" * resource["namespaced"]
                return f"{root}{scope}/{resource['name']}"
        return None

    def verdict(self, manifest: Manifest) -> list[str]:
        """`accepted`, `refused` or `unknown`, and why."""
        key = hashlib.sha256(json.dumps(manifest).encode()).hexdigest()
        if key not in self.known:
            url = f"{self.collection(manifest)}?dryRun=All&fieldValidation=Strict"
            status, answer = self.client.call("POST", url, manifest)
            why = " ".join(answer.get("message", "").split()) if status != 201 else ""
            refused = status in (400, 422) and not any(reason in why for reason in LOCAL)
            self.known[key] = [
                "accepted" if status == 201 else "refused" if refused else "unknown",
                why[-300:],
            ]
        return self.known[key]


def render(binary: Path, crds: list[Manifest], manifest: Manifest) -> tuple[Manifest | None, str]:
    spec = {"workload": manifest}
    component = {"apiVersion": "manifestry/v1", "kind": "Component", "metadata": {"name": "compared"}, "spec": spec}
    text = "\n---\n".join(json.dumps(document) for document in [*crds, component])
    command = [str(binary), "render", "-", "--format", "json", "--diagnostics", "json"]
    run = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"{binary} ended with {run.returncode} on {json.dumps(manifest)}")
    if run.returncode == 1:
        return None, json.loads(run.stderr)["errors"][0]["message"]
    return json.loads(run.stdout)["items"][0], ""


def defines(crd: Manifest, manifest: Manifest) -> bool:
    group = manifest["apiVersion"].split("/")[0]
    is_crd = crd["kind"] == "CustomResourceDefinition"
    return is_crd and (crd["spec"]["group"], crd["spec"]["names"]["kind"]) == (group, manifest["kind"])


@dataclass
class Outcome:
    object: str
    change: Change
    server: str
    agreed: bool


def compare(server: Server, binary: Path, manifests: list[Manifest], add: bool) -> Iterator[Outcome]:
    used = [crd for crd in manifests if any(defines(crd, manifest) for manifest in manifests)]
    for crd in used:
        server.client.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
    time.sleep(3 if used else 0)
    changes = Additions(manifests).to if add else spoilings
    for manifest in (manifest for manifest in manifests if manifest not in used):
        name = f"{manifest['kind']}/{manifest['metadata'].get('name', '')}"
        if (original := server.verdict(manifest))[0] != "accepted":
            print(f"skipped {name}: {original[1]}")
            continue
        crds = [crd for crd in used if defines(crd, manifest)]
        for change in changes(manifest):
            changed = change.apply(manifest)
            verdict, why = server.verdict(changed)
            output, complaint = render(binary, crds, changed)
            if verdict == "accepted" and output is None:
                print(f"falsely refused {name} {change}: {complaint}")
                yield Outcome(name, change, verdict, agreed=False)
            elif verdict == "refused" and output is not None and server.verdict(output)[0] == "refused":
                print(f"missed {name} {change}: {why}")
                yield Outcome(name, change, verdict, agreed=False)
            else:
                # What normalization repairs has neither verdict.
                yield Outcome(name, change, "repaired" if verdict == "refused" and output else verdict, agreed=True)


def record(outcomes: list[Outcome]) -> str:
    """A line for each field: its object, its JSON pointer, and the changes that both accept and that both refuse."""
    fields: defaultdict[str, dict[str, list[Any]]] = defaultdict(lambda: {"accepted": [], "refused": []})
    for each in outcomes:
        if each.agreed and each.server in ("accepted", "refused") and json.dumps(each.change.to) in RECORDED:
            fields[f"{each.object}\t{each.change.pointer()}"][each.server].append(each.change.to)
    return "".join("\t".join([field, *map(json.dumps, found.values())]) + "\n" for field, found in fields.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kubeconfig", type=Path)
    parser.add_argument("binary", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--add", action="store_true", help="add fields and swap enum values, instead of spoiling")
    parser.add_argument("--cache", type=Path, help="a file that keeps the server's answers from run to run")
    parser.add_argument("--record", type=Path, help="write the verdicts that the tests replay")
    options = parser.parse_args()
    manifests = [found for file in options.files for found in yaml.safe_load_all(file.read_text()) if found]
    known = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    with connect(options.kubeconfig) as client:
        outcomes = list(compare(Server(client, known), options.binary, manifests, options.add))
    if options.cache:
        options.cache.write_text(json.dumps(known))
    if options.record:
        options.record.write_text(record(outcomes))
    tried = Counter(each.server for each in outcomes)
    wrong = Counter(each.server for each in outcomes if not each.agreed)
    print(f"the server accepts {tried['accepted']}, of which {wrong['accepted']} are refused")
    print(f"the server refuses {tried['refused'] + tried['repaired']}, of which {wrong['refused']} are missed")
    return 1 if wrong["accepted"] else 0


if __name__ == "__main__":
    sys.exit(main())
