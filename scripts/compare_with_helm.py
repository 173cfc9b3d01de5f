#!/usr/bin/env python3
"""Check that examples/web renders what Helm renders from the chart of `helm create web`.

It compares the defaults and every set in tests/web-values, under several application names.
With --kubeconfig, that cluster's API server must also accept each render, in a dry run. Use a
throwaway cluster: if it has no HTTPRoute type, a minimal one is installed and then removed.
"""

import argparse
import difflib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
# A plain name, one that holds the chart's, and the longest that Helm takes.
NAMES = ["shop", "my-webshop", "n" * 53]
OWN_LABELS = {"helm.sh/chart", "app.kubernetes.io/managed-by"}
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


class CheckError(Exception):
    """A command failed, or two renders differ."""


def run(*command: str | Path, stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise CheckError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def essence(value: object) -> object:
    """Drop the two labels that name the tool, and null fields, which Kubernetes reads as absent."""
    if isinstance(value, dict):
        return {key: essence(each) for key, each in value.items() if each is not None and key not in OWN_LABELS}
    if isinstance(value, list):
        return [essence(each) for each in value]
    return value


def comparable(manifests: str) -> list[str]:
    objects = [essence(each) for each in yaml.safe_load_all(manifests) if each]
    return json.dumps(objects, indent=1, sort_keys=True).splitlines()


def compare(manifestry: Path, chart: Path, name: str, values: Path | None) -> str:
    """Return our manifests, if they equal Helm's."""
    flags: list[str | Path] = ["--values", values] if values else []
    application = {
        "apiVersion": "manifestry/v1",
        "kind": "ApplicationConfiguration",
        "metadata": {"name": name},
        "spec": {"components": [{"componentName": "web"}]},
    }
    ours = run(manifestry, "render", ROOT / "examples/web", "-", *flags, stdin=json.dumps(application))
    helms = run("helm", "template", name, chart, "--skip-tests", *flags)
    difference = list(difflib.unified_diff(comparable(helms), comparable(ours), "helm", "manifestry", lineterm=""))
    if difference:
        raise CheckError("\n".join(difference))
    return ours


@contextmanager
def route_type(kubectl: list[str]) -> Iterator[None]:
    if not kubectl or run(*kubectl, "get", "crd", ROUTES, "--ignore-not-found"):
        yield
        return
    run(*kubectl, "create", "-f", "-", stdin=ROUTE_CRD)
    try:
        run(*kubectl, "wait", "--for=condition=Established", f"crd/{ROUTES}")
        yield
    finally:
        run(*kubectl, "delete", "crd", ROUTES)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--manifestry", type=Path, default=ROOT / "target/debug/manifestry", help="the binary")
    parser.add_argument("--kubeconfig", help="also send each render to this cluster, with kubectl")
    args = parser.parse_args()
    kubectl = ["kubectl", "--kubeconfig", args.kubeconfig] if args.kubeconfig else []
    cases = [(name, values) for values in [None, *sorted(ROOT.glob("tests/web-values/*.yaml"))] for name in NAMES]

    failures = 0
    with tempfile.TemporaryDirectory() as folder, route_type(kubectl):
        chart = Path(folder) / "web"
        run("helm", "create", chart)
        for name, values in cases:
            try:
                manifests = compare(args.manifestry, chart, name, values)
                if kubectl:
                    run(*kubectl, "create", "--dry-run=server", "--validate=strict", "-f", "-", stdin=manifests)
            except CheckError as error:
                failures += 1
                print(f"FAILED {values.stem if values else 'defaults'} as {name}\n{error}")
    accepted = ", and the API server accepts them" if kubectl else ""
    print(f"{len(cases) - failures} of {len(cases)} renders equal Helm's{accepted}")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (CheckError, OSError) as problem:
        sys.exit(str(problem))
