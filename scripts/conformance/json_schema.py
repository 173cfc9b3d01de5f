"""json-schema-org/JSON-Schema-Test-Suite: each schema describes one value of a component that converts nothing."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts.conformance.results import Result, Verdict, listed, preview, probe
from scripts.lib.documents import document
from scripts.lib.server import Server

DRAFTS = {
    "draft4": "http://json-schema.org/draft-04/schema#",
    "draft6": "http://json-schema.org/draft-06/schema#",
    "draft7": "http://json-schema.org/draft-07/schema#",
    "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
}
INVALID = {"schema-violation", "type-mismatch", "missing-parameter"}

REMOTE = r"refRemote/|dynamicRef/(strict-tree|tests for implementation|\$ref and \$dynamicAnchor|\$ref to \$dynamicRef)"
# By the case's name and the error.
REFUSED = {
    "a reference to another file": rf'(^({REMOTE})|"https?://json-schema\.org/).* leads to nothing',
    "a meta-schema of its own": r"^vocabulary/.*`\$schema` must name",
    "a dynamic reference whose target depends on the way to it": "depends on the way to it",
}
# By the case's name.
DIFFERS = {"defaults are filled in before validation": r"^default/.*/(still valid when|missing properties are not)"}


def enclosed(schema: Any, draft: str) -> dict[str, Any]:
    """Values are a map, so the schema becomes a resource of its own within the component's."""
    dialect = DRAFTS[draft]
    if isinstance(schema, dict):
        dialect = schema.get("$schema", dialect)
        if "$ref" in schema and "-" not in draft:
            # These drafts ignore all beside a `$ref`, and so would ignore the address that it is given here.
            schema = {"definitions": schema.get("definitions", {}), "allOf": [{"$ref": schema["$ref"]}]}
        schema = {"id" if draft == "draft4" else "$id": "https://example.com/case", **schema}
    return {"$schema": dialect, "properties": {"it": schema}}


def judge(server: Server, name: str, schema: dict[str, Any], case: dict[str, Any]) -> tuple[Verdict, str]:
    instance = {"componentName": "probe", "parameterValues": [{"name": "it", "value": case["data"]}]}
    answer = preview(
        server,
        document("Component", "probe", {"schema": schema, "workload": probe({})}),
        document("ApplicationConfiguration", "probe", {"normalization": "strict", "components": [instance]}),
    )
    if rule := listed(REFUSED, f"{name} {answer.said}"):
        return "refused", rule
    if answer.codes <= INVALID and case["valid"] == (not answer.errors):
        return "right", ""
    if rule := listed(DIFFERS, name):
        return "differs", rule
    return "wrong", answer.said or "it is accepted"


def run(server: Server, folder: Path) -> Iterator[Result]:
    for draft in DRAFTS:
        for file in sorted(folder.glob(f"tests/{draft}/*.json")):
            for group in json.loads(file.read_text()):
                for case in group["tests"]:
                    name = f"{file.stem}/{group['description']}/{case['description']}"
                    verdict = judge(server, name, enclosed(group["schema"], draft), case)
                    yield Result(f"JSON Schema {draft}", name, *verdict)
