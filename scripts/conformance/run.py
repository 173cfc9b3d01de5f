#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Runs public conformance suites through a server's /v1/preview, and counts the results.

Exits 1 on a wrong result, and on a refusal that is not of a listed kind. docs/conformance.md has the method.
"""

from collections import Counter, defaultdict
from pathlib import Path
from typing import get_args

from scripts.conformance import cel, json_schema, yaml_suite
from scripts.conformance.results import Result, Verdict
from scripts.lib.database import new_database
from scripts.lib.process import arguments, require
from scripts.lib.server import serve

RUNNERS = {"cel": cel.run, "json_schema": json_schema.run, "yaml": yaml_suite.run}


def summarize(results: list[Result], verbose: bool) -> None:
    suites = defaultdict(list)
    for result in results:
        suites[result.suite].append(result)
        if result.verdict == "wrong" or (verbose and result.verdict != "right"):
            print(f"{result.verdict}: {result.suite}: {result.case}: {result.why}")
    for suite, own in suites.items():
        counts = Counter(result.verdict for result in own)
        print(f"{suite}: " + ", ".join(f"{counts[verdict]} {verdict}" for verdict in get_args(Verdict)))
        reasons = Counter((it.verdict, it.why) for it in own if it.verdict not in ("right", "wrong"))
        for (verdict, why), count in sorted(reasons.items()):
            print(f"  {count:5} {verdict}: {why}")


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("--cel", type=Path, metavar="FOLDER", help="a checkout of google/cel-spec")
    parser.add_argument("--json-schema", type=Path, metavar="FOLDER", help="of json-schema-org/JSON-Schema-Test-Suite")
    parser.add_argument("--yaml", type=Path, metavar="FOLDER", help="of the branch `data` of yaml/yaml-test-suite")
    parser.add_argument("--verbose", action="store_true", help="name every case that is not right")
    options = parser.parse_args()
    folders = {name: folder for name in RUNNERS if (folder := getattr(options, name))}
    require(folders, "name at least one suite")
    wrong = 0
    with new_database("SQLite") as database, serve(options.binary, database) as server:
        for name, folder in folders.items():
            results = list(RUNNERS[name](server, folder))
            require(results, f"{folder} has no cases")
            summarize(results, options.verbose)
            wrong += sum(result.verdict == "wrong" for result in results)
    require(not wrong, f"{wrong} results are wrong")


if __name__ == "__main__":
    main()
