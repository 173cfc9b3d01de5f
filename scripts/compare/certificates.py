#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Has OpenSSL and htpasswd judge the keys, certificates and hashes that BINARY's templates make, beside Helm's.

Needs helm, openssl and htpasswd on PATH.
"""

import base64
import json
import os
import re
import resource
import ssl
from pathlib import Path

from scripts.lib.process import arguments, output, require, run, scratch

NAMES = '(list "10.0.0.1" "::ffff:10.0.0.2" "2001:db8::1") (list "web.example" "*.web.example")'
GIVEN_KEYS = {
    "RSA in PKCS #1": "genrsa -traditional 3072",
    "RSA in PKCS #8": "genrsa 2048",
    "P-256": "ecparam -genkey -noout -name prime256v1",
    "P-384 in PKCS #8": "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384",
    "Ed25519": "genpkey -algorithm ed25519",
}


def openssl(command: str, given: bytes = b"") -> str:
    return output("openssl", *command.split(), stdin=given)


def make(program: str, results: str, before: str = "") -> list[str]:
    Path("chart/templates/made.yaml").write_text(template := f"{before}made: {{{{ list {results} | toJson }}}}")
    ran = run(program, "template", "chart")
    require(ran.returncode == 0, f"{program}: {template}: {ran.stderr}")
    return list(json.loads(ran.stdout.partition("made: ")[2]))


def without_numbers(text: str) -> str:
    """What OpenSSL shows, less what is random."""
    return re.sub(r"(\s+[0-9a-fA-F]{2}(:[0-9a-fA-F]{2})*:?$)+", " …", text, flags=re.MULTILINE)


def describe(certificate: str, key: str) -> str:
    public = openssl("x509 -noout -pubkey", certificate.encode())
    require(public == openssl("pkey -check -pubout", key.encode()).removeprefix("Key is valid\n"), "another key")
    text = openssl("x509 -noout -text", certificate.encode())
    start, end = map(ssl.cert_time_to_seconds, re.findall(r"Not (?:Before|After) ?: (.*)", text))
    # Helm reads the clock twice.
    lifetime = f"{(end - start) // 60} minutes"
    return "\n".join([without_numbers(re.sub(r"Not (Before|After).*", "", text)), lifetime, key.partition("\n")[0]])


def chain(program: str, authority: str, leaf: str) -> list[str]:
    before = f"{{{{ $ca := {authority} }}}}{{{{ $leaf := {leaf} }}}}"
    made = make(program, "$ca.Cert $ca.Key $leaf.Cert $leaf.Key", before)
    Path("trusted.pem").write_text(made[0])
    for wanted in ["sslserver -verify_hostname a.web.example", "sslclient -verify_ip 10.0.0.2"]:
        openssl(f"verify -CAfile trusted.pem -check_ss_sig -purpose {wanted}", made[2].encode())
    return [describe(*made[:2]), describe(*made[2:])]


def check_chains(binary: str) -> None:
    signed = f'genSignedCert "web" {NAMES} 30 $ca'
    cases = {
        "a new authority": ('genCA "ca" 3650', signed),
        "names that are not plain": ('genCA "é *_@" 36500', signed.replace('"web"', '"*.web"')),
        "no common name": ('genCA "a&b" 1', signed.replace('"web"', '""')),
        "a self-signed certificate": (f'genSelfSignedCert "web" {NAMES} 365', "$ca"),
    }
    for name, command in GIVEN_KEYS.items():
        Path("given.key").write_text(key := openssl(command))
        certificate = openssl("req -x509 -key given.key -subj /C=NL/O=Team/CN=ca -days 9")
        pair = " ".join(f'"{base64.b64encode(part.encode()).decode()}"' for part in [certificate, key])
        with_key = f'genSignedCertWithKey "web" {NAMES} 1 $ca {json.dumps(key)}'
        cases[f"a key of {name}"] = (f'genCAWithKey "ca" 1 {json.dumps(key)}', with_key)
        cases[f"an authority with {name}"] = (f"buildCustomCert {pair}", signed)
    for name, case in cases.items():
        for ours, helms in zip(chain(binary, *case), chain("helm", *case), strict=True):
            require(ours == helms, f"{name}\nours: {ours}\nHelm: {helms}")
        print(f"ok  {name}")


def check_keys(binary: str) -> None:
    for kind in ["rsa", "dsa", "ecdsa", "ed25519"]:
        keys = [make(program, f'(genPrivateKey "{kind}")')[0] for program in [binary, "helm"]]
        ours, helms = (without_numbers(openssl("pkey -check -noout -text", key.encode())) + key[:27] for key in keys)
        require(ours == helms, f"{kind}\nours: {ours}\nHelm: {helms}")
        print(f"ok  a key of {kind}")


def check_hashes(binary: str) -> None:
    line, encrypted = make(binary, '(htpasswd "me" "pässword") (encryptAES "key" "plain text")')
    Path("htpasswd").write_text(f"{line}\n")
    for password, status in [("pässword", 0), ("password", 3)]:
        ran = run("htpasswd", "-vb", "htpasswd", "me", password)
        require(ran.returncode == status, f"htpasswd on {line}: {ran.stderr!r}")
    data, key = base64.b64decode(encrypted), b"key".ljust(32, b"\0")
    require(openssl(f"enc -d -aes-256-cbc -K {key.hex()} -iv {data[:16].hex()}", data[16:]) == "plain text", "AES")
    print("ok  htpasswd and encryptAES")


def time_keys(binary: str) -> None:
    """Finding a prime takes luck, so this is the mean of many."""
    rounds, keys = 10, 20
    spent = {binary: 0.0, "helm": 0.0}
    for program in [*spent] * rounds:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        make(program, "", f'{{{{ range until {keys} }}}}{{{{ $_ := genCA "ca" 1 }}}}{{{{ end }}}}')
        spent[program] += resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    for program, seconds in spent.items():
        print(f"{program}: {seconds / rounds / keys * 1000:.0f} ms of CPU for each of {rounds * keys} genCA")


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("--time", action="store_true", help="instead, compare how long an RSA key takes")
    options = parser.parse_args()
    with scratch() as folder:
        os.chdir(folder)
        Path("chart/templates").mkdir(parents=True)
        Path("chart/Chart.yaml").write_text("apiVersion: v2\nname: chart\nversion: 1.0.0\n")
        for check in [time_keys] if options.time else [check_chains, check_keys, check_hashes]:
            check(str(options.binary))


if __name__ == "__main__":
    main()
