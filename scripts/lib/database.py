"""Databases that go away afterwards."""

import base64
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from scripts.lib.process import ROOT, output, scratch

DATABASES = ("SQLite", "Postgres")


def write_key(file: Path, key: bytes | None = None) -> Path:
    """For `--key-file`. The key is random unless one is given."""
    file.write_bytes(base64.b64encode(key or secrets.token_bytes(32)))
    return file


def postgres_tool(name: str) -> Path:
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    return installed[-1].with_name(name) if installed else Path(shutil.which(name) or name)


@dataclass
class Database:
    url: str
    folder: Path

    def pg_ctl(self, *arguments: str) -> None:
        as_owner = ["runuser", "-u", "postgres", "--"] if os.getuid() == 0 else []
        flags = ["-D", str(self.folder), "-l", str(self.folder / "log"), "-w"]
        output(*as_owner, postgres_tool("pg_ctl"), *flags, *arguments, cwd="/")

    def verify(self, binary: Path, *flags: str) -> str:
        """The checkpoint of a history that verifies."""
        return output(binary, "verify", "--database", self.url, *flags).split()[-1]


@contextmanager
def new_database(kind: str, within: Path | None = None) -> Iterator[Database]:
    with ExitStack() as stack:
        folder = (within or stack.enter_context(scratch())) / "data"
        folder.mkdir()
        if kind == "SQLite":
            yield Database(f"sqlite://{folder}/manifestry.db", folder)
        else:
            stack.callback(output, ROOT / "scripts/postgres", "stop", folder)
            yield Database(output(ROOT / "scripts/postgres", "start", folder).strip(), folder)
