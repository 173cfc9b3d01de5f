"""Headless Chromium, through WebDriver."""

import json
import os
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from scripts.lib.network import free_port, listening
from scripts.lib.process import wait_until

FLAGS = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# Nothing that a page names elsewhere is looked up.
FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1", *["--no-sandbox"] * (os.geteuid() == 0)]


def call(method: str, url: str, body: Any = None) -> Any:
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return json.load(answer)["value"]


@dataclass
class Browser:
    session: str

    def open(self, url: str) -> None:
        call("POST", f"{self.session}/url", {"url": url})

    def element(self, xpath: str) -> str:
        (found,) = call("POST", f"{self.session}/element", {"using": "xpath", "value": xpath}).values()
        return f"{self.session}/element/{found}"

    def click(self, text: str) -> None:
        call("POST", self.element(f"//*[self::a or self::button][contains(., '{text}')]") + "/click", {})

    def type(self, field: str, text: str) -> None:
        call("POST", self.element(f"//input[@name='{field}']") + "/value", {"text": text})

    def wait_for(self, text: str) -> None:
        wait_until(lambda: text in call("GET", f"{self.session}/source"), f"a page with {text!r}")


@contextmanager
def new_browser() -> Iterator[Browser]:
    port = free_port()
    with listening(port, "chromedriver", f"--port={port}", stdout=subprocess.DEVNULL):
        wanted = {"alwaysMatch": {"goog:chromeOptions": {"args": FLAGS}, "timeouts": {"implicit": 30_000}}}
        sessions = f"http://127.0.0.1:{port}/session"
        session = f"{sessions}/{call('POST', sessions, {'capabilities': wanted})['sessionId']}"
        try:
            yield Browser(session)
        finally:
            call("DELETE", session)
