"""Read and write the engine's tables of built-in types. types.rs and release.rs beside them describe the format."""

from scripts.lib.kubernetes import TABLES
from scripts.lib.process import require

# The default release is written whole, and each other as its differences from that.
DEFAULT = 34
KINDS = "@kinds"

# The lines of each type, and under KINDS those of the kinds.
Sections = dict[str, list[str]]


def text(sections: Sections) -> str:
    return "\n\n".join("\n  ".join([name, *lines]) for name, lines in sorted(sections.items())) + "\n"


def read_sections(file: str) -> Sections:
    blocks = (block.splitlines() for block in (TABLES / file).read_text().split("\n\n"))
    return {block[0]: [line.strip() for line in block[1:]] for block in blocks if block}


def read_release(minor: int) -> Sections:
    sections = read_sections("types.txt") | {KINDS: (TABLES / "kinds.txt").read_text().splitlines()}
    if minor != DEFAULT:
        require((TABLES / f"1.{minor}.txt").exists(), f"add Kubernetes 1.{minor} first")
        for name, changes in read_sections(f"1.{minor}.txt").items():
            kept = [line for line in sections.get(name, []) if f"-{line}" not in changes]
            sections[name] = kept + [line for line in changes if not line.startswith("-")]
    return sections


def differences(base: Sections, other: Sections) -> Sections:
    """Each line that `other` adds, and with `-` before it each that it lacks."""
    changed = {
        name: [f"-{line}" for line in base.get(name, []) if line not in lines]
        + [line for line in lines if line not in base.get(name, [])]
        for name, lines in other.items()
    }
    # A new type is listed even if it has no fields.
    return {name: lines for name, lines in changed.items() if lines or name not in base}


def write_release(minor: int, sections: Sections) -> None:
    if minor == DEFAULT:
        (TABLES / "kinds.txt").write_text("\n".join(sections[KINDS]) + "\n")
        (TABLES / "types.txt").write_text(text({name: lines for name, lines in sections.items() if name != KINDS}))
    else:
        (TABLES / f"1.{minor}.txt").write_text(text(differences(read_release(DEFAULT), sections)))
    files = {int(file.stem[2:]): f'include_str!("{file.name}")' for file in TABLES.glob("1.*.txt")} | {DEFAULT: '""'}
    rows = "".join(f"    Release::new({minor}, {file}),\n" for minor, file in sorted(files.items()))
    (TABLES / "releases.in").write_text(f"static RELEASES: [Release; {len(files)}] = [\n{rows}];\n")
    (TABLES / "version.txt").write_text(f"1.{max(files)}")
