#!/usr/bin/env python3
"""Start each fuzz target's corpus from the repository's cases and examples."""

import io
import re
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import yaml

ROOT = Path(__file__).resolve().parent.parent
OBJECT = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n  b: {{ $secret }}\n  a: FIELD\n"
MODES: list[Literal["w", "w:gz"]] = ["w", "w:gz"]


def archive(files: dict[str, bytes], mode: Literal["w", "w:gz"], form: int) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, format=form) as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"chart/{name}")
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue().rstrip(b"\0") + bytes(512)


def archives() -> list[bytes]:
    chart = {"Chart.yaml": b"apiVersion: v2\nname: a\nversion: 1.0.0\n", "values.yaml": b"a: [1]\n"}
    more = {"charts/a.tgz": archive(chart, "w:gz", tarfile.GNU_FORMAT), f"templates/{'long/' * 20}../a": b"{{ 1 }}"}
    forms = [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT]
    return [archive(files, mode, form) for files in (chart, chart | more) for mode in MODES for form in forms]


def bundle(folder: Path) -> str:
    files = sorted(file for file in folder.rglob("*") if file.is_file() and file.suffix != ".answer")
    return "".join(f"=== top/{file.relative_to(folder)}\n{file.read_text(errors='replace')}" for file in files)


def main() -> None:
    cases = [case for file in sorted(ROOT.glob("tests/cases/*/*.yaml")) for case in yaml.safe_load(file.read_text())]
    files = sorted([*ROOT.glob("examples/*/*.yaml"), *ROOT.glob("tests/kubernetes/*.yaml")])
    documents = [case["input"] for case in cases] + [file.read_text() for file in files]
    text = "\n".join(documents)
    paths = re.findall(r"(?:parameterKey|path): [\"']?([^\s,]+)", text)
    recorded = [line for file in sorted(ROOT.glob("tests/functions/*.txt")) for line in file.read_text().split("\n")]
    templates = [line.replace("⏎", "\n") for line in recorded if "{{" in line and not line.startswith("= ")]
    calls = re.findall(r"\{\{ ([a-z]\w+) ([^{}()|]*) \}\}", "\n".join(templates))
    kustomizations = sorted(ROOT.glob("tests/kustomize/cases/**/kustomization.yaml"))
    seeds: dict[str, Sequence[str | bytes]] = {
        "templates": templates,
        "functions": ["\x1f".join([name, *re.findall(r'"[^"]*"|\S+', arguments)]) for name, arguments in calls],
        "archives": archives(),
        "charts": [OBJECT.replace("FIELD", template.replace(".s ", "$secret ")) for template in templates],
        "documents": documents,
        "kustomizations": [bundle(file.parent) for file in kustomizations],
        "patches": [re.sub(r"(?m)^resources:.*", "", file.read_text()) for file in kustomizations],
        "paths": [f"{operation}{path}\n{operation}a[name=x].b[0]" for path in paths for operation in "smar"],
        "expressions": [re.sub(r"values\.\w+", "values.s", found) for found in re.findall(r"\$\{\{(.*?)\}\}", text)],
    }
    for target, inputs in seeds.items():
        folder = ROOT / "fuzz" / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(seed.encode() if isinstance(seed, str) else seed)


if __name__ == "__main__":
    main()
