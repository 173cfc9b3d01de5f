"""Ten times the input, in each direction in which an input can grow."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benches.harness import WEB, Bench, Command, Row, duration, fleet, in_turns, release, times
from benches.writes import median_change_seconds
from scripts.lib.database import DATABASES
from scripts.lib.documents import application, document, stream


def component(values: dict[str, Any], *resources: dict[str, Any]) -> str:
    return document("Component", "c", {"values": values, "resources": resources})


def config_map(name: str, data: Any) -> dict[str, Any]:
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data}


def objects(count: int) -> str:
    resources = (config_map(f"map-{number}", {"a": "${{ values.a }}", "b": number}) for number in range(count))
    return component({"a": 1}, *resources)


def keys(count: int) -> str:
    data = {f"key-{number}": number for number in range(count)}
    return stream(
        component({"data": data}, config_map("m", "${{ values.data }}")),
        application("a", of="c", values={"data": data}),
    )


def list_items(count: int) -> str:
    entry = {"$for": "i, v in values.env", "name": "V${{ i }}", "value": "${{ v }}"}
    spec = {"containers": [{"name": "c", "image": "i", "env": [entry]}]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": spec}
    patch = {"path": "spec.containers[0].env", "op": "merge", "value": [{"name": f"V{n}"} for n in range(count)]}
    return stream(component({"env": list(range(count))}, pod), application("a", of="c", patches=[patch]))


def layers(count: int) -> str:
    sets = (document("ParameterSet", f"s{n}", {"values": {"data": {"all": n, f"own-{n}": n}}}) for n in range(count))
    uses = application("a", of="c", valuesFrom=[{"parameterSet": f"s{n}"} for n in range(count)])
    return stream(component({"data": {}}, config_map("m", "${{ values.data }}")), *sets, uses)


def applications(count: int) -> str:
    return stream(WEB.read_text(), release("v0"), *fleet(count))


# Large enough that starting the process does not flatter the ratio.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "objects": (objects, 1000),
    "keys": (keys, 3000),
    "list items": (list_items, 2000),
    "layers": (layers, 1000),
    "applications": (applications, 200),
}


def compared(work: str, usual: tuple[float, float], tenfold: tuple[float, float]) -> Row:
    def shown(seconds: float, megabytes: float) -> str:
        return f"{duration(seconds)}, {megabytes:.0f} MB"

    time, memory = tenfold[0] / usual[0], tenfold[1] / usual[1]
    result = f"{times(time)} time, {times(memory)} memory"
    return Row(
        work, shown(*tenfold), f"a tenth, {shown(*usual)}", result, "above 12×" if max(time, memory) > 12 else ""
    )


def tenfold(bench: Bench) -> Iterator[Row]:
    def renders(*texts: str) -> list[tuple[float, float]]:
        commands: list[Command] = [[bench.binary, "render", bench.file(text)] for text in texts]
        seconds = in_turns(*(partial(bench.median_seconds, command, 3) for command in commands))
        return list(zip(seconds, map(bench.peak_megabytes, commands), strict=True))

    def change(database: str, count: int) -> tuple[float, float]:
        with bench.serve(database) as server:
            server.store(applications(count))
            return median_change_seconds(server, count), server.memory("VmRSS") / 1e6

    for name, (shape, count) in SHAPES.items():
        yield compared(f"`render` of {10 * count:,} {name}", *renders(shape(count), shape(10 * count)))
    for database in DATABASES:
        yield compared(
            f"one change to 10,000 applications, {database}", change(database, 1000), change(database, 10000)
        )
