#!/usr/bin/env -S PYTHONPATH=. python3 -P
"""Make small random templates from a seed, and compare `manifestry template` with Helm on each.

Both must print the same bytes, or both refuse. The templates avoid what Helm itself does not repeat: time, randomness,
the order of `keys`, and maps that hold themselves. Exits 1 and lists the templates that differ.
"""

import re
import sys
from random import Random

from scripts.lib.helm import REFUSED, ask_helm, find_helm, render
from scripts.lib.process import arguments

BATCH = 250
# How often an argument has any type, and not the one that its function takes.
CARELESS = 0.02

# For each type, the forms of its expressions. `<type>` is one such expression, and `<type*>` up to three.
LEAVES = {
    "text": ".s; .u; .lines; .blank; .m.b; $.o.b; <string>; <string>; <string>; <string>; <string>; <string>",
    "int": "0; 1; 2; 3; 5; 8; 13; -1; -2; -7; 0x10; 'a'; 2.0",
    "number": "<int>; .i; .f; .big; .zero; 0.1; -2.5; 1e6; 1e21; 1e-7; 123456.789; 9007199254740993; <numeral>",
    "bool": "true; false; .t; .no",
    "list": ".l; .nums; .mixed; .el; .people; .m.c.d; list",
    "map": ".m; .o; .em; .m.c; .o.c; dict",
    "time": '(toDate "2006-01-02 15:04:05" "2024-02-29 13:04:05"); (toDate "2006-01-02" "1999-12-31")',
    "any": "<text>; <text>; <number>; <number>; <bool>; <list>; <map>; .none; .nothing; .bytes; nil",
    "key": '"a"; "b"; "c"; "d"; "e"; "z"; "name"; "a10"; "a2"; "B"; "a-b"; "a.b"; "1"; "on"; ""; "é"; "x y"',
    "count": "-1; 0; 1; 2; 3; 4; 7",
    "sign": '","; " "; ""; "a"; "l"; "."; "-"; "\\n"; "lo"; "é"',
    "kind": '"string"; "map"; "slice"; "float64"; "int"; "int64"; "bool"; "invalid"; "[]interface {}"',
    "layout": '"2006-01-02T15:04:05Z07:00"; "Mon Jan _2 3:04PM MST 06"; "January 2, 2006 .000 -0700"; "002 15h"',
    "zone": '"UTC"; "Europe/Berlin"; "Asia/Kolkata"; "America/New_York"; "nowhere"',
    "span": '"1h"; "-90m"; "1.5s"; "8760h30m"; "x"',
    "version": '"1.2.3"; "v1.28.0-gke.1"; "0.1"; "2"; "1.2.3-rc.1+b"; "10.0.0"',
    "range": '">=1.2"; "^1"; "~1.2.x"; "<2.0.0-0"; ">=1.19-0"; "1.2.3 || 2"; "*"; "!=0.1"; "1 - 2"',
}
CALLS = {
    "text": """upper|lower|title|untitle|swapcase|camelcase|snakecase|kebabcase|trim|nospace|initials <text>;
        b64enc|b64dec|b32enc|b32dec|sha1sum|sha256sum|sha512sum|adler32sum|regexQuoteMeta <text>;
        base|dir|clean|ext|osBase|osDir|osClean|osExt <text>; trimAll|trimall|trimPrefix|trimSuffix <sign> <text>;
        trunc|abbrev|wrap <int> <text>; indent|nindent|repeat 2 <text>; substr|abbrevboth <count> 8 <text>;
        wrapWith <int> <sign> <text>; replace <sign> <text> <text>; plural <text> <text> <int>; join <sign> <any>;
        quote|squote|cat|print|println|html|js|urlquery <any*>; toString|typeOf|kindOf <any>; seq <count*>;
        printf <format> <any>; printf <format> <number>; printf <format> <text>; printf <format> <any*>;
        toYaml|mustToYaml|toYamlPretty <any>; toYaml|toYamlPretty <map>; toYaml <text>; toYaml <list>;
        toJson|mustToJson|toPrettyJson|mustToPrettyJson|toRawJson|mustToRawJson <any>; toToml|mustToToml <map>;
        regexFind|mustRegexFind <pattern> <text>; regexReplaceAll|mustRegexReplaceAll <pattern> <text> <replacement>;
        regexReplaceAllLiteral|mustRegexReplaceAllLiteral <pattern> <text> <replacement>; urlJoin (urlParse <url>);
        date <layout> <time>; dateInZone <layout> <time> <zone>; htmlDate|unixEpoch <time>; duration <numeral>;
        durationRound <span>; toString (semver <version>); tpl <inline> $; default <text> <text>; hello""",
    "int": "int <any>; atoi <numeral>; len <list>; len <text>; len <map>",
    "number": """add|mul|max|min|biggest|addf|subf|mulf|maxf|minf <number> <number*>; sub <number> <number>;
        div|mod|divf <number> <number>; add1|add1f|floor|ceil|float64|int64|toDecimal <number>; int <numeral>;
        float64 <numeral>; round <number> <int>; round <number> <count> 0.3""",
    "bool": """contains|hasPrefix|hasSuffix <sign> <text>; not|empty <any>; all|any <any*>; isAbs|osIsAbs <text>;
        eq|ne|lt|le|gt|ge <text> <text>; eq|ne|lt|le|gt|ge <int> <int>; eq|lt|ge (float64 <number>) 1.5;
        deepEqual <any> <any>; has|mustHas <any> <list>; hasKey <map> <key>; kindIs|typeIs|typeIsLike <kind> <any>;
        regexMatch|mustRegexMatch <pattern> <text>; semverCompare <range> <version>""",
    "list": """list|tuple <any*>; list <text*>; append|mustAppend|push|mustPush|prepend|mustPrepend <list> <any>;
        concat <list*>; rest|mustRest|initial|mustInitial|reverse|mustReverse <list>; without|mustWithout <list> <any*>;
        compact|mustCompact|uniq|mustUniq|deepCopy <list>; chunk|mustChunk 2 <list>; toStrings|sortAlpha <any>;
        splitList <sign> <text>; until <int>; untilStep <int> <int> <int>; sortAlpha (keys <map*>);
        sortAlpha (values <map>); pluck <key> <map*>; fromJsonArray (toJson <list>); fromJsonArray <json>;
        regexFindAll|mustRegexFindAll|regexSplit|mustRegexSplit <pattern> <text> <count>""",
    "map": """dict <key> <any>; dict <key> <any> <key> <any> <key> <any>; dict <string> <any>; unset <map> <key>;
        set <map> <key> (deepCopy (list <any>) | first); pick|omit <map> <key*>; deepCopy|mustDeepCopy <map>;
        merge|mustMerge|mergeOverwrite|mustMergeOverwrite <map> (deepCopy <map>) (deepCopy <map>); urlParse <url>;
        omit (fromYaml (toYaml <map>)) "Error"; fromJson (toJson <map>); fromJson <json>""",
    "time": "dateModify|date_modify <span> <time>",
    "any": """default|and|or <any> <any>; coalesce <any*>; ternary <any> <any> <bool>; get|index <map> <key>;
        first|mustFirst|last|mustLast <list>; dig <key> <any> <map>; slice|mustSlice .mixed <count>; index .mixed 4;
        split <sign> <text>; splitn <sign> <count> <text>; required "set it" <any>; mustFromJson (toJson <any>)""",
}
STATEMENTS = """{{ <any> | print }}; {{ <text> }}; {{ <text> }}; {{ <text> }}; {{ <text> }}; {{- <number> -}};
    {{ <bool> }}; {{ <list> | toJson }}; {{ <map> }}; {{ <map> | toYaml | nindent 2 }}; {{ <text> | quote }};
    a {{/* b */}}⏎ {{- " c" }}; {{ $v = (<any> | default .none) }}{{ $v }}; {{ $v := <text> }}; {{ $v }}"""
