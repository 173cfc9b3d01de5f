#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Hold the hazard `immutable-field` against a real API server, on every one-field update of valid manifests.

Each manifest is stored there and on a Manifestry server. Each change of it is then a dry run on both: a server-side
apply, and an `apply`. Prints each disagreement, then the totals, and fails on a false warning or if under 95% of the
refused updates that render are warned of. The objects are left behind, so use a server that is there to be thrown away.
Needs kubectl on PATH, and PyYAML.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator

from scripts.compare.mutations import Additions, revisions
from scripts.compare.sides import Sides, command_line, documents, install_crds, label, sides
from scripts.lib.kubernetes import ApiServer, Manifest
from scripts.lib.server import Server

# Once stored, these would take part in every later request.
NEVER_STORED = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "APIService"]
NEVER_STORED += ["ValidatingAdmissionPolicyBinding", "FlowSchema"]
# These hold for a whole namespace.
KEPT_APART = ["LimitRange", "ResourceQuota"]


def url_of(api: ApiServer, manifest: Manifest, part: str = "") -> str:
    name = manifest["metadata"]["name"]
    return f"{api.collection(manifest)}/{name}{part}?fieldManager=compared&force=true&fieldValidation=Strict"


def store(api: ApiServer, manifest: Manifest) -> Manifest | None:
    status, stored = api.call("PATCH", url_of(api, manifest), manifest)
    # A Job with half a selector cannot even be applied twice.
    if status == 201:
        status, stored = api.call("PATCH", url_of(api, manifest), manifest)
    if status != 200:
        print(f"skipped {label(manifest)}: {stored.get('message')}")
        return None
    if manifest["kind"] == "PersistentVolumeClaim":
        # A claim in use is bound, and no controller runs here to do that.
        bound = {"phase": "Bound", "capacity": manifest["spec"]["resources"]["requests"]}
        named = {"apiVersion": "v1", "kind": manifest["kind"], "metadata": {"name": manifest["metadata"]["name"]}}
        api.call("PATCH", url_of(api, manifest, "/status"), {**named, "status": bound})
    return dict(stored)


def foreseen(ours: Server, component: str) -> tuple[str, str]:
    """`refused`, `warned` or `silent`, and with what words."""
    answer = ours.send("POST", "/v1/apply?dryRun=true", component)
    if answer.status == 422:
        return "refused", json.loads(answer.body)["errors"][0]["message"]
    found = [each["message"] for each in answer.json().get("hazards", []) if each["code"] == "immutable-field"]
    return ("warned", found[0]) if found else ("silent", "")


def compare(both: Sides, kinds: str) -> Iterator[tuple[str, str]]:
    used, additions = install_crds(both.api, both.manifests), Additions(both.manifests)
    for crd in used:
        both.ours.store(json.dumps(crd))
    for number, manifest in enumerate(both.manifests):
        is_chosen = not kinds or manifest["kind"] in kinds.split(",")
        if manifest in used or manifest["kind"] in NEVER_STORED or "name" not in manifest["metadata"] or not is_chosen:
            continue
        if manifest["kind"] in KEPT_APART:
            manifest["metadata"]["namespace"] = "apart"
        if not (stored := store(both.api, manifest)):
            continue
        name = f"compared-{number}"
        both.ours.store(*documents([manifest], both.api.release, name))
        for change in [*revisions(manifest, stored), *additions.to(manifest)]:
            changed = change.apply(manifest)
            theirs, why = both.dry_run("PATCH", url_of(both.api, changed), changed)
            own, said = foreseen(both.ours, documents([changed], both.api.release, name)[0])
            if (theirs, own) == ("accepted", "warned"):
                print(f"falsely warned {label(manifest)} {change}: {said}")
            elif (theirs, own) == ("accepted", "refused"):
                print(f"refused as a new object {label(manifest)} {change}: {said}")
            elif (theirs, own) == ("refused", "silent"):
                print(f"missed {label(manifest)} {change}: {why[:400]}")
            yield theirs, own


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--kinds", default="", help="only these, with commas between")
    options = parser.parse_args()
    with sides(options) as both:
        counts = Counter(compare(both, options.kinds))
    for theirs in ("accepted", "refused", "unknown"):
        print(f"{theirs} there:", ", ".join(f"{counts[theirs, own]} {own}" for own in ("silent", "warned", "refused")))
    warned, missed = counts["refused", "warned"], counts["refused", "silent"]
    return int(counts["accepted", "warned"] > 0 or warned < 0.95 * (warned + missed))


if __name__ == "__main__":
    sys.exit(main())
