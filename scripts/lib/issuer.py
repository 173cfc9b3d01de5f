"""An issuer of ID tokens on loopback, whose key OpenSSL holds."""

import base64
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from scripts.lib.network import in_thread
from scripts.lib.process import output, scratch


def encoded(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).decode().rstrip("=")


@contextmanager
def issuer(permission: str) -> Iterator[tuple[Path, str]]:
    """Gives a file for `serve --identity`, and an ID token that has `permission` everywhere under it."""
    with scratch() as folder:
        key, public = folder / "key", folder / "public"
        output("openssl", "genrsa", "-out", key, "2048")
        modulus = bytes.fromhex(output("openssl", "rsa", "-in", key, "-noout", "-modulus").split("=")[1])
        public.mkdir()
        (public / "keys").write_text(json.dumps({"keys": [{"kty": "RSA", "n": encoded(modulus), "e": "AQAB"}]}))
        handler = partial(SimpleHTTPRequestHandler, directory=public)
        with in_thread(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as port:
            url = f"http://127.0.0.1:{port}"
            rule = {"when": 'claims.sub == "job"', "grants": [{"namespaces": ["*"], "permissions": [permission]}]}
            trusted = {"name": "ci", "url": url, "keysUrl": f"{url}/keys", "audience": "manifestry", "rules": [rule]}
            (folder / "identity.yaml").write_text(json.dumps({"issuers": [trusted]}))
            # About as long as GitHub's.
            claims = {"iss": url, "aud": "manifestry", "sub": "job", "exp": int(time.time()) + 3600, "more": "a" * 800}
            message = ".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "RS256"}, claims))
            signature = output("openssl", "dgst", "-sha256", "-hex", "-sign", key, stdin=message).split()[-1]
            yield folder / "identity.yaml", f"{message}.{encoded(bytes.fromhex(signature))}"
