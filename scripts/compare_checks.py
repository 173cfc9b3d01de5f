#!/usr/bin/env python3
"""Hold the checks against a real API server, on every one-field mutation of valid manifests.

Each manifest and mutation is sent to the server as a strict dry run, and rendered for that server's release. Prints
each disagreement, in verdict or warnings, then the totals, and fails if anything that the server accepts was refused.
CRDs that other manifests use are installed and left behind, so use a server that is there to be thrown away. Needs
kubectl on PATH, and PyYAML.
"""

import argparse
import hashlib
import json
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import drill
import yaml
from kube_client import Client, connect
from mutations import DROP, REPEAT, Additions, Change, Manifest, places, spoilings

# Refusals that come from one cluster's state or settings.
LOCAL = ["failed to allocate", "range of valid ports", "not configured on this cluster"]
LOCAL += ["already allocated", "not configured for dual-stack", "expected an IPv6 value"]
# Enough to reach most rules, and few enough to replay in seconds.
RECORDED = [json.dumps(to) for to in (DROP, REPEAT, "Not Valid!", "", -1, 0, 70000)]
# How the server words each of our warnings. It has others, which are not compared.
WARNINGS = {
    "deprecated": re.compile("deprecated|non-functional|: use .* instead"),
    "duplicate-item": re.compile("duplicate (port definition|name|ip)|hides previous definition"),
}


class Server:
    def __init__(self, client: Client, known: dict[str, list[str]]) -> None:
        self.client = client
        self.known = known
        self.resources: dict[str, list[Any]] = {}
        self.release = "{major}.{minor}".format(**client.get("/version"))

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
        """`accepted` and its warnings, or `refused` or `unknown` and why."""
        key = hashlib.sha256(json.dumps(manifest).encode()).hexdigest()
        if self.collection(manifest) is None:
            return ["refused", "the kind is not served"]
        if key not in self.known:
            url = f"{self.collection(manifest)}?dryRun=All&fieldValidation=Strict"
            status, answer = self.client.call("POST", url, manifest)
            why = " ".join(answer.get("message", "").split() if status != 201 else self.client.warnings)
            refused = status in (400, 422) and not any(reason in why for reason in LOCAL)
            self.known[key] = ["accepted" if status == 201 else "refused" if refused else "unknown", why]
        return self.known[key]

    def without_unknown_fields(self, manifest: Manifest) -> Manifest:
        """So that a manifest with a field of a later release still tests this one."""
        unknown = re.findall(r'unknown field "([^"]+)"', self.verdict(manifest)[1])
        for steps, _ in reversed(list(places(manifest))):
            if "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[1:] in unknown:
                manifest = Change(steps, DROP).apply(manifest)
        return manifest


def documents(manifests: list[Manifest], release: str, name: str = "compared") -> list[str]:
    """A component with these objects, and an application of it."""
    application = {"kubernetes": release, "components": [{"componentName": name}]}
    component = drill.document("Component", name, {"resources": manifests})
    return [component, drill.document("ApplicationConfiguration", name, application)]


def render(ours: drill.Server, release: str, crds: list[Manifest], manifest: Manifest) -> tuple[Manifest | None, str]:
    """The object and its warnings, or nothing and why."""
    text = "\n---\n".join([*map(json.dumps, crds), *documents([manifest], release)])
    answer = ours.send("POST", "/v1/preview?format=json", text)
    if answer.status == 422:
        return None, json.loads(answer.body)["errors"][0]["message"]
    return answer.json()["items"][0], " ".join(answer.headers.get_all("Warning") or [])


def defines(crd: Manifest, manifest: Manifest) -> bool:
    group = manifest["apiVersion"].split("/")[0]
    is_crd = crd["kind"] == "CustomResourceDefinition"
    return is_crd and (crd["spec"]["group"], crd["spec"]["names"]["kind"]) == (group, manifest["kind"])


def install_crds(client: Client, manifests: list[Manifest]) -> list[Manifest]:
    """Those that other manifests use."""
    used = [crd for crd in manifests if any(defines(crd, manifest) for manifest in manifests)]
    for crd in used:
        client.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
    time.sleep(3 if used else 0)
    return used


def label(manifest: Manifest) -> str:
    return f"{manifest['kind']}/{manifest['metadata'].get('name', '')}"


@dataclass
class Outcome:
    object: str
    # None for the manifest as it was written.
    change: Change | None
    server: str
    agreed: bool
    # The codes that the server's warnings amount to, and ours.
    warnings: tuple[set[str], set[str]]


