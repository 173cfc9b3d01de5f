#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Write the table of the lists that kustomize merges by key, from the schemas in a checkout of kustomize.

The schema of Kubernetes is there only as a protocol buffer. The table keeps just the fields that lead to a merged
list; crates/engine/src/kustomize/patch/merge/schema.rs describes its format.
"""

import json
from collections import defaultdict
from typing import Any

import yaml

from scripts.lib.process import ROOT, arguments

TABLE = ROOT / "crates/engine/src/kustomize/patch/merge/keys.txt"
Schema = dict[str, Any]

# Field numbers of OpenAPIv2.proto.
DEFINITIONS, REFERENCE, ITEMS, PROPERTIES, EXTENSIONS = 9, 1, 23, 25, 31


def fields(message: bytes) -> defaultdict[int, list[bytes]]:
    """The strings and messages in a message, by their number."""
    found: defaultdict[int, list[bytes]] = defaultdict(list)
    at = 0

    def number() -> int:
        nonlocal at
        value, shift = 0, 0
        while True:
            byte, at = message[at], at + 1
            value, shift = value | (byte & 127) << shift, shift + 7
            if byte < 128:
                return value

    while at < len(message):
        field, form = divmod(number(), 8)
        size = {1: 8, 5: 4}.get(form) or number()
        if form == 2:
            found[field].append(message[at : at + size])
        at += size if form else 0
    return found


def named(pairs: list[bytes]) -> dict[str, bytes]:
    return {pair[1][0].decode(): pair[2][0] for pair in map(fields, pairs)}


def decode(message: bytes) -> Schema:
    parts = fields(message)
    schema = {name: yaml.safe_load(fields(value)[2][0]) for name, value in named(parts[EXTENSIONS]).items()}
    if parts[REFERENCE]:
        schema["$ref"] = parts[REFERENCE][0].decode()
    if parts[ITEMS]:
        schema["items"] = decode(fields(parts[ITEMS][0])[1][0])
    return schema | {"properties": schemas(b"".join(parts[PROPERTIES]))}


def schemas(message: bytes) -> dict[str, Schema]:
    return {name: decode(value) for name, value in named(fields(message)[1]).items()}


def type_of(field: Schema) -> str:
    return str(field.get("items", field).get("$ref", "")).removeprefix("#/definitions/")


def keys_of(field: Schema) -> list[str] | None:
    if "items" not in field or "merge" not in field.get("x-kubernetes-patch-strategy", "").split(","):
        return None
    return list(field.get("x-kubernetes-list-map-keys") or field.get("x-kubernetes-patch-merge-key", "").split())


def table(definitions: dict[str, Schema]) -> str:
    """Types that merge alike share one line, and a type comes after those that it uses."""
    lines: dict[str, int] = {}
    numbers: dict[str, int | None] = {}

    def number(name: str) -> int | None:
        if name in definitions and name not in numbers:
            # Only a CRD's schema holds itself, and nothing in it merges.
            numbers[name] = None
            properties = sorted(definitions[name].get("properties", {}).items())
            if line := " ".join(word for key, field in properties if (word := describe(key, field))):
                numbers[name] = lines.setdefault(line, len(lines))
        return numbers.get(name)

    def describe(name: str, field: Schema) -> str | None:
        inner, keys = number(type_of(field)), keys_of(field)
        # A list that is replaced whole is never looked into.
        if keys is None and (inner is None or "items" in field):
            return None
        return name + ("" if keys is None else f"[{','.join(keys)}]") + ("" if inner is None else f"={inner}")

    kinds = sorted(
        f"{kind['group']}/{kind['version']} {kind['kind']} {number(name)}".removeprefix("/")
        for name, schema in sorted(definitions.items())
        for kind in schema.get("x-kubernetes-group-version-kind", [])
        if number(name) is not None
    )
    return "\n".join([*lines, "", *kinds, ""])


def main() -> None:
    folder = arguments(__doc__, "kustomize").parse_args().kustomize / "kyaml/openapi"
    kubernetes = schemas(fields((folder / "kubernetesapi/v1_21_2/swagger.pb").read_bytes())[DEFINITIONS][0])
    own = json.loads((folder / "kustomizationapi/swagger.json").read_text())["definitions"]
    TABLE.write_text(table(kubernetes | own))


if __name__ == "__main__":
    main()
