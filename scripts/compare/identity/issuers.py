#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Use real issuers: a cluster's service-account tokens, and npm's `oidc-provider`, by browser and by `login`.

Use a throwaway API server on loopback, since two service accounts are made in it and removed. CA is the authority of
its certificate. Needs kubectl, Node.js with npm, Chromium and chromedriver.
"""

import json
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from scripts.compare.identity.browser import Browser, new_browser
from scripts.lib.database import new_database
from scripts.lib.documents import SETTINGS, application
from scripts.lib.network import free_port, listening
from scripts.lib.process import ENVIRONMENT, arguments, background, output, require, run, scratch
from scripts.lib.server import TEAM, Server, serve

PROVIDER = "oidc-provider@9"
MANIFESTS = f"{TEAM}/applications/shop/manifests"


def rule(when: str, permission: str) -> dict[str, Any]:
    return {"when": when, "grants": [{"namespaces": ["default"], "permissions": [permission]}]}


def check_cluster(server: Server, kubectl: list[str]) -> None:
    def token(account: str, audience: str) -> str:
        return output(*kubectl, "create", "token", account, "--audience", audience).strip()

    for account, audience, path, status in [
        ("puller", "manifestry", MANIFESTS, 200),
        ("puller", "manifestry", "/v2/default/shop/manifests/latest", 200),
        ("puller", "manifestry", "/v1/tokens", 403),
        ("puller", "another", MANIFESTS, 401),
        ("stranger", "manifestry", MANIFESTS, 403),
    ]:
        answer = server.send("GET", path, token=token(account, audience))
        require(answer.status == status, f"{account} for {audience} got {answer.status}: {answer.body!r}")
        print(f"the service account {account}, with a token for {audience}: {status} from {path}")


def sign_in(browser: Browser, name: str) -> None:
    browser.type("login", name)
    browser.type("password", "any")
    browser.click("Sign-in")
    browser.click("Continue")


def check_pages(server: Server) -> None:
    for name, shown in ("ada", "corp:ada@example.com"), ("unverified", "email_verified"):
        with new_browser() as browser:
            browser.open(f"{server.url}/applications/default/shop")
            browser.click("Sign in with corp")
            sign_in(browser, name)
            browser.wait_for(shown)
            if name == "ada":
                browser.click("Sign out")
                browser.wait_for("Sign in with corp")
            browser.open(server.url)
            browser.wait_for("Sign in with corp")
        print(f"{name} in Chromium: the page says {shown}")


def check_login(server: Server, home: Path) -> None:
    env = {**ENVIRONMENT, "HOME": str(home), "XDG_CONFIG_HOME": str(home), "MANIFESTRY_SERVER": server.url}
    with background(server.binary, "login", "--no-browser", env=env, stdout=subprocess.PIPE) as login:
        with new_browser() as browser:
            browser.open(login.stdout.readline().split()[-1] if login.stdout else "")
            sign_in(browser, "ben")
            said = login.communicate(timeout=60)[0]
        require("Signed in as corp:ben@example.com" in said, said)
    # The first ID token has expired by then.
    time.sleep(9)
    output(server.binary, "apply", "-", stdin=application("blog"), env=env)
    event = server.get("/v1/events?order=desc&limit=1")["items"][0]
    require((event["actor"], event["attested"]["subject"]) == ("corp:ben@example.com", "ben"), event)
    output(server.binary, "logout", env=env)
    require(run(server.binary, "get", "applications", env=env).returncode == 1, "the session outlasted `logout`")
    print("ben by `login`: his write after a renewal is his in the history, and `logout` ends the session")


def main() -> None:
    options = arguments(__doc__, "binary", "kubeconfig", "ca").parse_args()
    kubectl = ["kubectl", f"--kubeconfig={options.kubeconfig}", "--namespace=default"]
    accounts, port = ["puller", "stranger"], free_port()
    with scratch() as folder, new_database("SQLite") as database:
        output("npm", "install", "--prefix", folder, "--no-audit", "--no-fund", PROVIDER, env=None)
        shutil.copy(Path(__file__).with_name("provider.mjs"), folder)
        try:
            for account in accounts:
                output(*kubectl, "create", "serviceaccount", account)
            (folder / "token").write_text(output(*kubectl, "create", "token", "stranger"))
            (folder / "secret").write_text("shared-with-the-server")
            api = output(*kubectl, "config", "view", "--minify", "-o=jsonpath={.clusters[0].cluster.server}")
            cluster = {
                "name": "cluster",
                "url": json.loads(output(*kubectl, "get", "--raw", "/.well-known/openid-configuration"))["issuer"],
                "audience": "manifestry",
                "keysUrl": f"{api}/openid/v1/jwks",
                "caFile": str(options.ca),
                "tokenFile": "token",
                "rules": [rule('claims.sub == "system:serviceaccount:default:puller"', "pull")],
            }
            corp = {
                "name": "corp",
                "url": f"http://127.0.0.1:{port}",
                "audience": "manifestry",
                "signIn": {"clientId": "manifestry", "clientSecretFile": "secret"},
                "actor": "claims.email",
                "rules": [rule('"platform" in claims.groups', "write")],
            }
            (folder / "identity.yaml").write_text(json.dumps({"issuers": [cluster, corp]}))
            with serve(options.binary, database, flags=[f"--identity={folder}/identity.yaml"]) as server:
                server.store(SETTINGS, application("shop"))
                check_cluster(server, kubectl)
                with listening(port, "node", folder / "provider.mjs", str(port), f"{server.url}/sign-in/corp/callback"):
                    check_pages(server)
                    check_login(server, folder)
        finally:
            output(*kubectl, "delete", "serviceaccount", "--ignore-not-found", *accounts)


if __name__ == "__main__":
    main()
