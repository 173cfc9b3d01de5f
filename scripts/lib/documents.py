"""Documents and charts to send to Manifestry."""

import io
import json
import tarfile

from scripts.lib.process import ROOT

DEMO = ROOT / "crates/server/src/http/openapi/examples/demo.yaml"


def stream(*documents: str) -> str:
    return "\n---\n".join(documents)


def document(kind: str, name: str, spec: object, version: str = "manifestry/v1") -> str:
    return json.dumps({"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec})


def crd(kind: str, spec: object) -> str:
    """Defines `kind` in example.com/v1, with this schema for its `spec`."""
    schema = {"type": "object", "properties": {"spec": spec}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    definition = {"group": "example.com", "scope": "Namespaced", "names": names, "versions": [version]}
    return document("CustomResourceDefinition", f"{names['plural']}.example.com", definition, "apiextensions.k8s.io/v1")


def parameter_set(name: str, **values: object) -> str:
    return document("ParameterSet", name, {"values": values})


def application(name: str, *sets: str, of: str = "settings", **instance: object) -> str:
    """One instance of the component `of`, which takes its values from `sets` and has the other fields given."""
    sources = {"valuesFrom": [{"parameterSet": source} for source in sets]} if sets else {}
    return document("ApplicationConfiguration", name, {"components": [{"componentName": of, **sources, **instance}]})


def packed(files: dict[str, bytes]) -> bytes:
    """A chart's archive."""
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz", compresslevel=1) as tar:
        for name, content in files.items():
            header = tarfile.TarInfo(f"chart/{name}")
            header.size = len(content)
            tar.addfile(header, io.BytesIO(content))
    return archive.getvalue()


# Renders all of its values as a ConfigMap.
SETTINGS = document(
    "Component",
    "settings",
    {
        "schema": {"type": "object", "additionalProperties": {"type": "string"}},
        "resources": [
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "${{ app.name }}"}, "data": "${{ values }}"}
        ],
    },
)
