"""google/cel-spec, once as templates' expressions and once as a CRD's rules.

Each result is spelled out as text, with the type of every part, and compared here.
"""

import ast
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts.conformance.results import Preview, Result, Verdict, listed, preview, probe
from scripts.lib.documents import crd, document
from scripts.lib.server import Server

# A message of protobuf's text format: every field is a list of messages, strings (bytes) or bare words (str).
Message = dict[str, list[Any]]
TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[[\w./]+\]|[\w.+-]+|\S""")
TYPES = {"int64_value": "int", "uint64_value": "uint", "null_value": "null_type"}
PROTOBUF = re.compile(r"TestAllTypes|\bcel\.expr\.|google\.protobuf\.(?!(Timestamp|Duration)\b(?!\s*\{))")

# By the dialect, the case's name, its expression and the error.
REFUSED = {
    "an extension that is left out": r"^\w+ (math|bindings|block|encoders)_ext/.* invalid-(expression|schema): ",
    "a function that only Kubernetes' dialect has": r"^templates (network_ext/.* invalid-expression: |.*`opt\w*Map`)",
    "an unknown name in a branch that is not taken": r"^\w+ (basic/\w+/unbound|parse/receiver_f).* invalid-\w+: ",
    "a time after 9999-12-30T22:00:00Z": r"timestamp\('9999-12-31.*(cannot be converted|no value)",
    "nesting that passes 32 levels with the script's own": r"^templates parse/nest/parens .* limit-exceeded",
}
# By the dialect and the case's name.
DIFFERS = {
    "an absent key is null": r"^templates (fields/map_fields/\w+_no_such_key|optionals/\w+/optional_chaining_10$)",
    "an optional is a value that may be null": r"^templates optionals/\w+/(null$|type$|map_null_entry_)",
    "as Kubernetes: an optional field of a scalar is absent": r"^rules .*/map_(null_entry_no_such|present_key_invalid)",
    "as Kubernetes: an IPv4-mapped address is an error": r"^rules network_ext/ipv4/ipv4_(not_)?equals_ipv6$",
    "as Kubernetes: %s has its older form for lists and maps": r"^rules string_ext/format/.*(list|map|NaN/infinity s)",
    "as Kubernetes: getMilliseconds() is a duration's whole length": r"/duration_converters/get_milliseconds$",
}


def unquoted(token: str) -> bytes:
    def plain(escape: re.Match[str]) -> str:
        text = escape[0]
        if text[1:2] in ("u", "U"):
            text = chr(int(text[2:], 16))
        elif text.startswith("\\"):
            return "?" if text == "\\?" else text
        return "".join(f"\\x{byte:02x}" for byte in text.encode())

    return bytes(ast.literal_eval("b" + re.sub(r"\\u.{4}|\\U.{8}|\\.|[^ -~]", plain, token)))


def read_message(tokens: list[str]) -> Message:
    """Takes tokens from the end of the list."""
    message: Message = defaultdict(list)
    while tokens and (name := tokens.pop()) != "}":
        if tokens[-1] == "{":
            tokens.pop()
            message[name].append(read_message(tokens))
        elif tokens[-1][0] in "\"'":
            message[name].append(b"")
            while tokens and tokens[-1][0] in "\"'":
                message[name][-1] += unquoted(tokens.pop())
        elif tokens[-1] == "[":
            while tokens.pop() != "]":
                pass
        else:
            message[name].append(tokens.pop())
    return message


def cases(folder: Path) -> Iterator[tuple[str, Message]]:
    for file in sorted(folder.glob("tests/simple/testdata/*.textproto")):
        tokens = [it for it in TOKEN.findall(file.read_text()) if it[0] not in "#:,;"]
        for section in read_message(tokens[::-1])["section"]:
            for case in section["test"]:
                yield f"{file.stem}/{section['name'][0].decode()}/{case['name'][0].decode()}", case


def typed(value: Message) -> tuple[str, Any]:
    """CEL's name for its type, and its content. Raises `NotImplementedError` for a protobuf value."""
    ((field, (content,)),) = value.items()
    kind = TYPES.get(field, field.removesuffix("_value"))
    if kind == "object" and (parts := content["[type.googleapis.com/google.protobuf.Duration]"]):
        return "google.protobuf.Duration", sum(map(int, parts[0]["seconds"])) * 10**9 + sum(map(int, parts[0]["nanos"]))
    if kind in ("object", "enum"):
        raise NotImplementedError
    if kind == "list":
        return kind, [typed(item) for item in content["values"]]
    if kind == "map":
        return kind, [(typed(entry["key"][0]), typed(entry["value"][0])) for entry in content["entries"]]
    return kind, float(content) if kind == "double" else content


