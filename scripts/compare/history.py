#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Applies the last commits of a GitOps repository in turn, and compares the history with `render` and `git blame`.

After each commit, every application's record must have the bytes of `render`, and only those that changed may have a
new one. Each image whose tag changed must be explained by a line that has the tag, and credited to that line's author.
In the end `verify --replay` must pass.
"""

import json
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scripts.lib.database import DATABASES, new_database
from scripts.lib.process import ENVIRONMENT, arguments, output, require, run, scratch
from scripts.lib.server import Server, serve

# For each application, its manifests and the places of its errors.
Rendered = dict[str, tuple[bytes, list[str]]]


@dataclass
class History:
    server: Server
    checkout: Path
    rendered: Rendered = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)
    records: int = 0
    history_only: int = 0
    credited: int = 0

    def git(self, *command: str) -> str:
        return output("git", *command, cwd=self.checkout).strip()

    def render(self, folder: Path) -> Rendered:
        command = ["render", "--output-dir", str(folder), "--diagnostics", "json"]
        ran = run(self.server.binary, *command, cwd=self.checkout)
        require(ran.returncode in (0, 1), ran.stderr[-2000:])
        errors = json.loads(ran.stderr or "{}").get("errors", [])
        found = {f"{file.parent.name}/{file.stem}": file.read_bytes() for file in folder.glob("*/*.yaml")}
        shutil.rmtree(folder)
        names = {*found, *(error["application"] for error in errors)}
        places = {name: [place(error) for error in errors if error["application"] == name] for name in names}
        return {name: (found.get(name, b""), places[name]) for name in names}

    def apply(self, commit: str, folder: Path) -> None:
        self.git("checkout", "--quiet", commit)
        environment = {**ENVIRONMENT, "MANIFESTRY_SERVER": self.server.url, "MANIFESTRY_TOKEN": self.server.admin_token}
        started = time.monotonic()
        answer = json.loads(output(self.server.binary, "apply", "-o", "json", cwd=self.checkout, env=environment))
        self.seconds.append(time.monotonic() - started)

        before, self.rendered = self.rendered, self.render(folder)
        records = {f"{record['namespace']}/{record['name']}": record for record in self.server.items("/v1/renders")}
        require(records.keys() == self.rendered.keys(), f"{commit}: {records.keys() ^ self.rendered.keys()} differ")
        new = {f"{render['namespace']}/{render['application']}" for render in answer["renders"]}
        for name, record in records.items():
            manifests, errors = self.rendered[name]
            faults = [place(fault) for fault in record.get("faults", [])]
            require(set(errors) <= set(faults), f"{commit}: the record of {name} lacks an error of render")
            # `render` writes no file for one with errors, and makes its random values anew.
            if errors or any(fault.startswith("generated-value") for fault in faults):
                continue
            require(self.server.read(f"{path_of(record)}/manifests") == manifests, f"{commit}: {name} differs")
            require((name in new) == (before.get(name) != self.rendered[name]), f"{commit}: {name} has a stray record")
        for name in new:
            self.check_new(commit, records[name], before.get(name, (b"", []))[0].decode())

    def check_new(self, commit: str, record: Any, before: str) -> None:
        claims = self.git("log", "-1", "--format=%H%n%aN <%aE>%n%s").split("\n")
        require([record["source"], record["author"], record["message"]] == claims, f"{commit}: {record}")
        self.records += 1
        self.history_only += record.get("historyOnly", False)
        for explained in self.server.get(f"{path_of(record)}/explain")["items"] if before else []:
            image = explained["value"]
            if not explained["path"].endswith(".image") or not isinstance(image, str):
                continue
            repository, _, tag = image.rpartition(":")
            if f"{repository}:" in before and image not in before.replace('"', "").split():
                credit = explained["setBy"]
                blamed = self.git("blame", "--porcelain", f"-L{credit['line']},+1", "--", credit["file"]).split("\n")
                facts = dict(line.split(" ", 1) for line in blamed[1:-1] if " " in line)
                require(tag in blamed[-1], f"{commit}: {image} is not at {credit}")
                author = f"{facts['author']} {facts['author-mail']}"
                require(credit["author"] == author, f"{commit}: git blames {author} for {image}, and not {credit}")
                self.credited += 1


def place(diagnostic: Any) -> str:
    return " ".join(diagnostic.get(part, "") for part in ("code", "object", "path"))


def path_of(record: Any) -> str:
    return f"/v1/namespaces/{record['namespace']}/applications/{record['name']}/renders/{record['number']}"


def main() -> None:
    parser = arguments(__doc__, "binary", "repository", "document")
    parser.add_argument("--commits", type=int, default=50, help="how many to apply")
    parser.add_argument("--last", default="HEAD", help="the commit to end with")
    parser.add_argument("--database", choices=DATABASES, default=DATABASES[0])
    options = parser.parse_args()
    with scratch() as folder, new_database(options.database) as database:
        checkout = folder / "checkout"
        output("git", "clone", "--quiet", "--shared", "--no-checkout", options.repository, checkout)
        shutil.copy(options.document, checkout / "manifestry.yaml")
        with serve(options.binary, database) as server:
            history = History(server, checkout)
            commits = history.git(
                "rev-list", "--first-parent", "--reverse", f"-{options.commits}", options.last
            ).split()
            for commit in commits:
                history.apply(commit, folder / "rendered")
                print(f"{commit[:10]}: {history.seconds[-1]:.2f} s, {history.records} records so far", flush=True)
            peak = server.memory("VmHWM")
        database.verify(options.binary, "--replay")
        size = sum(file.stat().st_size for file in database.folder.rglob("*") if file.is_file())
    require(history.credited, "no image's tag changed in these commits, so no credit was checked")
    later = sorted(history.seconds[1:])
    print(
        f"{len(commits)} commits of {len(history.rendered)} applications made {history.records} records, "
        f"{history.history_only} of them history only. All replay, and {history.credited} changed images are credited "
        f"as by git blame.\nThe first apply took {history.seconds[0]:.2f} s, and the median of the others "
        f"{later[len(later) // 2]:.2f} s. The server's peak was {peak >> 20} MiB, "
        f"and its database takes {size >> 20} MiB."
    )


if __name__ == "__main__":
    main()
