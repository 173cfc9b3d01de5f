#!/usr/bin/env python3
"""Start each fuzz target's corpus from the repository's cases and examples."""

import re
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    cases = [case for file in sorted(ROOT.glob("tests/cases/*/*.yaml")) for case in yaml.safe_load(file.read_text())]
    files = sorted([*ROOT.glob("examples/*/*.yaml"), *ROOT.glob("tests/kubernetes/*.yaml")])
    documents = [case["input"] for case in cases] + [file.read_text() for file in files]
    text = "\n".join(documents)
    paths = re.findall(r"(?:parameterKey|path): [\"']?([^\s,]+)", text)
    seeds = {
        "documents": documents,
        "paths": [f"{operation}{path}\n{operation}a[name=x].b[0]" for path in paths for operation in "smar"],
        "expressions": [re.sub(r"values\.\w+", "values.s", found) for found in re.findall(r"\$\{\{(.*?)\}\}", text)],
    }
    for target, inputs in seeds.items():
        folder = ROOT / "fuzz" / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(inputs):
            (folder / f"seed-{number}").write_text(seed)


if __name__ == "__main__":
    main()
