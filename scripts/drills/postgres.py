#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Holds the server's TLS against psql's, URL by URL, fails over to a real standby, and works through PgBouncer.

Needs openssl and pgbouncer.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from scripts.drills.ledger import Ledger
from scripts.lib.database import Database, new_database, postgres_tool, write_key
from scripts.lib.documents import parameter_set
from scripts.lib.network import certify, free_port, listening, relay
from scripts.lib.process import arguments, output, require, run, wait_until
from scripts.lib.server import TEAM, serve


def sql(database: Database, statement: str) -> str:
    return output(postgres_tool("psql"), "-XAtc", statement, database.url).strip()


def give_to_postgres(folder: Path) -> None:
    for path in [folder, *folder.rglob("*")] if os.getuid() == 0 else []:
        shutil.chown(path, "postgres")


def compare_tls(binary: Path) -> None:
    with new_database("Postgres") as database:
        ours, theirs = database.folder / "ours", database.folder / "theirs"
        certify(ours, elliptic=True)
        certify(theirs, elliptic=True)
        certify(database.folder / "server", ours, "DNS:localhost", elliptic=True)
        give_to_postgres(database.folder)
        sql(database, "ALTER SYSTEM SET ssl = on")
        database.pg_ctl("restart")

        queries = [
            f"host={host}&sslmode={mode}&sslrootcert={authority}.crt"
            for host in ("localhost", "127.0.0.1")
            for mode in ("require", "verify-ca", "verify-full")
            for authority in (ours, theirs)
        ]
        queries += ["sslmode=require", "sslmode=verify", "ssl_mode=require", f"ssl=true&sslrootcert={theirs}.crt"]
        queries += ["channel_binding=require", "channel_binding=prefer", "gssencmode=require", "connect_timeout=5"]
        # `verify` connects as `serve` does, and then ends by itself.
        with serve(binary, database):
            pass
        refused = 0
        for query in queries:
            url = f"{database.url}?{query}"
            psql = run(postgres_tool("psql"), "-Xc", "SELECT 1", url)
            own = run(binary, "verify", "--database", url)
            require(bool(psql.returncode) == bool(own.returncode), f"{query}: {psql.stderr!r} but {own.stderr!r}")
            refused += bool(own.returncode)
    print(f"TLS: of {len(queries)} URLs, psql and Manifestry refuse the same {refused}")


def fail_over(binary: Path) -> None:
    """The old primary comes back read-only before the host name has moved, so the server connects to it again."""
    with ExitStack() as stack:
        old = stack.enter_context(new_database("Postgres"))
        ports = [urlsplit(old.url).port or 0]
        named = Database(f"postgres://postgres@127.0.0.1:{stack.enter_context(relay(ports))}/postgres", old.folder)
        server = stack.enter_context(serve(binary, named))
        server.store(parameter_set("prod", version="before"))
        token = server.token("leaving", "read")

        new = stack.enter_context(new_database("Postgres"))
        new.pg_ctl("stop")
        shutil.rmtree(new.folder)
        output(postgres_tool("pg_basebackup"), "-d", old.url, "-D", new.folder, "-R", "-c", "fast", "--no-sync")
        give_to_postgres(new.folder)
        port = urlsplit(new.url).port or 0
        # A standby refuses to start with room for fewer connections than its primary has.
        room = sql(old, "SHOW max_connections")
        new.pg_ctl("start", "-o", f"-p {port} -h 127.0.0.1 -N {room} -c unix_socket_directories=")
        old.pg_ctl("stop")
        new.pg_ctl("promote")
        (old.folder / "standby.signal").touch()
        old.pg_ctl("restart")

        def read() -> int:
            return server.send("GET", f"{TEAM}/parametersets/prod", token=token).status

        wait_until(lambda: read() == 200, "a read from the standby")
        refusal = server.apply(parameter_set("prod", version="after"))
        require(refusal.status == 503 and b"read-only" in refusal.body, f"a write to the standby: {refusal}")

        # Revoked through another server, so that only this one's reads can tell it of the move.
        with serve(binary, new) as other:
            other.send("DELETE", "/v1/tokens/leaving").json()
        require(read() == 200, "the server is not on the standby")
        ports.append(port)
        moved = time.monotonic()
        wait_until(lambda: read() == 401, "a read from the new primary")
        seconds = time.monotonic() - moved
        server.store(parameter_set("prod", version="after"))
        require(len(server.items(f"{TEAM}/parametersets/prod/revisions")) == 2, "a write was lost or repeated")
        new.verify(binary)
    print(f"failover: reads were on the new primary after {seconds:.1f} s, and the first write there succeeded")


@contextmanager
def pgbouncer(database: Database, mode: str = "session") -> Iterator[str]:
    """Gives its URL, without a database's name. It has its default settings, apart from its address and `mode`."""
    port = free_port()
    users, settings = database.folder / "users.txt", database.folder / "pgbouncer.ini"
    users.write_text('"postgres" ""\n')
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={urlsplit(database.url).port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = trust\nauth_file = {users}\npool_mode = {mode}\n"
    )
    program, user = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", "postgres" if os.getuid() == 0 else None
    with listening(port, program, "-q", settings, user=user):
        yield f"postgres://postgres@127.0.0.1:{port}"


def pool(binary: Path) -> None:
    """Each command gets sessions that the one before has used."""
    with new_database("Postgres") as direct, pgbouncer(direct) as url:
        sql(direct, "CREATE DATABASE target")
        source, target = (Database(f"{url}/{name}", direct.folder) for name in ("postgres", "target"))
        key = write_key(direct.folder / "key")
        with serve(binary, source) as first, serve(binary, source) as second:
            ledger = Ledger(first)
            with ledger.writing(first), ledger.writing(second):
                wait_until(lambda: len(ledger.acknowledged) > 200, "writing through PgBouncer")
        require(not ledger.refusals and not ledger.unanswered, ledger.refusals)
        checkpoint = source.verify(binary, "--replay")
        output(binary, "rekey", "--database", source.url, "--key-file", key)
        output(binary, "copy", "--from", source.url, "--to", target.url, "--key-file", key)
        require(target.verify(binary, f"--key-file={key}", "--replay") == checkpoint, "the copy has another history")
        with serve(binary, target, flags=[f"--key-file={key}"]) as server:
            ledger.check(server)
        with pgbouncer(direct, "transaction") as url:
            said = run(binary, "rekey", "--database", f"{url}/target", f"--key-file={key}").stderr
            require("pool_mode = session" in said, f"with a pool of transactions: {said}")
    print(f"PgBouncer: two servers took {len(ledger.acknowledged)} writes; verify, rekey and copy kept them all")


def main() -> None:
    binary = arguments(__doc__, "binary").parse_args().binary
    compare_tls(binary)
    fail_over(binary)
    pool(binary)


if __name__ == "__main__":
    main()
