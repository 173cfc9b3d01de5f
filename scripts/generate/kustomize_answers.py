#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Record kustomize's answer beside each kustomization in tests/kustomize/cases. `cargo test` replays them.

The case with a chart needs Helm on PATH too.
"""

from pathlib import Path

from scripts.lib.kustomize import TESTS, build, find_kustomize
from scripts.lib.process import arguments

NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[TESTS / "cases"], help="default: all")
    kustomize = find_kustomize()
    for root in parser.parse_args().folders:
        for folder in sorted({file.parent for name in NAMES for file in root.rglob(name)}):
            (folder / "kustomize.answer").write_bytes(build([kustomize, "build"], folder).encode())


if __name__ == "__main__":
    main()
