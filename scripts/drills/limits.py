#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Input past each limit must be refused within a second, under a 1 GiB cap, by the command and by the server.

Times are processor time, which is the waiting time on an idle machine and does not depend on what else runs.
"""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from scripts.drills.options import command_line
from scripts.lib.database import new_database
from scripts.lib.process import memory_cap, require, run, scratch, seconds_of_children
from scripts.lib.server import ADMIN_TOKEN, Server, serve

MIB = 1 << 20
CAP = 1024 * MIB
WORKLOAD = "workload: {apiVersion: a.example/v1, kind: A}"
NODES, DOCUMENTS = "5,000,000 nodes", "100,000 documents"


def component(spec: str) -> str:
    """With an application, so that storing it renders it."""
    head = "{apiVersion: manifestry/v1, metadata: {name: c}, kind:"
    return (
        f"{head} Component, spec: {{{spec}}}}}\n---\n"
        f"{head} ApplicationConfiguration, spec: {{components: [{{componentName: c}}]}}}}\n"
    )


def doubling(first: str, times: int) -> str:
    levels = (f"a{level}: &a{level} [*a{level - 1}, *a{level - 1}]" for level in range(1, times + 1))
    return f"values: {{a0: &a0 {first}, {', '.join(levels)}}}"


def filled(piece: str, before: str = "", after: str = "") -> str:
    return before + piece * ((32 * MIB - len(before) - len(after)) // len(piece)) + after


def cases() -> Iterator[tuple[str, str, str]]:
    """A name, the input, and words of the expected refusal."""
    yield "32 MiB and one byte", "#" * (32 * MIB + 1), "32 MiB"
    yield "32 MiB of `[`", filled("["), "128 levels"
    yield "32 MiB of `[a,a,…]`", filled("a,", "[", "]"), NODES
    yield "32 MiB of `- a` lines", filled("- a\n"), NODES
    yield "32 MiB of tiny maps", filled("{a: b},", "[", "]"), NODES
    yield "32 MiB of empty maps", filled("{},", "[", "]"), NODES
    yield "32 MiB of tiny block maps", filled("- a:\n"), NODES
    yield "32 MiB of anchors", filled("&a a,", "[", "]"), NODES
    yield "32 MiB of aliases", filled("*a,", "[&a a,", "]"), NODES
    yield "32 MiB of small lists", filled(f"[{'a,' * 200}]\n---\n"), NODES
    yield "32 MiB of tiny documents", filled("a\n---\n"), DOCUMENTS
    yield "32 MiB of JSON documents", filled("{}"), DOCUMENTS
    yield "a list of a million documents", f"[{'{},' * 1_000_000}]", DOCUMENTS
    yield "an alias bomb", component(f"{WORKLOAD}, {doubling('x', 60)}"), NODES
    yield "an alias bomb of long strings", component(f"{WORKLOAD}, {doubling('x' * 100_000, 20)}"), "64 MiB"
    path = ".".join(["k"] * 129)
    yield "a path of 129 steps", component(f"{WORKLOAD}, parameters: [{{name: a, fieldPaths: [{path}]}}]"), "128"
    copies = f"parameters: [{{name: a17, fieldPaths: [{', '.join(f'spec.p{n}' for n in range(100))}]}}]"
    yield "copies made by paths", component(f"{WORKLOAD}, {doubling('x', 17)}, {copies}"), "steps"
    copies = f"parameters: [{{name: a, fieldPaths: [{', '.join(f'spec.p{n}' for n in range(100))}]}}]"
    yield "100 MiB of output", component(f"{WORKLOAD}, values: {{a: {'x' * MIB}}}, {copies}"), "64 MiB"
    forks = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)}
    shared = {"$defs": {"a": {"required": [f"k{n}" for n in range(3000)]}}}
    schemas = {
        "3,000 branches of one large schema": ({**shared, "anyOf": [{"$ref": "#/$defs/a"}] * 3000}, "5,000,000"),
        "9,000,000 errors of a schema": ({**shared, "allOf": [{"$ref": "#/$defs/a"}] * 3000}, "500,000"),
        "a schema that doubles its references": ({"$ref": "#/$defs/d0", "$defs": {**forks, "d40": False}}, "steps"),
        "100,001 subschemas": ({"properties": {f"p{n}": {} for n in range(100_001)}}, "100,000"),
        "1,001 patterns": ({"properties": {f"p{n}": {"pattern": f"^a{n}$"} for n in range(1001)}}, "1,000"),
    }
    for name, (schema, words) in schemas.items():
        yield name, component(f"{WORKLOAD}, schema: {json.dumps(schema)}"), words
    yield "a key of 32 MiB", filled("k", "a: b\n", ": v"), "not valid YAML"
    yield "100,000 errors", component(", ".join(f"f{n}: 1" for n in range(100_000))), "first 1000"
    loops = '"${{ values.l.map(a, values.l.map(b, values.l.map(c, c))) }}"'
    looping = f"{{apiVersion: a.example/v1, kind: A, metadata: {{name: a}}, spec: {loops}}}"
    yield "nested loops in an expression", component(f"resources: [{looping}], values: {{l: {[1] * 1000}}}"), "limit"


def refusal(*command: str | Path) -> tuple[float, str]:
    """The processor time of a command under the cap, and its error."""
    before = seconds_of_children()
    ran = run(*command, preexec_fn=memory_cap(CAP))
    return seconds_of_children() - before, ran.stderr if ran.returncode == 1 else f"exit {ran.returncode}"


def seconds_of(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def by_request(server: Server, file: Path) -> tuple[float, str]:
    # curl, unlike Python's client, reads an answer that comes before the whole body is sent.
    command = ["curl", "-s", "--noproxy", "*", "-H", f"Authorization: Bearer {ADMIN_TOKEN}", "-w", "\n%{http_code}"]
    before = seconds_of(server)
    ran = run(*command, "--data-binary", f"@{file}", f"{server.url}/v1/apply")
    body, _, status = ran.stdout.rpartition("\n")
    return seconds_of(server) - before, body if status in ("400", "413", "422") else f"status {status}"


def main() -> None:
    options = command_line(__doc__)
    failures: list[str] = []
    print(f"| input | `render` | {' | '.join(f'`apply` on {kind}' for kind in options.databases)} |")
    with scratch() as folder, ExitStack() as stack:
        databases = [stack.enter_context(new_database(kind)) for kind in options.databases]
        for name, text, words in cases():
            file = folder / "input.yaml"
            file.write_text(text)
            results = [refusal(options.binary, "render", "--diagnostics", "json", file)]
            for database in databases:
                with serve(options.binary, database, CAP) as server:
                    results.append(by_request(server, file))
            print(f"| {name} | {' | '.join(f'{seconds:.2f} s' for seconds, _ in results)} |", flush=True)
            failures += [f"{name}: {said[:300]}" for _, said in results if words not in said]
            failures += [f"{name}: {seconds:.2f} s" for seconds, _ in results if seconds > 1]
    require(not failures, "\n".join(failures))


if __name__ == "__main__":
    main()