def judge(server: Server, ours: drill.Server, crds: list[Manifest], of: Manifest, change: Change | None) -> Outcome:
    manifest, name = change.apply(of) if change else of, f"{label(of)} {change or 'as written'}"
    verdict, why = server.verdict(manifest)
    output, said = render(ours, server.release, crds, manifest)
    outcome = Outcome(label(of), change, verdict, True, (set(), set()))
    if server.collection(manifest) is None:
        outcome.agreed = "unknown-type" in said
        if not outcome.agreed:
            print(f"missed {name}: {why}")
    elif verdict == "accepted" and output is None:
        print(f"falsely refused {name}: {said}")
        outcome.agreed = False
    elif verdict == "accepted":
        theirs = {code for code, words in WARNINGS.items() if words.search(why)}
        outcome.warnings = theirs, {code for code in WARNINGS if f'"{code}: ' in said}
        if theirs != outcome.warnings[1]:
            print(f"warned otherwise {name}: {why[:300] or 'nothing'}, but here {said[:300] or 'nothing'}")
    elif verdict == "refused" and output is not None:
        if server.verdict(output)[0] == "refused":
            print(f"missed {name}: {why[-300:]}")
            outcome.agreed = False
        else:
            # What normalization repairs has neither verdict.
            outcome.server = "repaired"
    return outcome


def compare(server: Server, ours: drill.Server, manifests: list[Manifest], add: bool, every: int) -> Iterator[Outcome]:
    used = install_crds(server.client, manifests)
    changes = Additions(manifests).to if add else spoilings
    for written in (manifest for manifest in manifests if manifest not in used):
        crds = [crd for crd in used if defines(crd, written)]
        yield judge(server, ours, crds, written, None)
        manifest = server.without_unknown_fields(written)
        if (original := server.verdict(manifest))[0] != "accepted":
            print(f"not mutated {label(manifest)}: {original[1][-300:]}")
        elif every:
            yield from (judge(server, ours, crds, manifest, change) for change in list(changes(manifest))[::every])


def record(outcomes: list[Outcome]) -> str:
    """A line for each field: its object, its JSON pointer, and the changes that both accept and that both refuse."""
    fields: defaultdict[str, dict[str, list[Any]]] = defaultdict(lambda: {"accepted": [], "refused": []})
    for each in outcomes:
        is_kept = each.agreed and each.server in ("accepted", "refused")
        if is_kept and each.change and json.dumps(each.change.to) in RECORDED:
            fields[f"{each.object}\t{each.change.pointer()}"][each.server].append(each.change.to)
    return "".join("\t".join([field, *map(json.dumps, found.values())]) + "\n" for field, found in fields.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kubeconfig", type=Path)
    parser.add_argument("binary", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--add", action="store_true", help="add fields and swap enum values, instead of spoiling")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try every Nth mutation; 0 for none")
    parser.add_argument("--cache", type=Path, help="a file that keeps the server's answers from run to run")
    parser.add_argument("--record", type=Path, help="write the verdicts that the tests replay")
    options = parser.parse_args()
    manifests = [found for file in options.files for found in yaml.safe_load_all(file.read_text()) if found]
    known = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    with (
        connect(options.kubeconfig) as client,
        drill.new_database("SQLite") as database,
        drill.serve(options.binary, database) as ours,
    ):
        outcomes = list(compare(Server(client, known), ours, manifests, options.add, options.every))
    if options.cache:
        options.cache.write_text(json.dumps(known))
    if options.record:
        options.record.write_text(record(outcomes))
    for title, is_mutation in (("manifests", False), ("mutations", True)):
        tried = Counter(each.server for each in outcomes if bool(each.change) == is_mutation)
        wrong = Counter(each.server for each in outcomes if bool(each.change) == is_mutation and not each.agreed)
        print(f"{title}: the server accepts {tried['accepted']}, of which {wrong['accepted']} are refused")
        refused = tried["refused"] + tried["repaired"]
        print(f"{title}: the server refuses {refused}, of which {wrong['refused']} are missed")
    warnings = [each.warnings for each in outcomes]
    given, missed = sum(len(theirs) for theirs, _ in warnings), sum(len(theirs - own) for theirs, own in warnings)
    added = sum(len(own - theirs) for theirs, own in warnings)
    print(f"warnings: the server gives {given}, of which {missed} are missed; {added} are given only here")
    return int(any(each.server == "accepted" and not each.agreed for each in outcomes))


if __name__ == "__main__":
    sys.exit(main())
