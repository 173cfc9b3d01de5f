#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Ask a real API server about each expression of tests/kubernetes/expressions.tsv, and write its answers there.

Each is the rule of a CRD whose default it judges, sent as a dry run. Needs kubectl on PATH.
"""

import json
from typing import Any

from scripts.lib.kubernetes import connect
from scripts.lib.process import ROOT, arguments

FOLDER = ROOT / "tests/kubernetes"


def verdict(answer: Any) -> str:
    """Of the default alone: the server also estimates costs, and takes the newest functions only in a stored CRD."""
    causes = answer.get("details", {}).get("causes", [])
    said = " ".join(cause["message"] for cause in causes if cause["field"].endswith(".default"))
    if "rule compile error" in said:
        return "refused"
    return "true" if not said else "error" if "evaluating rule" in said or "for rule" in said else "false"


def main() -> None:
    parser = arguments(__doc__, "kubeconfig")
    table, rows = FOLDER / "expressions.tsv", []
    crd = json.loads((FOLDER / "expressions.json").read_text())
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    # The server judges a default as it is written.
    spec["default"] = {name: it["default"] for name, it in spec["properties"].items() if "default" in it}
    spec["default"]["empty"] = None
    with connect(parser.parse_args().kubeconfig) as client:
        for expression in (line.split("\t")[-1] for line in table.read_text().splitlines()):
            spec["x-kubernetes-validations"] = [{"rule": expression, "message": "it is false"}]
            _, answer = client.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?dryRun=All", crd)
            rows.append(f"{verdict(answer)}\t{expression}\n")
    table.write_text("".join(rows))


if __name__ == "__main__":
    main()
