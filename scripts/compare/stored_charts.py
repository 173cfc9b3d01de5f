#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Store charts on a server, and check what it makes of them. Each CHART is a folder with its dependencies.

objects   with its defaults they equal Helm's, and the API server of --kubeconfig refuses each one that our checks do
stable    a change of an unrelated value changes no generated one; nor does an upgrade from each --older folder
secret    with a marker in each value that looks like a password, a `read` token finds it in no answer, page or log

The API server gets only dry runs. In the end the history must verify with --replay.
"""

import base64
import copy
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from scripts.lib.database import DATABASES, new_database
from scripts.lib.documents import document, packed, stream
from scripts.lib.process import arguments, output, run
from scripts.lib.server import Answer, Server, serve

ADDED_ANNOTATION = re.compile(r"kustomize\.toolkit\.fluxcd\.io/(prune|force)|argocd\.argoproj\.io/sync-options")
MARKER = "pl4nted-m4rker-in-a-chart"
PASSWORD = re.compile(r"(?i)(password|passwd|secretkey|token)$")
PROBE = {
    "Chart.yaml": b"{apiVersion: v2, name: probe, version: 1.0.0}",
    "templates/a.yaml": b"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: probe}\n"
    b"data:\n  all: {{ join `,` .Capabilities.APIVersions }}",
}


class Texts(yaml.CBaseLoader):
    """Every scalar is its text, and a plain null is None."""

    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in ("", "~", "null") else node.value


def objects(text: str | bytes) -> list[Any]:
    found = [each for each in yaml.load_all(text, Texts) if each]
    return [item for each in found for item in (each["items"] or [] if each["kind"].endswith("List") else [each])]


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Normalization drops nulls, or makes them empty where a string belongs, so neither counts."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}")
    elif isinstance(value, list):
        for number, item in enumerate(each for each in value if each is not None):
            yield from leaves(item, f"{path}[{number}]")
    elif value:
        yield path, value


def same_scalar(ours: str | None, helms: str | None) -> bool:
    """Where a field takes a number or a boolean, we write the one that kubectl reads in Helm's text."""
    return ours == helms or bool(
        ours and helms and "\n" not in ours + helms and yaml.safe_load(ours) == yaml.safe_load(helms)
    )


@dataclass
class Trial:
    """One chart, in a namespace of its own."""

    server: Server
    chart: Path
    namespace: str

    @property
    def application(self) -> str:
        return f"/v1/namespaces/{self.namespace}/applications/rel"

    def store(self, chart: Path) -> None:
        remote = ["--server", self.server.url, "--token", self.server.admin_token]
        output(self.server.binary, "apply", *remote, "-n", self.namespace, chart)

    def apply(self, checks: str, values: dict[str, Any], secrets: dict[str, Any] | None = None) -> Answer:
        name = yaml.load((self.chart / "Chart.yaml").read_text(), Texts)["name"]
        instance = {
            "componentName": name,
            "hooks": "all",
            "values": values,
            "valuesFrom": [{"parameterSet": "secrets"}],
        }
        documents = [
            document("ParameterSet", "secrets", {"sensitive": True, "values": secrets or {}}),
            document("ApplicationConfiguration", "rel", {"checks": checks, "components": [instance]}),
        ]
        return self.server.send("POST", f"/v1/apply?namespace={self.namespace}", stream(*documents))

    def rendered(self) -> list[Any]:
        return objects(self.server.send("GET", f"{self.application}/manifests").body)

    def generated(self) -> dict[tuple[str, str], Any]:
        """Each generated field's value."""
        fields = self.server.get(f"{self.application}/renders/latest")["generated"]
        by_name = {f"{each['kind']}/{each['metadata'].get('name')}": each for each in self.rendered()}
        values = {}
        for field in fields:
            value = by_name[field["object"]]
            for key, quoted, index in re.findall(r"""([^.\[\]"']+)|\[["'](.*?)["']\]|\[(\d+)\]""", field["path"]):
                value = value[int(index) if index else key or quoted]
            values[field["object"], field["path"]] = value
        return values


