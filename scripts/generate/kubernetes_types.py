#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Write the tables of built-in types from the OpenAPI v3 of a running API server of each release.

1.34 is written whole, and each other release as its differences from that. Use servers without CRDs or aggregated APIs:
everything that they serve counts as built in. Needs kubectl on PATH.
The tables go to crates/engine/src/schema/kubernetes/generated/, and types.rs beside it describes the format.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scripts.generate.tables import DEFAULT, KINDS, Sections, write_release
from scripts.lib.kubernetes import ApiServer, connect
from scripts.lib.process import arguments, require

Schema = dict[str, Any]

# Types with their own JSON decoding in Go, which OpenAPI describes only loosely.
SPECIAL = {
    "Quantity": "quantity",
    "IntOrString": "int-or-string",
    "Time": "time",
    "MicroTime": "time",
    "RawExtension": "any",
    "FieldsV1": "any",
    "JSON": "any",
    "JSONSchemaPropsOrArray": "?apiextensions.JSONSchemaProps",
    "JSONSchemaPropsOrBool": "?apiextensions.JSONSchemaProps",
    "JSONSchemaPropsOrStringArray": "?apiextensions.JSONSchemaProps",
}


@dataclass(frozen=True, order=True)
class Kind:
    api_version: str
    kind: str
    scope: str
    schema_name: str
    resource: str
    deprecated: bool


def short_name(schema_name: str) -> str:
    """`io.k8s.api.apps.v1.Deployment` is `apps.Deployment`: `core` and `v1` go without saying."""
    return ".".join(part for part in schema_name.split(".")[-3:] if part not in ("core", "v1"))


def referred(schema: Schema) -> str | None:
    reference: str | None = schema.get("allOf", [schema])[0].get("$ref")
    return reference and reference.rsplit("/", 1)[1]


class Table:
    def __init__(self, schemas: dict[str, Schema]) -> None:
        self.schemas = schemas
        self.sections: dict[str, list[str]] = {}

    def add(self, schema_name: str) -> str:
        name = short_name(schema_name)
        if name not in self.sections:
            self.sections[name] = []  # first, because a type may hold itself
            fields = sorted(self.schemas[schema_name].get("properties", {}).items())
            self.sections[name] = [" ".join([field, *self.describe(schema)]) for field, schema in fields]
        return name

    def type_of(self, schema: Schema) -> str:
        if target := referred(schema):
            return SPECIAL.get(target.rsplit(".", 1)[1]) or self.add(target)
        match schema["type"], schema.get("format"):
            case "array", _:
                return "[]" + self.type_of(schema["items"])
            case "object", _:
                return "{}" + self.type_of(schema["additionalProperties"])
            case "string", "byte":
                return "bytes"
            case "integer", width:
                return str(width)
            case plain, _:
                return str(plain)

    def describe(self, schema: Schema) -> Iterator[str]:
        yield self.type_of(schema)
        # Only a struct that Go holds by value has this default, so it is validated even when left out.
        if referred(schema) and schema.get("default") == {}:
            yield "implied"
        if keys := schema.get("x-kubernetes-list-map-keys"):
            yield "keys=" + ",".join(self.list_key(schema["items"], key) for key in keys)
        if allowed := schema.get("items", schema).get("enum"):
            yield "enum=" + "|".join(value for value in allowed if value)  # last, since values may hold spaces

    def list_key(self, item: Schema, key: str) -> str:
        default = self.schemas[referred(item) or ""]["properties"][key].get("default")
        return f"{key}:{default}" if default else key


def read_server(client: ApiServer) -> tuple[list[Kind], dict[str, Schema]]:
    groups = client.get("/apis")["groups"]
    kinds: list[Kind] = []
    schemas: dict[str, Schema] = {}
    for api_version in ["v1", *(version["groupVersion"] for group in groups for version in group["versions"])]:
        root = "api/v1" if api_version == "v1" else f"apis/{api_version}"
        found = client.get(f"/openapi/v3/{root}")["components"]["schemas"]
        schemas |= found
        names = {
            (f"{served['group']}/{served['version']}".lstrip("/"), served["kind"]): name
            for name, schema in found.items()
            for served in schema.get("x-kubernetes-group-version-kind", [])
        }
        for resource in client.get(f"/{root}")["resources"]:
            if "/" not in resource["name"]:
                scope = "namespaced" if resource["namespaced"] else "cluster"
                client.call("GET", f"/{root}/{resource['name']}?limit=1")
                deprecated = any("deprecated" in warning for warning in client.warnings)
                schema_name = names[api_version, resource["kind"]]
                kinds.append(Kind(api_version, resource["kind"], scope, schema_name, resource["name"], deprecated))
    return sorted(kinds), schemas


def read_release(kubeconfig: Path) -> tuple[int, Sections]:
    with connect(kubeconfig) as client:
        version = client.get("/version")
        kinds, schemas = read_server(client)
    table = Table(schemas)
    rows = [
        f"{kind.api_version} {kind.kind} {kind.scope} {table.add(kind.schema_name)} {kind.resource}"
        + " deprecated" * kind.deprecated
        for kind in kinds
    ]
    print(f"{len(kinds)} kinds and {len(table.sections)} types from Kubernetes {version['gitVersion']}")
    return int(version["minor"]), {KINDS: rows, **table.sections}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("kubeconfigs", nargs="+", type=Path)
    releases = dict(map(read_release, parser.parse_args().kubeconfigs))
    require(DEFAULT in releases, f"give a server of 1.{DEFAULT} too")
    for minor in sorted(releases, key=lambda minor: minor != DEFAULT):
        write_release(minor, releases[minor])


if __name__ == "__main__":
    main()
