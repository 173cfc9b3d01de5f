//! Go's dialect of regular expressions, in which CRDs' patterns and Kubernetes' CEL are written.

use std::fmt::Write;

use regex_syntax::ast::{ErrorKind, parse::Parser};

/// Why Go would not compile it. It says nothing where the two libraries merely differ.
pub fn flaw(pattern: &str) -> Option<String> {
    use ErrorKind::*;
    let error = Parser::new().parse(&translate(pattern)).err()?;
    let is_certain = matches!(
        error.kind(),
        UnsupportedLookAround
            | UnsupportedBackreference
            | GroupUnclosed
            | GroupUnopened
            | ClassUnclosed
            | ClassRangeInvalid
            | RepetitionMissing
            | RepetitionCountInvalid
            | EscapeUnexpectedEof
            | EscapeUnrecognized
            | FlagUnrecognized
    );
    is_certain.then(|| error.kind().to_string())
}

/// In Go `\d`, `\w`, `\s` and `\b` are ASCII, classes do not nest or combine, and a stray `{` is itself.
pub fn translate(pattern: &str) -> String {
    let mut out = String::with_capacity(pattern.len());
    let mut class_start = None;
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        match (c, class_start) {
            ('\\', _) => escape(&mut chars, &mut out),
            ('[', None) => {
                class_start = Some(rest.len() - usize::from(rest.starts_with('^')));
                out.push(c);
            }
            (']', Some(start)) if rest.len() + 1 < start => {
                class_start = None;
                out.push(c);
            }
            ('[', Some(_)) if is_named_class(rest) => {
                out.push(c);
                out.extend(chars.by_ref().take_while(|c| *c != ']').chain([']']));
            }
            ('-', Some(_)) if out.ends_with(['-', ']']) || rest.starts_with('-') => literal(c, &mut out),
            ('[' | ']' | '&' | '~', Some(_)) => literal(c, &mut out),
            ('{', None) if !is_repetition(rest) => literal(c, &mut out),
            _ => out.push(c),
        }
    }
    out
}

fn escape(chars: &mut std::str::Chars, out: &mut String) {
    match chars.next() {
        Some('d') => out.push_str("[0-9]"),
        Some('D') => out.push_str("[^0-9]"),
        Some('w') => out.push_str("[0-9A-Za-z_]"),
        Some('W') => out.push_str("[^0-9A-Za-z_]"),
        Some('s') => out.push_str(r"[\t\n\f\r ]"),
        Some('S') => out.push_str(r"[^\t\n\f\r ]"),
        Some(edge @ ('b' | 'B')) => drop(write!(out, r"(?-u:\{edge})")),
        Some('Q') => {
            let (quoted, rest) = chars.as_str().split_once(r"\E").unwrap_or((chars.as_str(), ""));
            out.push_str(&regex::escape(quoted));
            *chars = rest.chars();
        }
        Some('C') => out.push_str("(?s:.)"),
        Some(first @ '0'..='7') if first == '0' || chars.as_str().starts_with(|c: char| c.is_digit(8)) => {
            let more = chars.clone().take(2).take_while(|c| c.is_digit(8)).count();
            let code =
                [first].into_iter().chain(chars.take(more)).fold(0, |code, c| 8 * code + c.to_digit(8).unwrap_or(0));
            let _ = write!(out, r"\x{{{code:X}}}");
        }
        Some(c) if c.is_ascii() && !c.is_ascii_alphanumeric() => literal(c, out),
        Some(c @ ('p' | 'P' | 'x')) if chars.as_str().starts_with('{') => {
            out.extend(['\\', c].into_iter().chain(chars.take_while(|c| *c != '}')).chain(['}']));
        }
        other => out.extend(['\\'].into_iter().chain(other)),
    }
}

fn literal(c: char, out: &mut String) {
    let _ = write!(out, r"\x{:02X}", u32::from(c));
}

fn is_named_class(rest: &str) -> bool {
    rest.strip_prefix(':')
        .is_some_and(|name| name.trim_start_matches(|c: char| c == '^' || c.is_ascii_lowercase()).starts_with(":]"))
}

fn is_repetition(rest: &str) -> bool {
    rest.starts_with(|c: char| c.is_ascii_digit())
        && rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_digit()).starts_with('}')
}
