"""yaml/yaml-test-suite: each input as a whole request, and as the argument of `fromYaml`, which shows what was read."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts.conformance.results import Preview, Result, Verdict, listed, preview, probe
from scripts.lib.documents import document
from scripts.lib.server import Server

# By what the error says.
REFUSED = {
    "a tag other than the seven core ones": "is a YAML tag, and this one is unknown",
    "a key that is a list or a map": "a key must be a scalar",
    "a repeated key": "is repeated; it is first at",
}
# By the case's name.
DIFFERS = {"as kubectl: brackets and quotes may continue at any indentation": "^(9C9N|QB6E|DK95/01)$"}


def json_documents(text: str) -> list[Any]:
    documents = []
    while text := text.lstrip():
        document, end = json.JSONDecoder().raw_decode(text)
        documents.append(document)
        text = text[end:]
    return documents


def is_same(left: Any, right: Any) -> bool:
    """Python's `==` takes true for 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(is_same(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(is_same, left, right))
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def judge(case: Path, name: str, answer: Preview, is_read: bool, misread: str = "") -> tuple[Verdict, str]:
    is_valid = not (case / "error").exists()
    if is_valid == is_read and not misread:
        return "right", ""
    if rule := listed(REFUSED, answer.said):
        return "refused", rule
    if rule := listed(DIFFERS, name):
        return "differs", rule
    return "wrong", misread or (answer.said if is_valid else "it is accepted")


def run(server: Server, folder: Path) -> Iterator[Result]:
    # The other folders hold links to these.
    for file in sorted(file for case in folder.glob("[0-9A-Z]???") for file in case.rglob("in.yaml")):
        case, name, text = file.parent, str(file.parent.relative_to(folder)), file.read_bytes().decode()
        answer = preview(server, text)
        yield Result("YAML as input", name, *judge(case, name, answer, not answer.codes & {"syntax", "duplicate-key"}))

        if not (case / "error").exists() and (case / "test.event").read_text().count("+DOC") > 1:
            yield Result("YAML in fromYaml", name, "not tried", "several documents")
            continue
        spec = {"values": {"text": text}, "resources": [probe("${{ toJson(fromYaml(values.text)) }}")]}
        answer, misread = preview(server, document("Component", "probe", spec)), ""
        if answer.objects and (case / "in.json").exists() and not (case / "error").exists():
            read, wanted = answer.objects[0]["spec"], json_documents((case / "in.json").read_text()) or [None]
            misread = "" if is_same(json.loads(read), wanted[0]) else f"it reads {read}, not {json.dumps(wanted[0])}"
        yield Result("YAML in fromYaml", name, *judge(case, name, answer, not answer.errors, misread))
