#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Runs schemathesis, which must be on the PATH, against a server of its own: no 500, and no answer off the spec."""

import subprocess

from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.documents import DEMO
from scripts.lib.process import ROOT, require
from scripts.lib.server import ADMIN_TOKEN, serve

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


def main() -> None:
    options = command_line(__doc__, examples=50, seed=1)
    for kind in options.databases:
        with new_database(kind) as database, serve(options.binary, database) as server:
            server.store(DEMO.read_text())
            policy = (ROOT / "examples/policies/allowed-registries.yaml").read_text()
            server.store(policy.replace("[Deny]", "[Warn]"))
            command = ["schemathesis", "run", f"{server.url}/openapi.json", "--checks", ",".join(CHECKS)]
            command += ["--header", f"Authorization: Bearer {ADMIN_TOKEN}", "--phases", "examples,coverage,fuzzing"]
            command += ["--max-examples", str(options.examples), "--seed", str(options.seed), "--continue-on-failure"]
            # A webhook would make the server call whatever URL was generated for it.
            command += ["--exclude-name", "POST /v1/webhooks", "--suppress-health-check", "all"]
            ran = subprocess.run(command, cwd=database.folder.parent)
            require(ran.returncode == 0, f"schemathesis on {kind}")
            database.verify(options.binary, "--replay")


if __name__ == "__main__":
    main()
