"""Running the commands of the manual as they are written."""

import os
import re
from pathlib import Path

from scripts.lib.process import ENVIRONMENT, ROOT
from scripts.lib.server import Server

BASH = ("bash", "-eo", "pipefail", "-c")


def shell_blocks(page: str) -> list[str]:
    return re.findall(r"^```sh\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def shell_environment(server: Server, kubeconfig: Path) -> dict[str, str]:
    """Where `manifestry` is the server's binary and talks to it, and `kubectl` and `helm` talk to that cluster."""
    return ENVIRONMENT | {
        "PATH": f"{server.binary.parent}{os.pathsep}{ENVIRONMENT['PATH']}",
        "MANIFESTRY_SERVER": server.url,
        "MANIFESTRY_TOKEN": server.admin_token,
        "KUBECONFIG": str(kubeconfig),
    }