def helm(trial: Trial, api_versions: str) -> list[Any] | None:
    flags = ["-n", trial.namespace, "--kube-version", "1.34.0", "--include-crds", "--api-versions", api_versions]
    ran = run("helm", "template", "rel", trial.chart, *flags)
    return None if ran.returncode else objects(ran.stdout)


def in_our_order(helms: list[Any]) -> list[Any]:
    distinct = [each for number, each in enumerate(helms) if each not in helms[:number]]
    return sorted(distinct, key=lambda each: each["kind"] not in ("Namespace", "CustomResourceDefinition"))


def without_lifecycle(found: list[Any], namespace: str) -> list[Any]:
    """Leaves out the differences that docs/stored-charts.md lists under "Under Flux, Argo CD and kubectl"."""
    kept = []
    for each in copy.deepcopy(found):
        metadata = each["metadata"]
        annotations = metadata["annotations"] = metadata.get("annotations") or {}
        hook = annotations.get("helm.sh/hook")
        if metadata.get("namespace") in (namespace, "", None):
            metadata.pop("namespace", None)
        if "generateName" in metadata:
            metadata.pop("name", None)
        if hook and each["kind"] == "Job":
            each["spec"].pop("ttlSecondsAfterFinished", None)
        for key in [key for key in annotations if ADDED_ANNOTATION.fullmatch(key)]:
            del annotations[key]
        if not hook or re.search("install|upgrade|test", hook):
            kept.append(each)
    return kept


def compare(trial: Trial, helms: list[Any], api_versions: str) -> Iterator[str]:
    def fields(found: list[Any]) -> dict[Any, Any]:
        return dict(leaves(without_lifecycle(found, trial.namespace)))

    ours, theirs = fields(trial.rendered()), fields(in_our_order(helms))
    others = [path for path in ours | theirs if not same_scalar(ours.get(path), theirs.get(path))]
    generated = set(trial.generated().values())
    # Go's order of map keys differs from run to run.
    again = [
        fields(in_our_order(helm(trial, api_versions) or []))
        for _ in range(8)
        if any(ours.get(it) not in generated for it in others)
    ]
    for path in others:
        if not (path in theirs and ours.get(path) in generated) and all(
            it.get(path) == theirs.get(path) for it in again
        ):
            yield f"{path}: Helm has {theirs.get(path)!r:.80}, and we have {ours.get(path)!r:.80}"


def accepts(kubeconfig: Path, found: Any) -> bool:
    found = {**found, "metadata": {**found["metadata"], "namespace": "default"}}
    command = ["kubectl", "--kubeconfig", str(kubeconfig), "create", "--dry-run=server", "--validate=strict", "-f", "-"]
    ran = run(*command, stdin=json.dumps(found))
    return ran.returncode == 0 or "no matches for kind" in ran.stderr


def passwords(values: Any) -> dict[str, Any]:
    inner = {key: passwords(item) for key, item in values.items() if isinstance(item, dict)}
    own = {key: MARKER for key, item in values.items() if isinstance(item, str) and PASSWORD.search(str(key))}
    return {key: item for key, item in inner.items() if item} | own


def shows_marker(text: bytes) -> bool:
    encoded = (base64.b64encode(MARKER[skipped : skipped + 15].encode()) for skipped in range(3))
    return any(disguise in text for disguise in (MARKER.encode(), *encoded))


def readable(trial: Trial, number: int) -> Iterator[str]:
    namespace, pages = trial.namespace, f"/applications/{trial.namespace}/rel"
    yield from (
        f"{trial.application}/renders/{number}{tail}" for tail in ("", "/diff", "/diff?from=0", "/explain", "/replay")
    )
    yield from (f"/v1/namespaces/{namespace}/{tail}" for tail in ("parametersets/secrets", "generatedvalues/rel"))
    yield from (
        f"/v1/renders?namespace={namespace}",
        f"/v1/events?subject=ApplicationConfiguration/{namespace}/rel",
        pages,
    )
    yield from (f"/parametersets/{namespace}/secrets", f"/generatedvalues/{namespace}/rel", f"{pages}/diff?to={number}")
    lines = trial.server.send("GET", f"{trial.application}/manifests").body.count(b"\n")
    yield from (f"{pages}/records/{number}?row={row}" for row in range(1, lines + 1, 1000))


