#![no_main]

//! The input is a function's name and its arguments, with U+001F between them. Every input gives a call that parses.

use std::sync::LazyLock;

static NAMES: LazyLock<Vec<&str>> = LazyLock::new(manifestry_gotemplate::trial::function_names);
const OPERANDS: [&str; 12] = [
    ".l",
    ".m",
    ".mixed",
    ".people",
    ".none",
    ".f",
    ".",
    "true",
    "now",
    "$secret",
    "(list $secret)",
    "(dict $secret 1)",
];

fn operand(bytes: &[u8]) -> String {
    let string = |bytes: &[u8]| format!("\"{}\"", String::from_iter(bytes.iter().map(|byte| format!("\\x{byte:02x}"))));
    match (bytes, str::from_utf8(bytes).unwrap_or_default()) {
        (_, text) if OPERANDS.contains(&text) => text.into(),
        (_, text) if let Ok(number) = text.parse::<i64>() => number.to_string(),
        ([b'"', text @ .., b'"'], _) => string(text),
        ([b'{' | b'[', ..], _) => format!("(mustFromJson {})", string(bytes)),
        ([b'+', text @ ..], _) => format!("(print $secret {})", string(text)),
        ([index], _) => OPERANDS[usize::from(*index) % OPERANDS.len()].into(),
        _ => string(bytes),
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.split(|byte| *byte == 0x1f);
    let wanted = parts.next().unwrap_or_default();
    let other = NAMES[wanted.iter().map(|byte| usize::from(*byte)).sum::<usize>() % NAMES.len()];
    let name = NAMES.iter().find(|name| name.as_bytes() == wanted).unwrap_or(&other);
    let call = format!("{name} {}", Vec::from_iter(parts.map(operand)).join(" "));
    manifestry_fuzz::run_template(&format!("{{{{ $r := {call} }}}}{{{{ $r }}}}{{{{ toYaml $r }}}}"));
});
