#!/usr/bin/env python3
"""Hold the warning `immutable-field` against a real API server, on every one-field update of valid manifests.

Each manifest is stored there and on a Manifestry server. Each change of it is then a dry run on both: a server-side
apply, and an `apply`. Prints each disagreement, then the totals, and fails on a false warning or if under 95% of the
refused updates that render are warned of. The objects are left behind, so use a server that is there to be thrown away.
Needs kubectl on PATH, and PyYAML.
"""

import argparse
import hashlib
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import drill
import yaml
from compare_checks import LOCAL, Server, documents, install_crds, label
from kube_client import connect
from mutations import Additions, Manifest, revisions

# Once stored, these would take part in every later request.
NEVER_STORED = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "APIService"]
NEVER_STORED += ["ValidatingAdmissionPolicyBinding", "FlowSchema"]
# These hold for a whole namespace.
KEPT_APART = ["LimitRange", "ResourceQuota"]


def url_of(server: Server, manifest: Manifest, part: str = "") -> str:
    name = manifest["metadata"]["name"]
    return f"{server.collection(manifest)}/{name}{part}?fieldManager=compared&force=true&fieldValidation=Strict"


def store(server: Server, manifest: Manifest) -> Manifest | None:
    status, stored = server.client.call("PATCH", url_of(server, manifest), manifest)
    # A Job with half a selector cannot even be applied twice.
    if status == 201:
        status, stored = server.client.call("PATCH", url_of(server, manifest), manifest)
    if status != 200:
        print(f"skipped {label(manifest)}: {stored.get('message')}")
        return None
    if manifest["kind"] == "PersistentVolumeClaim":
        # A claim in use is bound, and no controller runs here to do that.
        bound = {"phase": "Bound", "capacity": manifest["spec"]["resources"]["requests"]}
        named = {"apiVersion": "v1", "kind": manifest["kind"], "metadata": {"name": manifest["metadata"]["name"]}}
        server.client.call("PATCH", url_of(server, manifest, "/status"), {**named, "status": bound})
    return dict(stored)


def verdict(server: Server, changed: Manifest) -> list[str]:
    key = hashlib.sha256(json.dumps(changed).encode()).hexdigest()
    if key not in server.known:
        status, answer = server.client.call("PATCH", f"{url_of(server, changed)}&dryRun=All", changed)
        why = " ".join(answer.get("message", "").split()) if status != 200 else ""
        refused = status in (400, 422) and not any(reason in why for reason in LOCAL)
        server.known[key] = ["accepted" if status == 200 else "refused" if refused else "unknown", why[:400]]
    return server.known[key]


def foreseen(ours: drill.Server, component: str) -> tuple[str, str]:
    """`refused`, `warned` or `silent`, and with what words."""
    answer = ours.send("POST", "/v1/apply?dryRun=true", component)
    if answer.status == 422:
        return "refused", json.loads(answer.body)["errors"][0]["message"]
    found = [each["message"] for each in answer.json()["warnings"] if each["code"] == "immutable-field"]
    return ("warned", found[0]) if found else ("silent", "")


def compare(server: Server, ours: drill.Server, manifests: list[Manifest], kinds: str) -> Iterator[tuple[str, str]]:
    used, additions = install_crds(server.client, manifests), Additions(manifests)
    for crd in used:
        ours.apply(json.dumps(crd)).json()
    for number, manifest in enumerate(manifests):
        is_chosen = not kinds or manifest["kind"] in kinds.split(",")
        if manifest in used or manifest["kind"] in NEVER_STORED or "name" not in manifest["metadata"] or not is_chosen:
            continue
        if manifest["kind"] in KEPT_APART:
            manifest["metadata"]["namespace"] = "apart"
        if not (stored := store(server, manifest)):
            continue
        name = f"compared-{number}"
        ours.apply(*documents([manifest], server.release, name)).json()
        for change in [*revisions(manifest, stored), *additions.to(manifest)]:
            changed = change.apply(manifest)
            theirs, why = verdict(server, changed)
            own, said = foreseen(ours, documents([changed], server.release, name)[0])
            if (theirs, own) == ("accepted", "warned"):
                print(f"falsely warned {label(manifest)} {change}: {said}")
            elif (theirs, own) == ("accepted", "refused"):
                print(f"refused as a new object {label(manifest)} {change}: {said}")
            elif (theirs, own) == ("refused", "silent"):
                print(f"missed {label(manifest)} {change}: {why}")
            yield theirs, own


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kubeconfig", type=Path)
    parser.add_argument("binary", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--kinds", default="", help="only these, with commas between")
    parser.add_argument("--cache", type=Path, help="a file that keeps the server's answers from run to run")
    options = parser.parse_args()
    manifests = [found for file in options.files for found in yaml.safe_load_all(file.read_text()) if found]
    known = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    with (
        connect(options.kubeconfig) as client,
        drill.new_database("SQLite") as database,
        drill.serve(options.binary, database) as ours,
    ):
        counts = Counter(compare(Server(client, known), ours, manifests, options.kinds))
    if options.cache:
        options.cache.write_text(json.dumps(known))
    for theirs in ("accepted", "refused", "unknown"):
        print(f"{theirs} there:", ", ".join(f"{counts[theirs, own]} {own}" for own in ("silent", "warned", "refused")))
    warned, missed = counts["refused", "warned"], counts["refused", "silent"]
    return int(counts["accepted", "warned"] > 0 or warned < 0.95 * (warned + missed))


if __name__ == "__main__":
    sys.exit(main())