BLOCKS = """{{ if <bool> }}<body>{{ else if (list <any> | first) }}<body>{{ else }}<body>{{ end }};
    {{ with <text> }}{{ . }}{{ else with <list> }}{{ . }}{{ else }}<body>{{ end }};
    {{ range $i, $v := <list> }}{{ $i }}{{ . }}{{ with $ }}<body>{{ end }}{{ else }}<body>{{ end }};
    {{ range $k, $v := <map> }} {{- $k }}={{ $v }}{{ if eq $k <key> }}{{ break }}{{ end }},{{ end }};
    {{ range <count> }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ with $ }}<body>{{ end }}{{ end }};
    {{ $m := <map> }}<body>{{ $m }}{{ .m }}"""

# For each kind of string constant: the most pieces that it has, and what they may be.
WORDS = "a b lo Hello World HTTP x2 3rd fooBar é 日本 ß Ǆ true no null ~ 0 1 017 1.5 1e3 0x1F 1_0 2001-01-02 YQ== MY==="
PATTERNS = r"""a l o . \d \w+ \s* \W [a-l] [^a-z] (l|lo) (\w)(.) (?P<n>o*) ^ $ \b .*? | (?i) (?m) l{2}
    (a|)+ \pL é o? [[:upper:]] (?:.\b)* {1,2} \. (?s:.) [\d-]"""
