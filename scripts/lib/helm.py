"""Asking Helm, or Manifestry in its place, what small templates print."""

import re
import shutil
import sys
from pathlib import Path

from scripts.lib.process import ENVIRONMENT, ROOT, run, scratch

CASES = ROOT / "tests/functions"
REFUSED = "! refused"
IN_UTC = ENVIRONMENT | {"TZ": "UTC"}


def write_chart(folder: Path, templates: list[str]) -> Path:
    shutil.copytree(CASES / "chart", folder)
    for number, template in enumerate(templates):
        (folder / "templates" / f"_{number}.tpl").write_text(template.replace("⏎", "\n"))
    return folder


def render(program: str, templates: list[str]) -> list[str]:
    """The answers of `program template`. One refusal ends a run, so the templates on each side of it run again."""
    if not templates:
        return []
    with scratch() as folder:
        chart = write_chart(folder / "cases", templates)
        ran = run(program, "template", chart, "--set", f"count={len(templates)}", env=IN_UTC)
    if ran.returncode == 0:
        return [line[1:] for line in ran.stdout.split("\n") if line.startswith("#= ")]
    if len(templates) == 1:
        return [REFUSED if ran.returncode == 1 else f"! crashed: {ran.stderr[:300]!r}"]
    blamed = re.search(r"templates/_(\d+)\.tpl", ran.stderr)
    at = int(blamed[1]) if blamed else len(templates) // 2
    return [
        answer for part in (templates[:at], [templates[at]], templates[at + 1 :]) for answer in render(program, part)
    ]


def ask_helm(helm: str, templates: list[str]) -> list[str]:
    """Helm is slow to start. `helm lint` tries many charts in one run, so it sorts out the refusals first."""
    if not templates:
        return []
    with scratch() as folder:
        charts = [write_chart(folder / str(number), [each]) for number, each in enumerate(templates)]
        reports = run(helm, "lint", *charts, env=IN_UTC).stdout.split("==> Linting ")[1:]
    failed = ["[ERROR] templates/:" in report for report in reports]
    answers = iter(render(helm, [each for each, fails in zip(templates, failed, strict=True) if not fails]))
    return [REFUSED if fails else next(answers) for fails in failed]


def find_helm(given: str) -> str:
    version = run(given, "version", "--short").stdout if shutil.which(given) else "none"
    if not version.startswith("v4.2.0"):
        sys.exit(f"this needs Helm 4.2.0, and found {version.strip()}; name one with --helm")
    return given


def without_tool_labels(value: object, drop_nulls: bool = False) -> object:
    """Drops the two labels that name the tool which rendered an object."""
    if isinstance(value, dict):
        return {
            key: without_tool_labels(item, drop_nulls)
            for key, item in value.items()
            if key not in ("helm.sh/chart", "app.kubernetes.io/managed-by") and not (drop_nulls and item is None)
        }
    return [without_tool_labels(item, drop_nulls) for item in value] if isinstance(value, list) else value