def check(trial: Trial, api_versions: str, reader: str, kubeconfig: Path, counts: Counter[str]) -> Iterator[str]:
    if (helms := helm(trial, api_versions)) is None:
        counts["Helm refuses"] += 1
        return
    trial.store(trial.chart)
    strict, lenient = trial.apply("error", {}), trial.apply("warn", {})
    if lenient.status != 200:
        yield f"it does not render: {lenient.body[:600]!r}"
        return
    counts["rendered"] += 1
    yield from compare(trial, helms, api_versions)
    refused = {error.get("object") for error in json.loads(strict.body).get("errors", [])}
    for found in trial.server.get(f"{trial.application}/manifests?format=json")["items"]:
        if (name := f"{found['kind']}/{found['metadata'].get('name')}") in refused:
            counts["objects that our checks refuse"] += 1
            yield from [f"we refuse {name}, and the API server does not"] * accepts(kubeconfig, found)

    before = trial.generated()
    unrelated = ({"unrelated": 1}, {"global": {"unrelated": 1}}, {"commonLabels": {"unrelated": "a"}})
    if all(trial.apply("warn", values).status != 200 for values in unrelated):
        yield "it takes no unrelated value"
    counts.update({"with generated values": bool(before), "generated fields": len(before)})
    yield from ["an unrelated value changed a generated one"] * (trial.generated() != before)

    values = trial.chart / "values.yaml"
    if secrets := passwords(values.exists() and yaml.safe_load(values.read_text()) or {}):
        answer = trial.apply("warn", {}, secrets)
        counts["with a marker in their manifests"] += shows_marker(
            trial.server.send("GET", f"{trial.application}/manifests").body
        )
        urls = readable(trial, trial.server.get(f"{trial.application}/renders/latest")["number"])
        answers = {"the write's answer": answer} | {url: trial.server.send("GET", url, token=reader) for url in urls}
        yield from (f"{url} shows the marker" for url, each in answers.items() if shows_marker(each.body))
        yield from (
            f"{url} answers {each.status}" for url, each in answers.items() if each.status not in (200, 404, 422)
        )


def upgrade(trial: Trial, older: Path, counts: Counter[str]) -> Iterator[str]:
    trial.store(older)
    trial.apply("warn", {}).json()
    before = trial.generated()
    trial.store(trial.chart)
    after = trial.generated()
    # A checksum covers the chart's version too.
    kept = [field for field in before.keys() & after.keys() if field[0].startswith("Secret/")]
    counts.update({"upgrades": 1, "Secrets' fields across upgrades": len(kept)})
    yield from (f"the upgrade changed {field}" for field in kept if before[field] != after[field])
    yield from ["no generated field is in both versions"] * (not kept)


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("charts", nargs="+", type=Path, metavar="CHART")
    parser.add_argument("--kubeconfig", type=Path, required=True)
    parser.add_argument("--older", nargs="+", type=Path, default=[], help="each named as the CHART that it is of")
    parser.add_argument("--database", choices=DATABASES, default="SQLite")
    args, counts = parser.parse_args(), Counter[str]()
    with new_database(args.database) as database:
        log = database.folder / "server.log"
        with serve(args.binary, database, flags=["--log=debug"], log=log) as server:
            api_versions = objects(server.send("POST", "/v1/preview", packed(PROBE)).body)[0]["data"]["all"]
            reader, older = server.token("reader", "read"), {folder.name: folder for folder in args.older}
            for number, chart in enumerate(args.charts):
                faults = list(check(Trial(server, chart, f"n{number}"), api_versions, reader, args.kubeconfig, counts))
                if chart.name in older:
                    faults += upgrade(Trial(server, chart, f"u{number}"), older[chart.name], counts)
                print(*(f"{chart.name}: {fault}\n" for fault in faults[:5]), sep="", end="", flush=True)
                counts["faults"] += len(faults)
        counts["faults"] += shows_marker(log.read_bytes())
        database.verify(args.binary, "--replay")
    print(*(f"{count} {what}" for what, count in counts.items()), sep="\n")
    sys.exit(bool(counts["faults"]))


if __name__ == "__main__":
    main()
