#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Build generated overlays with kustomize and with `BINARY kustomize`, and list those that differ.

tests/kustomize/README.md describes the generator. It is part of the tests, so this runs `cargo test` to write the
overlays, unless --keep names a folder that has them.
"""

import difflib
import hashlib
from pathlib import Path

from scripts.lib.kustomize import REFUSED, TESTS, build, find_kustomize
from scripts.lib.process import ENVIRONMENT, ROOT, arguments, output, require, scratch

WRITER = "cargo test -p manifestry --no-default-features --test engine -- --ignored kustomize::overlays::write"


def ask(kustomize: str, overlay: Path) -> str:
    file = overlay / "kustomize.answer"
    if not file.exists():
        file.write_bytes(build([kustomize, "build"], overlay / "top").encode())
    return file.read_bytes().decode()


def digest(answer: str) -> str:
    return "refused" if answer == REFUSED else hashlib.sha256(answer.encode()).hexdigest()[:8]


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the overlays and kustomize's answers there")
    parser.add_argument("--record", action="store_true", help="write the digests that `cargo test` replays")
    args = parser.parse_args()
    require(not (args.record and args.first), "the recorded seeds start at 0")
    kustomize, seeds = find_kustomize(), range(args.first, args.first + args.count)
    with scratch() as temporary:
        folder = (args.keep or temporary).resolve()
        if not all((folder / str(seed)).exists() for seed in seeds):
            wanted = {"OVERLAYS_FOLDER": str(folder), "OVERLAYS_SEEDS": f"{seeds.start} {seeds.stop}"}
            output(*WRITER.split(), cwd=ROOT, env=ENVIRONMENT | wanted)
        answers, agreed = [], 0
        for seed in seeds:
            theirs = ask(kustomize, folder / str(seed))
            ours = build([args.binary, "kustomize"], folder / str(seed) / "top")
            answers.append(digest(theirs))
            agreed += theirs == ours
            lines = difflib.unified_diff(
                theirs.splitlines(), ours.splitlines(), f"{seed} kustomize", "ours", lineterm=""
            )
            print(*(f"{line}\n" for line in list(lines)[:20]), sep="", end="", flush=True)
    if args.record:
        rows = (" ".join(answers[at : at + 10]) for at in range(0, len(answers), 10))
        (TESTS / "overlays.answers").write_text("".join(f"{row}\n" for row in rows))
    print(f"{agreed} of {len(seeds)} agree; kustomize refuses {answers.count('refused')}")
    require(agreed == len(seeds), "some overlays differ")


if __name__ == "__main__":
    main()
