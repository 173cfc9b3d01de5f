"""Reading the command line, running other programs, and failing with a message."""

import argparse
import os
import resource
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
# Other programs get none of the user's own server, proxy or cluster.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith("MANIFESTRY_") and not name.lower().endswith("_proxy")
} | {"KUBECONFIG": os.devnull}


class Failure(SystemExit):
    """Ends the script with its message and exit code 1."""


def require(condition: object, failure: object) -> None:
    if not condition:
        raise Failure(f"FAILED: {failure}")


def arguments(description: str | None, *paths: str) -> argparse.ArgumentParser:
    """A parser with these positional paths. They become absolute, since some scripts change their folder."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in paths:
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    return parser


def memory_cap(limit: int | None) -> Callable[[], None] | None:
    """For `preexec_fn`, as `ulimit -d`. `ulimit -v` would also count the 64 MiB that glibc reserves for each thread."""
    return (lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))) if limit else None


def run(
    *command: str | Path, stdin: str | bytes = b"", env: Mapping[str, str] = ENVIRONMENT, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Captures the output with its line endings as they are. `options` are those of `subprocess.run`."""
    given = stdin.encode() if isinstance(stdin, str) else stdin
    try:
        ran = subprocess.run(command, input=given, capture_output=True, env=env, **options)
    except FileNotFoundError as error:
        raise Failure(f"FAILED: {error.filename} was not found") from error
    stdout, stderr = (text.decode(errors="replace") for text in (ran.stdout, ran.stderr))
    return subprocess.CompletedProcess(command, ran.returncode, stdout, stderr)


def output(*command: str | Path, **options: Any) -> str:
    """The standard output of a command that must succeed. `options` are those of `run`."""
    ran = run(*command, **options)
    require(ran.returncode == 0, f"{shlex.join(map(str, command))}: {ran.stdout[-2000:]}{ran.stderr[-2000:]}")
    return ran.stdout


@contextmanager
def background(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Ends the process afterwards, and waits for it. `options` are those of `subprocess.Popen`."""
    with subprocess.Popen(command, text=True, **{"env": ENVIRONMENT, **options}) as process:
        try:
            yield process
        finally:
            process.terminate()


def seconds_of_children() -> float:
    """The processor time of all commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        require(time.monotonic() < deadline, f"{what} did not happen")
        time.sleep(0.02)


@contextmanager
def scratch(within: str | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="manifestry-", dir=within) as folder:
        os.chmod(folder, 0o755)  # Postgres may run as another user.
        yield Path(folder)
