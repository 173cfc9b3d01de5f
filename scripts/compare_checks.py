#!/usr/bin/env python3
"""Hold the checks against a real API server, on every one-field mutation of valid manifests.

Each mutation is sent to the server as a strict dry run, and rendered. Prints each disagreement, then the totals, and
fails if anything that the server accepts was refused. CRDs that other manifests use are installed and left behind,
so use a server that is there to be thrown away. Needs kubectl on PATH, and PyYAML.
"""

import argparse
import copy
import hashlib
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from kube_client import Client, connect

Manifest = dict[str, Any]
Steps = tuple[str | int, ...]

STRINGS = ["Not Valid!", "", "x" * 300, "other", "a.b", "../up", "/abs"]
INTEGERS = [-1, 0, 70000, 3000000000]
# These choose the URL, or are discarded.
FIXED = [("apiVersion",), ("kind",), ("metadata", "namespace"), ("status",)]
# Refusals that come from one cluster's state or settings.
LOCAL = ["failed to allocate", "range of valid ports", "not configured on this cluster"]


def places(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        if (*steps, step) not in FIXED:
            if (*steps, step) != ("metadata",):
                yield (*steps, step), child
            yield from places(child, (*steps, step))


def replacements(value: Any) -> list[Any]:
    match value:
        case bool():
            return [not value, None]
        case str():
            return [*STRINGS, None]
        case int() | float():
            return [*INTEGERS, None]
        case _:
            return [type(value)(), None]


def mutate(manifest: Manifest, steps: Steps, how: str, value: Any = None) -> Manifest:
    changed = copy.deepcopy(manifest)
    parent: Any = changed
    for step in steps[:-1]:
        parent = parent[step]
    last = steps[-1]
    if how == "drop":
        del parent[last]
    elif how == "repeat":
        parent.append(parent[last])
    elif how == "misspell":
        parent[f"{last}x"] = parent.pop(last)
    else:
        parent[last] = value
    return changed


def mutations(manifest: Manifest) -> Iterator[tuple[str, Manifest]]:
    for steps, value in places(manifest):
        path = ".".join(map(str, steps))
        for how in ("drop", "repeat" if isinstance(steps[-1], int) else "misspell"):
            yield f"{path} {how}", mutate(manifest, steps, how)
        for other in replacements(value):
            yield f"{path} = {json.dumps(other)[:14]}", mutate(manifest, steps, "set", other)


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
            why = answer.get("message", "") if status != 201 else ""
            refused = status in (400, 422) and not any(reason in why for reason in LOCAL)
            self.known[key] = ["accepted" if status == 201 else "refused" if refused else "unknown", why[-300:]]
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


def compare(server: Server, binary: Path, manifests: list[Manifest]) -> Counter[str]:
    used = [crd for crd in manifests if any(defines(crd, manifest) for manifest in manifests)]
    for crd in used:
        server.client.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
    time.sleep(3 if used else 0)
    totals: Counter[str] = Counter()
    for manifest in (manifest for manifest in manifests if manifest not in used):
        name = f"{manifest['kind']}/{manifest['metadata'].get('name', '')}"
        if (original := server.verdict(manifest))[0] != "accepted":
            print(f"skipped {name}: {original[1]}")
            continue
        crds = [crd for crd in used if defines(crd, manifest)]
        for change, mutated in [("as written", manifest), *mutations(manifest)]:
            verdict, why = server.verdict(mutated)
            output, complaint = render(binary, crds, mutated)
            totals[verdict] += 1
            if verdict == "accepted" and output is None:
                totals["falsely refused"] += 1
                print(f"falsely refused {name} {change}: {complaint}")
            elif verdict == "refused" and output is not None and server.verdict(output)[0] == "refused":
                totals["missed"] += 1
                print(f"missed {name} {change}: {why}")
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kubeconfig", type=Path)
    parser.add_argument("binary", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--verdicts", type=Path, help="a file that keeps the server's answers from run to run")
    options = parser.parse_args()
    manifests = [found for file in options.files for found in yaml.safe_load_all(file.read_text()) if found]
    known = json.loads(options.verdicts.read_text()) if options.verdicts and options.verdicts.exists() else {}
    with connect(options.kubeconfig) as client:
        totals = compare(Server(client, known), options.binary, manifests)
    if options.verdicts:
        options.verdicts.write_text(json.dumps(known))
    print(f"the server accepts {totals['accepted']}, of which {totals['falsely refused']} are refused")
    print(f"the server refuses {totals['refused']}, of which {totals['missed']} are missed")
    return 1 if totals["falsely refused"] else 0


if __name__ == "__main__":
    sys.exit(main())
