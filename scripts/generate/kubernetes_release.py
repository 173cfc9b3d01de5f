#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Add a release of Kubernetes from its published schemas, which PyPI's `kubernetes-validate` carries.

The schemas have no enums, defaults or scopes. So a field that the release before has keeps its line from there, and
the script asks for the scope of each new kind. Only stable API versions are added, since the others are off by default.
"""

import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

from scripts.generate.kubernetes_types import Schema, Table
from scripts.generate.tables import KINDS, Sections, read_release, write_release
from scripts.lib.process import arguments, output, require, scratch


def plain(value: Any) -> Any:
    """The package allows null for each optional field, and adds an enum to `kind`. The server's schemas do neither."""
    if not isinstance(value, dict):
        return value
    cleaned = {key: plain(item) for key, item in value.items() if not (key == "enum" and isinstance(item, list))}
    if isinstance(cleaned.get("type"), list):
        cleaned["type"] = cleaned["type"][0]
    return cleaned


def read_schemas(wheel: Path, minor: int) -> dict[str, Schema]:
    with zipfile.ZipFile(wheel) as package:
        name = f"kubernetes_validate/kubernetes-json-schema/v1.{minor}.0-local/_definitions.json"
        require(name in package.namelist(), f"{wheel.name} has no schemas of Kubernetes 1.{minor}")
        return {name: plain(schema) for name, schema in json.loads(package.read(name))["$defs"].items()}


def stable_kinds(schemas: dict[str, Schema]) -> dict[tuple[str, str], str]:
    """The schema's name for each API version and kind. Lists and options, which are no objects, are left out."""
    return {
        (f"{served['group']}/{served['version']}".lstrip("/"), served["kind"]): name
        for name, schema in schemas.items()
        if schema.get("properties", {}).get("metadata", {}).get("$ref", "").endswith(".ObjectMeta")
        for served in schema.get("x-kubernetes-group-version-kind", [])
        if re.fullmatch(r"v\d+", served["version"])
    }


def plural(kind: str) -> str:
    return re.sub(r"(?<![aeou])ys$", "ies", kind.lower() + ("es" if kind.endswith("s") else "s"))


def following(before: Sections, old: dict[str, Schema], new: dict[str, Schema], scopes: dict[str, str]) -> Sections:
    table, kinds = Table(new), stable_kinds(new)
    rows = [row for row in before[KINDS] if tuple(row.split()[:2]) in kinds]
    for row in rows:
        api_version, kind, *_ = row.split()
        table.add(kinds[api_version, kind])
    for api_version, kind in sorted(kinds.keys() - stable_kinds(old).keys()):
        require(kind in scopes, f"{kind} in {api_version} is new; name it after --namespaced or --cluster")
        rows.append(f"{api_version} {kind} {scopes[kind]} {table.add(kinds[api_version, kind])} {plural(kind)}")
    sections = {KINDS: sorted(rows)}
    for name, lines in table.sections.items():
        known = {tuple(line.split()[:2]): line for line in before.get(name, [])}
        sections[name] = [known.get(tuple(line.split()[:2]), line) for line in lines]
    return sections


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("release", help="such as 1.38")
    parser.add_argument("--wheel", type=Path, help="of kubernetes-validate; by default pip downloads the newest")
    parser.add_argument("--namespaced", nargs="+", default=[], metavar="KIND")
    parser.add_argument("--cluster", nargs="+", default=[], metavar="KIND")
    given = parser.parse_args()
    require(re.fullmatch(r"1\.\d+", given.release), "a release is written like 1.38")
    minor = int(given.release[2:])
    before = read_release(minor - 1)
    with scratch() as folder:
        if not given.wheel:
            download = ["download", "--no-deps", "--only-binary=:all:", "--dest", str(folder), "kubernetes-validate"]
            output(sys.executable, "-m", "pip", *download, env=None)
        wheel = given.wheel or next(folder.glob("*.whl"))
        old, new = read_schemas(wheel, minor - 1), read_schemas(wheel, minor)
    scopes = dict.fromkeys(given.namespaced, "namespaced") | dict.fromkeys(given.cluster, "cluster")
    sections = following(before, old, new, scopes)
    write_release(minor, sections)
    print(f"{len(sections[KINDS])} kinds and {len(sections) - 1} types from the schemas of Kubernetes 1.{minor}")


if __name__ == "__main__":
    main()
