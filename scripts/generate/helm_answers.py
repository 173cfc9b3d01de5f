#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Record Helm's answers in tests/functions/*.txt and tests/charts/*.answers, which `cargo test` replays with no Helm.

tests/charts/README.md describes the second. In the first, a template is one line, with ⏎ for a line break, and
finds tests/functions/chart/data.yaml at `.`. Below it comes `= "its text"`, or `! refused`. To add a case, write only
its template and run this. Templates of one file share their `define`s, so give those names of their own.
"""

import time
from pathlib import Path

from scripts.lib.helm import CASES, IN_UTC, REFUSED, ask_helm, find_helm
from scripts.lib.process import ROOT, arguments, run

CHARTS = ROOT / "tests/charts"


def is_template(line: str) -> bool:
    return bool(line) and not line.startswith(("#", "= ", "! "))


def record(helm: str, file: Path) -> None:
    lines = [line for line in file.read_text().split("\n") if not line.startswith(("= ", "! "))]
    answers = iter(ask_helm(helm, [line for line in lines if is_template(line)]))
    file.write_text("\n".join(f"{line}\n{next(answers)}" if is_template(line) else line for line in lines))


def chart_answer(helm: str, chart: str, flags: str) -> list[str]:
    def lines() -> list[str] | None:
        ran = run(helm, "template", "shop", chart, *flags.split(), cwd=CHARTS, env=IN_UTC)
        return None if ran.returncode else ran.stdout.split("\n")

    if (first := lines()) is None:
        return [REFUSED]
    # A second apart, so that the clock shows.
    time.sleep(any(b"now" in file.read_bytes() for file in (CHARTS / chart).rglob("*.yaml")))
    pairs = zip(first, lines() or [], strict=True)
    return [f"| {one}" if one == other else f"~ {one.partition(':')[0]}:" for one, other in pairs]


def record_chart(helm: str, file: Path) -> None:
    chart = file.stem
    written = file.read_text().split("\n") if file.exists() else []
    cases = ["", *(f"-f {values.relative_to(CHARTS)}" for values in sorted((CHARTS / chart).glob("ci/*.yaml")))]
    cases += [line[2:] for line in written if line.startswith("$ ")]
    lines = [line for flags in dict.fromkeys(cases) for line in [f"$ {flags}", *chart_answer(helm, chart, flags)]]
    file.write_bytes("".join(f"{line}\n" for line in lines).encode())


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: all")
    parser.add_argument("--helm", default="helm")
    args = parser.parse_args()
    helm = find_helm(args.helm)
    charts = [file.parent.with_suffix(".answers") for file in CHARTS.glob("*/Chart.yaml")]
    for file in args.files or sorted([*CASES.glob("*.txt"), *charts]):
        (record_chart if file.suffix == ".answers" else record)(helm, file)


if __name__ == "__main__":
    main()
