#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""A chart that would run away must get `limit-exceeded` within seconds, under a 1 GiB cap.

Times are processor time, which is the waiting time on an idle machine and does not depend on what else runs.
"""

import gzip
import tarfile
from collections.abc import Iterator

from scripts.drills.limits import MIB, refusal
from scripts.drills.options import command_line
from scripts.lib.process import require, scratch

MOST_SECONDS = 3
METADATA = b"apiVersion: v2\nname: a\nversion: 1.0.0\n"
TEMPLATES = {
    "endless `include`": '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}',
    "endless `tpl`": '{{ $text := "{{ tpl . . }}" }}{{ tpl $text $text }}',
    "an `include` that forks": '{{ define "a" }}{{ if . }}{{ include "a" (sub . 1) }}{{ include "a" (sub . 1) }}'
    '{{ end }}{{ end }}{{ include "a" 60 }}',
    "`until 1000000000`": "{{ until 1000000000 }}",
    "nested loops": "{{ $l := until 1000 }}{{ range $l }}{{ range $l }}{{ range $l }}{{ end }}{{ end }}{{ end }}",
    "`repeat`": '{{ repeat 1000000000 "ab" }}',
    "large texts, kept": '{{ $m := dict }}{{ range 99 }}{{ set $m (print .) (repeat 50000000 "a") | len }}{{ end }}',
    "small maps that are all kept": '{{ $m := dict }}{{ range 100000000 }}{{ $m = dict "a" $m }}{{ end }}',
    "a growing map, given to a template": '{{ define "a" }}{{ end }}{{ $m := dict }}{{ range 100000000 }}'
    '{{ $_ := set $m (print .) 1 }}{{ include "a" $m }}{{ end }}',
    "a map that holds itself": '{{ $m := dict }}{{ $_ := set $m "m" $m }}{{ toYaml $m }}',
    "a new `tpl` text each time": '{{ range 100000000 }}{{ tpl (printf "{{ %d }}" .) $ }}{{ end }}',
    "a new pattern each time": '{{ range 100000000 }}{{ regexMatch (printf "(a{30}){30}%d" .) "a" }}{{ end }}',
    "hashing in a loop": '{{ $s := repeat 10000000 "a" }}{{ range 100000 }}{{ sha512sum $s }}{{ end }}',
    "endless `tpl` of a long text": '{{ $t := print "{{ tpl . . }}" (repeat 30000 "\\n") }}{{ tpl $t $t }}',
    "output of many tiny documents": '{{ repeat 6000000 "a: b\\n---\\n" }}',
    "output of one dense list": 'a: [{{ repeat 30000000 "a," }}]',
    "a thousand `genCA`s": '{{ range 1000 }}{{ $_ := genCA "a" 1 }}{{ end }}',
    "a thousand `genPrivateKey`s": '{{ range 1000 }}{{ $_ := genPrivateKey "rsa" }}{{ end }}',
    "a thousand `bcrypt`s": '{{ range 1000 }}{{ $_ := bcrypt "a" }}{{ end }}',
}


def entry(name: str, content: bytes) -> bytes:
    header = tarfile.TarInfo(f"a/{name}")
    header.size = len(content)
    return header.tobuf() + content + bytes(-len(content) % 512)


def archives() -> Iterator[tuple[str, bytes]]:
    """Gzip files may be joined, so gigabytes take no time to make."""
    start = gzip.compress(entry("Chart.yaml", METADATA))
    for name, template in TEMPLATES.items():
        yield name, start + gzip.compress(entry("templates/a.yaml", template.encode()))
    zeros = gzip.compress(entry("zeros", bytes(4 * MIB)))
    yield "an archive of 8 GiB", start + zeros * 2048
    inner = start + zeros * 20
    yield "8 GiB in subcharts", start + gzip.compress(b"".join(entry(f"charts/{n}.tgz", inner) for n in range(100)))
    yield "a million files", start + gzip.compress(entry("empty", b"") * 1000) * 1000


def main() -> None:
    options, failures = command_line(__doc__), []
    with scratch() as folder:
        for name, archive in archives():
            (folder / "a.tgz").write_bytes(archive)
            seconds, said = refusal(options.binary, "template", folder / "a.tgz")
            print(f"| {name} | {seconds:.2f} s |", flush=True)
            if "limit-exceeded" not in said or seconds > MOST_SECONDS:
                failures.append(f"{name}: {seconds:.2f} s, {said[:300]}")
    require(not failures, "\n".join(failures))


if __name__ == "__main__":
    main()
