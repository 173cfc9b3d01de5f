//! How a string must be written so that every YAML reader gives it back. Digests depend on these choices.

use std::fmt::Write;

/// Whether `text` can stand unquoted, as a key or value in block style.
fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    let (Some(first), Some(last)) = (bytes.first(), bytes.last()) else { return false };
    // Nearly every key and name is settled here, in one pass.
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'.' | b'/' | b'_');
    if first.is_ascii_alphabetic() && bytes.iter().all(is_in_name) {
        return text.len() > 5 || !could_be_retyped(text);
    }
    let starts_well = match first {
        b'-' => !text.starts_with("- ") && !text.starts_with("---"),
        b'.' => !text.starts_with("..."),
        _ => !b" ?:,[]{}#&*!|>'\"%@`".contains(first),
    };
    starts_well
        && !matches!(last, b' ' | b':')
        && is_printable(text, b"")
        && !memchr::memchr_iter(b' ', bytes).any(|at| bytes[at - 1] == b':' || bytes[at + 1] == b'#')
        && !could_be_retyped(text)
}

/// Wider than any one reader's rules, which differ on case, underscores, base 60 and dates.
fn could_be_retyped(text: &str) -> bool {
    const WORDS: [&str; 12] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "=", "<<"];
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return text.len() <= 5 && WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    }
    let unsigned = text.trim_start_matches(['+', '-']).replace('_', "").to_ascii_lowercase();
    let in_other_base = ["0x", "0o", "0b"].iter().find_map(|prefix| unsigned.strip_prefix(prefix));
    let is_date = matches!(text.as_bytes(), [a, b, c, d, b'-', e, ..] if [a, b, c, d, e].iter().all(|digit| digit.is_ascii_digit()));
    is_date
        || matches!(unsigned.as_str(), ".inf" | ".nan")
        || in_other_base
            .is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit() || b"+-".contains(&byte)))
        || (!unsigned.starts_with('e')
            && unsigned.bytes().all(|byte| byte.is_ascii_digit() || b".,:e+-".contains(&byte)))
}

/// Whether no character needs an escape, given that the controls in `allowed` need none.
fn is_printable(text: &str, allowed: &[u8]) -> bool {
    // Without an early exit this compiles to vector instructions, and settles nearly every string.
    let (tab, newline) = (allowed.contains(&b'\t'), allowed.contains(&b'\n'));
    let is_ordinary = |byte: u8| (b' '..=b'~').contains(&byte) | (tab & (byte == b'\t')) | (newline & (byte == b'\n'));
    text.bytes().fold(true, |all, byte| all & is_ordinary(byte))
        || text.chars().all(|char| if char.is_ascii() { is_ordinary(char as u8) } else { !needs_escape(char) })
}

/// Controls, and what YAML 1.1 takes for a line end or does not allow.
fn needs_escape(char: char) -> bool {
    char.is_control() || matches!(char, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether `text` has several lines, and a `|` block can hold it exactly.
pub(crate) fn fits_block(text: &str) -> bool {
    // kustomize takes a tab at the start of a block for indentation.
    text.contains('\n')
        && !text.trim_ascii().is_empty()
        && !text.trim_start_matches('\n').starts_with('\t')
        && is_printable(text, b"\t\n")
}

/// Writes `text` on one line.
pub(crate) fn write_inline(out: &mut String, text: &str) {
    if is_plain(text) {
        out.push_str(text);
    } else if text.contains(['"', '\\']) && is_printable(text, b"") {
        out.extend(["'", &text.replace('\'', "''"), "'"]);
    } else {
        write_double_quoted(out, text);
    }
}

/// The result is a JSON string too.
pub(crate) fn write_double_quoted(out: &mut String, text: &str) {
    out.push('"');
    let mut written = 0;
    for (at, special) in text.char_indices().filter(|(_, char)| matches!(char, '"' | '\\') || needs_escape(*char)) {
        out.push_str(&text[written..at]);
        written = at + special.len_utf8();
        match special {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ => drop(write!(out, "\\u{:04x}", u32::from(special))),
        }
    }
    out.push_str(&text[written..]);
    out.push('"');
}
