#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Hold the checks against a real API server, on every one-field mutation of valid manifests.

Each manifest and mutation is sent to the server as a strict dry run, and rendered for that server's release. Prints
each disagreement, in verdict or warnings, then the totals, and fails if anything that the server accepts was refused.
CRDs that other manifests use are installed and left behind, so use a server that is there to be thrown away. Needs
kubectl on PATH, and PyYAML.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scripts.compare.mutations import DROP, REPEAT, Additions, Change, places, spoilings
from scripts.compare.sides import Sides, command_line, defines, documents, install_crds, label, sides
from scripts.lib.documents import stream
from scripts.lib.kubernetes import Manifest
from scripts.lib.server import Server

# Enough to reach most rules, and few enough to replay in seconds.
RECORDED = [json.dumps(to) for to in (DROP, REPEAT, "Not Valid!", "", -1, 0, 70000)]
# How the server words each of our warnings. It has others, which are not compared.
WARNINGS = {
    "deprecated": re.compile("deprecated|non-functional|: use .* instead"),
    "duplicate-item": re.compile("duplicate (port definition|name|ip)|hides previous definition"),
}


def creation(both: Sides, manifest: Manifest) -> list[str]:
    if (url := both.api.collection(manifest)) is None:
        return ["refused", "the kind is not served"]
    return both.dry_run("POST", f"{url}?fieldValidation=Strict", manifest)


def without_unknown_fields(both: Sides, manifest: Manifest) -> Manifest:
    """So that a manifest with a field of a later release still tests this one."""
    unknown = re.findall(r'unknown field "([^"]+)"', creation(both, manifest)[1])
    for steps, _ in reversed(list(places(manifest))):
        if "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[1:] in unknown:
            manifest = Change(steps, DROP).apply(manifest)
    return manifest


def render(ours: Server, release: str, crds: list[Manifest], manifest: Manifest) -> tuple[Manifest | None, str]:
    """The object and its warnings, or nothing and why."""
    text = stream(*map(json.dumps, crds), *documents([manifest], release))
    answer = ours.send("POST", "/v1/preview?format=json", text)
    if answer.status == 422:
        return None, json.loads(answer.body)["errors"][0]["message"]
    return answer.json()["items"][0], " ".join(answer.headers.get_all("Warning") or [])


@dataclass
class Outcome:
    object: str
    # None for the manifest as it was written.
    change: Change | None
    server: str
    agreed: bool
    # The codes that the server's warnings amount to, and ours.
    warnings: tuple[set[str], set[str]]


def judge(both: Sides, crds: list[Manifest], of: Manifest, change: Change | None) -> Outcome:
    manifest, name = change.apply(of) if change else of, f"{label(of)} {change or 'as written'}"
    verdict, why = creation(both, manifest)
    output, said = render(both.ours, both.api.release, crds, manifest)
    outcome = Outcome(label(of), change, verdict, True, (set(), set()))
    if both.api.collection(manifest) is None:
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
        if creation(both, output)[0] == "refused":
            print(f"missed {name}: {why[-300:]}")
            outcome.agreed = False
        else:
            # What normalization repairs has neither verdict.
            outcome.server = "repaired"
    return outcome


def compare(both: Sides, add: bool, every: int) -> Iterator[Outcome]:
    used = install_crds(both.api, both.manifests)
    changes = Additions(both.manifests).to if add else spoilings
    for written in (manifest for manifest in both.manifests if manifest not in used):
        crds = [crd for crd in used if defines(crd, written)]
        yield judge(both, crds, written, None)
        manifest = without_unknown_fields(both, written)
        if (original := creation(both, manifest))[0] != "accepted":
            print(f"not mutated {label(manifest)}: {original[1][-300:]}")
        elif every:
            yield from (judge(both, crds, manifest, change) for change in list(changes(manifest))[::every])


def record(outcomes: list[Outcome]) -> str:
    """A line for each field: its object, its JSON pointer, and the changes that both accept and that both refuse."""
    fields: defaultdict[str, dict[str, list[Any]]] = defaultdict(lambda: {"accepted": [], "refused": []})
    for each in outcomes:
        is_kept = each.agreed and each.server in ("accepted", "refused")
        if is_kept and each.change and json.dumps(each.change.to) in RECORDED:
            fields[f"{each.object}\t{each.change.pointer()}"][each.server].append(each.change.to)
    return "".join("\t".join([field, *map(json.dumps, found.values())]) + "\n" for field, found in fields.items())


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--add", action="store_true", help="add fields and swap enum values, instead of spoiling")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try every Nth mutation; 0 for none")
    parser.add_argument("--record", type=Path, help="write the verdicts that the tests replay")
    options = parser.parse_args()
    with sides(options) as both:
        outcomes = list(compare(both, options.add, options.every))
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
