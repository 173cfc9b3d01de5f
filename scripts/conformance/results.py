"""What the runners of the conformance suites share."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from scripts.lib.documents import stream
from scripts.lib.process import require
from scripts.lib.server import Server

Verdict = Literal["right", "differs", "refused", "wrong", "not tried"]


@dataclass
class Result:
    """`differs` and `refused` are on purpose, and `why` names the rule. All else that is not right is `wrong`."""

    suite: str
    case: str
    verdict: Verdict
    why: str = ""


@dataclass
class Preview:
    objects: list[Any]
    errors: list[Any]

    @property
    def codes(self) -> set[str]:
        return {error["code"] for error in self.errors}

    @property
    def said(self) -> str:
        return "; ".join(f"{error['code']}: {error['message']}" for error in self.errors)


def preview(server: Server, *documents: str) -> Preview:
    answer = server.send("POST", "/v1/preview?format=json", stream(*documents))
    require(answer.status in (200, 400, 413, 422), f"{answer.status} for {documents}")
    body = json.loads(answer.body)
    return Preview(body.get("items", []), body.get("errors", []))


def probe(spec: object) -> dict[str, object]:
    """An object of a kind that has no built-in type."""
    return {"apiVersion": "example.com/v1", "kind": "Probe", "metadata": {"name": "probe"}, "spec": spec}


def listed(rules: dict[str, str], text: str) -> str | None:
    """The first rule whose pattern is found in `text`."""
    return next((rule for rule, pattern in rules.items() if re.search(pattern, text)), None)
