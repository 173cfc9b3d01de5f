#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Hold our verdicts on admission policies against a real API server's, on manifests and their one-field mutations.

Each policy is bound with `Warn` on both sides, so one dry run gives every violation. The server cuts long warnings
off, so each message becomes its validation's number and the length of its `messageExpression`. Prints each difference,
then the totals, and fails if there is one. Policies, CRDs and namespaces are left behind, and other policies are
deleted, so use a server that is there to be thrown away. Needs kubectl on PATH, and PyYAML.
"""

import copy
import itertools
import json
import random
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from scripts.compare.mutations import Additions, spoilings
from scripts.lib.documents import application, document, stream
from scripts.lib.kubernetes import ApiServer, Manifest, connect
from scripts.lib.process import arguments, run

ADMISSION = "admissionregistration.k8s.io/v1"
POLICY, BINDING = "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"
TEAM = "default"
# The server drops the warnings after these many characters, and a render those after the first 1,000.
MOST_WARNED, MOST_LISTED = 4096 - 256, 900
# The number of a policy, and a message or `error`.
Verdict = set[tuple[int, str]]


def read(paths: list[Path]) -> Iterator[Manifest]:
    for file in (file for path in paths for file in (sorted(path.rglob("*.y*ml")) if path.is_dir() else [path])):
        try:
            documents = json.loads(json.dumps(list(yaml.safe_load_all(file.read_text())), default=str))
        except yaml.YAMLError:
            continue
        for found in (it for it in documents if isinstance(it, dict)):
            items = found.get("items") or [found]
            yield from (it for it in items if {"apiVersion", "kind", "metadata"} <= set(it))


def literal(value: Any) -> str:
    """As CEL, whose lists and maps take items of one type."""
    if isinstance(value, dict):
        return "dyn({" + ", ".join(f"{json.dumps(key)}: {literal(it)}" for key, it in value.items()) + "})"
    return f"dyn([{', '.join(map(literal, value))}])" if isinstance(value, list) else f"dyn({json.dumps(value)})"


def on_one_line(expression: str) -> str:
    """The server drops a warning with a line break, and it quotes an expression that fails."""
    strings_or_comments = r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|//.*"""
    return re.sub(r"\s*\n\s*", " ", re.sub(strings_or_comments, r"\1", expression))


def prepared(number: int, policy: Manifest, documents: list[Manifest]) -> list[Manifest]:
    """The policy and its binding. Parameters other than a ConfigMap are inlined; if there are none, nothing."""
    spec, name = copy.deepcopy(policy["spec"]), f"p{number}"
    binding = {"policyName": name, "validationActions": ["Warn"]}
    if (kind := spec.get("paramKind", {}).get("kind")) == "ConfigMap":
        own = (
            it for it in documents if it["kind"] == BINDING and it["spec"]["policyName"] == policy["metadata"]["name"]
        )
        binding["paramRef"] = next(own)["spec"]["paramRef"]
    elif kind:
        if not (params := next((it for it in documents if it["kind"] == kind), None)):
            return []
        del spec["paramKind"]
        spec = json.loads(re.sub(r"\bparams\b", "variables.inlined", json.dumps(spec)))
        spec["variables"] = [{"name": "inlined", "expression": literal(params)}, *spec.get("variables", [])]
    spec.pop("auditAnnotations", None)
    for place, validation in enumerate(spec.get("validations", [])):
        validation |= {"expression": on_one_line(validation["expression"]), "message": str(place)}
        if computed := validation.get("messageExpression"):
            validation["messageExpression"] = f"'{place}:' + string(size({computed}\n))"
    head = {"apiVersion": ADMISSION, "metadata": {"name": name, "annotations": {"manifestry/policy": "true"}}}
    return [{**head, "kind": POLICY, "spec": spec}, {**head, "kind": BINDING, "spec": binding}]


def verdict(messages: list[str], pattern: str) -> Verdict:
    found = (match for message in messages if (match := re.search(pattern, message)))
    return {(int(match[1]), match[2] or "error") for match in found}


def store(api: ApiServer, manifest: Manifest) -> None:
    status, answer = api.call("POST", str(api.collection(manifest)), manifest)
    if status not in (201, 409):
        sys.exit(f"the server refuses {manifest['kind']}/{manifest['metadata']['name']}: {answer['message']}")


def judge(api: ApiServer, manifest: Manifest) -> Verdict | None:
    """Nothing if it is invalid, or breaks more rules than the server lists."""
    if not (url := api.collection(manifest)):
        return None
    user = {"Impersonate-User": f"manifestry:{TEAM}:compared", "Impersonate-Group": f"manifestry:{TEAM}"}
    status, _ = api.call("POST", f"{url}?dryRun=All&fieldValidation=Strict", manifest, user)
    if status != 201 or sum(len(it) - len('299 - ""') for it in api.warnings) > MOST_WARNED:
        return None
    return verdict(api.warnings, r"""with binding 'p(\d+)': (?:([\d:]+)"$)?""")


