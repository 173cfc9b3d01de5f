"""The command line of a drill."""

import argparse

from scripts.lib.database import DATABASES
from scripts.lib.process import arguments


def command_line(description: str | None, **counts: int) -> argparse.Namespace:
    parser = arguments(description, "binary")
    parser.add_argument("--only", choices=DATABASES)
    for name, default in counts.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    options.databases = [options.only] if options.only else DATABASES
    return options