def literal(kind: str, content: Any) -> str:
    match kind:
        case "list":
            return "[" + ", ".join(literal(*item) for item in content) + "]"
        case "map":
            return "{" + ", ".join(f"{literal(*key)}: {literal(*value)}" for key, value in content) + "}"
        case "string":
            return json.dumps(content.decode(), ensure_ascii=False)
        case "bytes":
            return "b'" + "".join(f"\\x{byte:02x}" for byte in content) + "'"
        case "double":
            return repr(content) if math.isfinite(content) else f"double('{content}')"
        case "google.protobuf.Duration":
            return f"duration('{content}ns')"
        case "type":
            return str(content.decode())
        case _:
            return {"null_type": "null", "uint": f"{content}u"}.get(kind, content)


def spelled(at: str, kind: str, content: Any) -> Iterator[tuple[str, str | float]]:
    """Expressions that each give a word about the value `at`, with the word that is expected."""
    yield f"'%s'.format([type({at})])", kind
    if kind in ("list", "map"):
        yield f"string(size({at}))", str(len(content))
        for key, item in content if kind == "map" else ((("int", str(i)), it) for i, it in enumerate(content)):
            yield from spelled(f"{at}[{literal(*key)}]", *item)
    elif kind in ("string", "bytes"):
        yield f"'x%x'.format([{at}])", f"x{content.hex()}"
    elif kind == "type":
        yield f"'%s'.format([{at}])", content.decode()
    elif kind == "google.protobuf.Duration":
        yield f"string({at} == {literal(kind, content)})", "true"
    elif kind == "double":
        yield f"'%.17e'.format([{at}])", content
    elif kind != "null_type":
        yield f"string({at})", str(int(content, 0)) if kind != "bool" else content


def is_same(word: str, expected: str | float) -> bool:
    if isinstance(expected, str):
        return word == expected
    return float(word) == expected or (math.isnan(expected) and math.isnan(float(word)))


def as_template(server: Server, expression: str) -> tuple[str | None, Preview]:
    answer = preview(server, document("Component", "probe", {"resources": [probe(f"${{{{ {expression} }}}}")]}))
    return (answer.objects[0]["spec"] if answer.objects else None), answer


def as_rule(server: Server, expression: str) -> tuple[str | None, Preview]:
    """The rule always fails, and its message is the result."""
    rule = {"rule": "false", "message": "no value", "messageExpression": f"'<<' + {expression} + '>>'"}
    definition = crd("Probe", {"type": "object", "x-kubernetes-validations": [rule]})
    answer = preview(server, definition, document("Component", "probe", {"workload": probe({})}))
    found = re.search("<<(.*)>>", answer.said) if answer.codes == {"invalid-value"} else None
    return (found[1] if found else None), answer


def judge(server: Server, dialect: str, name: str, case: Message) -> tuple[Verdict, str]:
    text = case["expr"][0].decode()
    if case["check_only"]:
        return "not tried", "tests a type checker"
    if case["container"] or any(b"." in binding["key"][0] for binding in case["bindings"]):
        is_protobuf = PROTOBUF.search(text) or b"conformance" in b"".join(case["container"])
        return "not tried", "needs protobuf" if is_protobuf else "needs a container or a dotted variable"
    if PROTOBUF.search(text):
        return "not tried", "needs protobuf"
    fails = bool(case["eval_error"] or case["any_eval_errors"])
    values = case["value"] or [it["result"][0] for it in case["typed_result"]] or [{"bool_value": ["true"]}]
    expression = f"({text}\n)"
    try:
        words = [("'some value'", "")] if fails else list(spelled("it", *typed(values[0])))
        for binding in case["bindings"]:
            value = literal(*typed(binding["value"][0]["value"][0]))
            if (variable := binding["key"][0].decode()) not in ("true", "false", "null"):
                expression = f"[{value}].map({variable}, {expression})[0]"
    except NotImplementedError:
        return "not tried", "needs protobuf"
    expression = f"[{expression}].map(it, [{', '.join(word for word, _ in words)}].join(' '))[0]"
    result, answer = (as_template if dialect == "templates" else as_rule)(server, expression)
    if rule := listed(REFUSED, f"{dialect} {name} {text!r} {answer.said}"):
        return "refused", rule
    if result is None:
        is_right = fails
    else:
        is_right = not fails and all(is_same(it, word) for it, (_, word) in zip(result.split(), words, strict=True))
    if is_right:
        return "right", ""
    if rule := listed(DIFFERS, f"{dialect} {name}"):
        return "differs", rule
    wanted = "an error" if fails else " ".join(str(word) for _, word in words)
    return "wrong", f"{text!r} gives {result or answer.said}, not {wanted}"


def run(server: Server, folder: Path) -> Iterator[Result]:
    for name, case in cases(folder):
        for dialect in "templates", "rules":
            yield Result(f"CEL in {dialect}", name, *judge(server, dialect, name, case))