def render(binary: Path, documents: list[Manifest], manifests: list[Manifest]) -> list[Verdict | None]:
    """One application for each, whose component is on a line of its own. Nothing for one that a check refuses."""
    lines = []
    for number, manifest in enumerate(manifests):
        name = f"m{number}"
        lines += [document("Component", name, {"resources": [manifest]}), application(name, of=name)]
    text = stream(*lines, *map(json.dumps, documents))
    ran = run(binary, "render", "-", "--namespace", TEAM, "--diagnostics", "json", stdin=text)
    report = json.loads(ran.stderr or '{"errors": [], "warnings": []}')
    if ran.returncode and len(manifests) > 1:
        half = len(manifests) // 2
        return render(binary, documents, manifests[:half]) + render(binary, documents, manifests[half:])
    if ran.returncode:
        print(f"not rendered: {report['errors'][0]['message']}")
        return [None]
    said = defaultdict(list)
    for warning in (it for it in report["warnings"] if it["code"] == "policy-violation"):
        said[warning["source"]["line"] // 4].append(warning["message"])
    return [verdict(said[number], r"the policy p(\d+) says: (?:([\d:]+)$)?") for number in range(len(manifests))]


def variants(manifests: list[Manifest], count: int, seed: int) -> Iterator[tuple[str, Manifest]]:
    """Each manifest, and `count` spoilings and as many additions of each kind."""
    additions, chance = Additions(manifests), random.Random(seed)
    for kind, same in itertools.groupby(sorted(manifests, key=lambda it: it["kind"]), lambda it: it["kind"]):
        named = [(f"{kind}/{it['metadata'].get('name')}", it) for it in same]
        yield from named
        for changes in (spoilings, additions.to):
            every = [(name, it, change) for name, it in named for change in changes(it)]
            for name, manifest, change in chance.sample(every, min(len(every), count * len(named))):
                yield f"{name} {change}", change.apply(manifest)


def main() -> int:
    parser = arguments(__doc__, "kubeconfig", "binary")
    parser.add_argument("--policies", nargs="+", type=Path, required=True, help="files or folders, with parameters")
    parser.add_argument("--manifests", nargs="+", type=Path, required=True, help="files or folders, with their CRDs")
    parser.add_argument("--mutations", type=int, default=10, help="spoilings, and additions, for each manifest")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    given, manifests = list(read(options.policies)), list(read(options.manifests))
    policies = [it for it in given if it["kind"] == POLICY]
    rules = [part for number, it in enumerate(policies) for part in prepared(number, it, given)]
    documents = [it for it in given if it["kind"] == "ConfigMap"] + rules
    crds = {it["spec"]["names"]["kind"]: it for it in manifests if it["kind"] == "CustomResourceDefinition"}
    crds = {kind: crd for kind, crd in crds.items() if any(it["kind"] == kind for it in manifests)}
    manifests = [it for it in manifests if it["kind"] not in ("CustomResourceDefinition", POLICY, BINDING)]
    judged = []
    with connect(options.kubeconfig) as api:
        for resource in ("validatingadmissionpolicybindings", "validatingadmissionpolicies"):
            api.call("DELETE", f"/apis/{ADMISSION}/{resource}")
        names = {it["metadata"].get("namespace", TEAM) for it in manifests + documents}
        namespaces = [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}} for name in names]
        for namespace in namespaces:
            api.call("POST", "/api/v1/namespaces", namespace)
        for each in [*crds.values(), *documents]:
            store(api, each)
        time.sleep(10)
        valid = [it for it in manifests if judge(api, it) is not None]
        for name, manifest in variants(valid, options.mutations, options.seed):
            if (theirs := judge(api, manifest)) is not None:
                judged.append((name, manifest, theirs))

    compared, differing, broken = 0, 0, Counter[int]()
    while judged:
        crd, size, batch = crds.get(judged[-1][1]["kind"]), 0.0, []
        while judged and size < MOST_LISTED and crds.get(judged[-1][1]["kind"]) is crd:
            batch.append(judged.pop())
            size += 2 + 1.2 * len(batch[-1][2])
        verdicts = render(
            options.binary, [*documents, crd] if crd else documents, [manifest for _, manifest, _ in batch]
        )
        for (name, _, theirs), ours in zip(batch, verdicts, strict=True):
            if ours is not None:
                compared, differing = compared + 1, differing + (ours != theirs)
                broken.update(number for number, _ in theirs)
                for number, message in sorted(ours ^ theirs):
                    side = "we" if (number, message) in ours else "the server"
                    print(f"{name}: only {side}: {policies[number]['metadata']['name']} {message}")
    print(f"{len(rules) // 2} of {len(policies)} policies, of which {len(broken)} are violated")
    print(f"{len(valid)} manifests; with mutations {compared} objects, {broken.total()} violations, {differing} differ")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
