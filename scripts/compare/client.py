#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Generates a Python client from a server's OpenAPI document, and stores, reads and diffs an application with it.

Needs openapi-python-client, which is in requirements.txt.
"""

import importlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from scripts.lib.database import new_database
from scripts.lib.documents import SETTINGS, application, parameter_set
from scripts.lib.process import arguments, require, run, scratch
from scripts.lib.server import ADMIN_TOKEN, serve

PACKAGE = "manifestry_client"


def generate(spec: bytes, folder: Path) -> None:
    (folder / "openapi.json").write_bytes(spec)
    (folder / "config.json").write_text(json.dumps({"post_hooks": []}))
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--path", "openapi.json", "--meta", "none"]
    command += ["--config", "config.json", "--output-path", PACKAGE]
    ran = run(*command, cwd=folder)
    said = ran.stdout + ran.stderr
    # It cannot send YAML, and says so of each body. Any other warning means that a part of the API is missing.
    is_whole = said.count("WARNING") == said.count("Unsupported content type application/yaml")
    require(ran.returncode == 0 and is_whole and "Unable to process" not in said, said)
    sys.path.insert(0, str(folder))


def load(module: str) -> Any:
    return importlib.import_module(f"{PACKAGE}.{module}")


def count_operations(spec: Any, folder: Path) -> int:
    generated = {file.stem for file in (folder / PACKAGE / "api").glob("*/*.py")}
    described = {operation["operationId"] for methods in spec["paths"].values() for operation in methods.values()}
    require(described <= generated, f"the client lacks {sorted(described - generated)}")
    return len(described)


def use(url: str) -> None:
    models = load("models")
    client = load("client").AuthenticatedClient(
        url, ADMIN_TOKEN, headers={"Accept": "application/json"}, raise_on_unexpected_status=True
    )

    def call(operation: str, *path: str, **fields: object) -> Any:
        return load(f"api.{operation}").sync(*path, client=client, **fields)

    def version(text: str) -> Any:
        return models.ParameterSet.from_dict(json.loads(parameter_set("prod", version=text)))

    component = models.Component.from_dict(json.loads(SETTINGS))
    shop = models.ApplicationConfiguration.from_dict(json.loads(application("shop", "prod")))
    refusal = call("applications.application_put_document", "team", "shop", body=shop)
    require(isinstance(refusal, models.Problem) and refusal.status == 422, f"without its component: {refusal}")
    call("components.component_put_document", "team", "settings", body=component)
    call("writing.apply", namespace="team", body=version("1.10"))
    stored = call("applications.application_put_document", "team", "shop", body=shop, message="first")
    require([render.number for render in stored.renders] == [1], f"storing: {stored}")

    read = call("applications.application_get_document", "team", "shop")
    require(read == shop, f"reading the document: {read}")
    manifests = call("manifests.get_manifests", "team", "shop")
    require([item["data"] for item in manifests.items] == [{"version": "1.10"}], f"reading manifests: {manifests}")
    record = call("records.application_get_record", "team", "shop", "latest")
    require((record.number, record.message) == (1, "first"), f"reading the record: {record}")

    planned = call("writing.apply", namespace="team", body=version("1.20"), dry_run=True).renders[0].diff
    call("writing.apply", namespace="team", body=version("1.20"))
    for diff in (planned, call("records.application_diff_record", "team", "shop", "2")):
        changes = [(field.path, field.from_, field.to) for changed in diff.objects for field in changed.fields]
        require(changes == [("data.version", "1.10", "1.20")], f"the diff: {diff}")


def main() -> None:
    binary = arguments(__doc__, "binary").parse_args().binary
    os.environ["no_proxy"] = "127.0.0.1"
    with scratch() as folder, new_database("SQLite") as database, serve(binary, database) as server:
        spec = server.send("GET", "/openapi.json")
        generate(spec.body, folder)
        operations = count_operations(spec.json(), folder)
        use(server.url)
    print(f"the client has all {operations} operations, and stored, read and diffed an application")


if __name__ == "__main__":
    main()