STRINGS = {
    "string": (
        6,
        [*WORDS.split(), *"    \n\n\t-_./,:#'\"\\{}[]&*!|>%@`<=?\r\0\x7f\xa0\u2028😀", ": ", "..", "some words " * 7],
    ),
    "numeral": (3, [*"0112789-+._e ", "0x", "0b", "00", "f", ".0", "9" * 19, "inf"]),
    "pattern": (5, PATTERNS.split()),
    "replacement": (3, ["-", "$1", "${1}", "$2", "$0", "$n", "${n}", "$$", "$", "x", " "]),
    "url": (6, ["http://", "db://", "//", "u:p@", "host", "h.example", ":80", "/", "/a b", "%2F", "?q=1", "#f", "é"]),
    "json": (7, [*'{}[],: "\\1-', '"a"', '{"a":', "null", "true", "1.5e3", '"\\u00e9\\n"', "[1,", "{}"]),
    "inline": (3, ["{{ .s }}", "{{ .nothing }}", " x ", "{{- toYaml .m }}", '{{ tpl "{{ .i }}" . }}', "\n"]),
}  # fmt: skip


def forms(table: str) -> list[str]:
    return [form.strip() for form in table.split(";")]


def quoted(text: str) -> str:
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\u{ord(c):04x}" for c in text) + '"'


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def template(self) -> str:
        return "{{ $v := 1 }}" + self.body(1)

    def body(self, depth: int) -> str:
        is_block = depth > 0 and self.random.random() < 0.25
        form = self.random.choice(forms(BLOCKS if is_block else STATEMENTS))
        return self.filled(form, 1 if is_block else self.random.randint(1, 3))

    def filled(self, form: str, depth: int) -> str:
        def expressions(found: re.Match[str]) -> str:
            return " ".join(
                self.expression(found[1], depth) for _ in range(self.random.randint(0, 3) if found[2] else 1)
            )

        return re.sub(r"<([a-z]+)(\*?)>", expressions, form)

    def expression(self, kind: str, depth: int) -> str:
        choose, chance = self.random.choice, self.random.random
        if kind == "body":
            return self.body(0)
        if kind == "format":
            return quoted("".join(self.directive() for _ in range(choose([1, 1, 2]))))
        if kind in STRINGS:
            most, pieces = STRINGS[kind]
            return quoted("".join(self.random.choices(pieces, k=self.random.randint(1, most))))
        if kind == "any" and chance() < 0.75:
            kind = choose(["text", "number", "bool", "list", "map"])
        if kind not in CALLS or depth == 0:
            is_careless = kind in ("text", "bool", "list", "map") and chance() < CARELESS
            return self.filled(choose(forms(LEAVES["any" if is_careless else kind])), 0)
        names, _, operands = choose(forms(CALLS[kind])).partition(" ")
        name, (others, _, last) = choose(names.split("|")), operands.rpartition(" ")
        deeper = depth - 1 if chance() < 0.7 else 0
        if re.fullmatch(r"<[a-z]+>", last) and others.count("(") == others.count(")") and chance() < 0.3:
            return f"({self.filled(last, deeper)} | {name} {self.filled(others, deeper)})"
        return f"({name} {self.filled(operands, deeper)})"

    def directive(self) -> str:
        choices = (
            ["", "", "", "-", "+", "0", "#", " "],
            ["", "", "1", "6"],
            ["", "", "", ".0", ".2"],
            "vvssdqxXfegtTcob",
        )
        return "%" + "".join(self.random.choice(each) for each in choices)


def compare(helm: str, program: str, templates: list[str]) -> list[tuple[str, str, str]]:
    """Each template with Helm's answer and ours. Those that we answer share one run of Helm, unless it refuses one."""
    ours = dict(zip(templates, render(program, templates), strict=True))
    answered = [template for template in ours if ours[template] != REFUSED]
    refused = [template for template in ours if ours[template] == REFUSED]
    helms = dict(zip(answered + refused, render(helm, answered) + ask_helm(helm, refused), strict=True))
    return [(template, helms[template], ours[template]) for template in templates]


def main() -> None:
    parser = arguments(__doc__, "binary")
    parser.add_argument("--helm", default="helm")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=5000, help="how many different templates")
    args = parser.parse_args()
    helm, generator = find_helm(args.helm), Generator(args.seed)
    distinct: dict[str, None] = {}
    while len(distinct) < args.count:
        distinct[generator.template()] = None
    templates, agreed, refused = list(distinct), 0, 0
    for start in range(0, len(templates), BATCH):
        for template, helms, ours in compare(helm, str(args.binary), templates[start : start + BATCH]):
            if helms != ours:
                print(f"{template}\nHelm {helms}\nours {ours}\n", flush=True)
            agreed += helms == ours
            refused += helms == ours == REFUSED
    print(f"{agreed} of {len(templates)} templates agree; both refuse {refused} of those")
    sys.exit(agreed < len(templates))


if __name__ == "__main__":
    main()
