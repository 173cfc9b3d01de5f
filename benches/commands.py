"""`manifestry render`, as a whole process, beside Helm and kustomize."""

import json
import shutil
from collections.abc import Iterator

from benches.harness import WEB, Bench, Command, Row, at_least, at_most, duration, in_turns, require_same_objects
from scripts.lib.process import output


def small_render(bench: Bench) -> Iterator[Row]:
    render: Command = [bench.binary, "render", WEB.parent]
    require_same_objects(output(*render), output(*bench.helm("web")))
    ours, helm = in_turns(
        lambda: bench.median_seconds(render, 100), lambda: bench.median_seconds(bench.helm("web"), 5), turns=11
    )
    yield at_least("`render` of `examples/web`", duration(ours), f"`helm template`, {duration(helm)}", helm / ours, 10)


def large_render(bench: Bench) -> Iterator[Row]:
    component = bench.file(output(bench.binary, "import", "--name", "monitoring", bench.kube_prometheus))
    base = shutil.copytree(bench.kube_prometheus, bench.folder() / "base", copy_function=shutil.copyfile)
    files = sorted(str(file.relative_to(base)) for file in base.rglob("*.yaml"))
    for folder in [base, *(path for path in base.rglob("*") if path.is_dir())]:
        folder.chmod(0o755)
    (base / "kustomization.yaml").write_text(json.dumps({"resources": files}))
    render: Command = [bench.binary, "render", component]
    build: Command = ["kustomize", "build", base]
    require_same_objects(output(*render), output(*build))

    ours, theirs = in_turns(lambda: bench.median_seconds(render, 5), lambda: bench.median_seconds(build, 1))
    work = "`render` of imported kube-prometheus"
    yield at_least(work, duration(ours), f"`kustomize build`, {duration(theirs)}", theirs / ours, 10)
    ours, theirs = bench.peak_megabytes(render), bench.peak_megabytes(build)
    yield at_most("its peak memory", f"{ours:.0f} MB", f"`kustomize build`, {theirs:.0f} MB", ours / theirs, 1)
