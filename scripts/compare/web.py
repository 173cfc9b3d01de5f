#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Check that examples/web renders what Helm renders from the chart of `helm create web`.

It compares the defaults and every set in tests/web-values, under several application names.
With --kubeconfig, that cluster's API server must also accept each render, in a dry run. Use a
throwaway cluster: if it has no HTTPRoute type, a minimal one is installed and then removed.
"""

import difflib
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from scripts.lib.documents import application
from scripts.lib.helm import without_tool_labels
from scripts.lib.process import ROOT, Failure, arguments, output, require, scratch

# A plain name, one that holds the chart's, and the longest that Helm takes.
NAMES = ["shop", "my-webshop", "n" * 53]
ROUTES = "httproutes.gateway.networking.k8s.io"
ROUTE_CRD = f"""
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {ROUTES}
  annotations: {{api-approved.kubernetes.io: "unapproved, a stand-in for tests"}}
spec:
  group: gateway.networking.k8s.io
  scope: Namespaced
  names: {{kind: HTTPRoute, plural: httproutes}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {{type: object, x-kubernetes-preserve-unknown-fields: true}}
"""


def comparable(manifests: str) -> list[str]:
    """Kubernetes reads a null field as absent."""
    objects = [without_tool_labels(each, drop_nulls=True) for each in yaml.safe_load_all(manifests) if each]
    return json.dumps(objects, indent=1, sort_keys=True).splitlines()


def compare(manifestry: Path, chart: Path, name: str, values: Path | None) -> str:
    """Return our manifests, if they equal Helm's."""
    flags: list[str | Path] = ["--values", values] if values else []
    ours = output(manifestry, "render", ROOT / "examples/web", "-", *flags, stdin=application(name, of="web"))
    helms = output("helm", "template", name, chart, "--skip-tests", *flags)
    difference = list(difflib.unified_diff(comparable(helms), comparable(ours), "helm", "manifestry", lineterm=""))
    require(not difference, "\n".join(difference))
    return ours


@contextmanager
def route_type(kubectl: list[str]) -> Iterator[None]:
    if not kubectl or output(*kubectl, "get", "crd", ROUTES, "--ignore-not-found"):
        yield
        return
    output(*kubectl, "create", "-f", "-", stdin=ROUTE_CRD)
    try:
        output(*kubectl, "wait", "--for=condition=Established", f"crd/{ROUTES}")
        yield
    finally:
        output(*kubectl, "delete", "crd", ROUTES)


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--manifestry", type=Path, default=ROOT / "target/debug/manifestry", help="the binary")
    parser.add_argument("--kubeconfig", help="also send each render to this cluster, with kubectl")
    args = parser.parse_args()
    kubectl = ["kubectl", "--kubeconfig", args.kubeconfig] if args.kubeconfig else []
    cases = [(name, values) for values in [None, *sorted(ROOT.glob("tests/web-values/*.yaml"))] for name in NAMES]

    failures = 0
    with scratch() as folder, route_type(kubectl):
        chart = folder / "web"
        output("helm", "create", chart)
        for name, values in cases:
            try:
                manifests = compare(args.manifestry, chart, name, values)
                if kubectl:
                    output(*kubectl, "create", "--dry-run=server", "--validate=strict", "-f", "-", stdin=manifests)
            except Failure as error:
                failures += 1
                print(f"{values.stem if values else 'defaults'} as {name}: {error}")
    accepted = ", and the API server accepts them" if kubectl else ""
    print(f"{len(cases) - failures} of {len(cases)} renders equal Helm's{accepted}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
