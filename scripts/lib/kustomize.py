"""Asking kustomize, or Manifestry in its place, what a folder builds."""

import shlex
import shutil
import sys
from pathlib import Path

from scripts.lib.process import ROOT, run

TESTS = ROOT / "tests/kustomize"
REFUSED = "! refused\n"


def find_kustomize() -> str:
    version = run("kustomize", "version").stdout.strip() if shutil.which("kustomize") else "none"
    if version != "v5.8.1":
        sys.exit(f"this needs kustomize 5.8.1 on PATH, and found {version}")
    return "kustomize"


def build(command: list[str | Path], folder: Path) -> str:
    """With the flags in the folder's `kustomize.flags`, if it has that."""
    file = folder / "kustomize.flags"
    flags = (
        shlex.split(file.read_text(), comments=True) if file.exists() else ["--load-restrictor=LoadRestrictionsNone"]
    )
    ran = run(*command, folder, *flags)
    return REFUSED if ran.returncode else ran.stdout
