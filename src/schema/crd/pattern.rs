//! A CRD's `pattern`s, which are in Go's dialect, compiled when first used.

use std::fmt::Write;

use foldhash::HashMap;
use regex::{Regex, RegexBuilder};

use crate::value::{Budget, Fault};

/// The most memory that one compiled pattern may take, which also bounds the work for each byte matched.
const SIZE_LIMIT: usize = 256 << 10;
/// What compiling one counts as, so that a render uses at most 2,000.
const COMPILE_STEPS: usize = 10_000;

/// Those that one render has used.
#[derive(Debug, Default)]
pub struct Patterns(HashMap<String, Option<Regex>>);

impl Patterns {
    /// A pattern that cannot be compiled here accepts everything, since Go may well read it.
    pub(super) fn accept(&mut self, pattern: &str, text: &str, budget: &mut Budget) -> Result<bool, Fault> {
        budget.spend((pattern.len() + text.len()) / 8)?;
        if !self.0.contains_key(pattern) {
            budget.spend(COMPILE_STEPS)?;
            self.0
                .insert(pattern.to_owned(), RegexBuilder::new(&translate(pattern)).size_limit(SIZE_LIMIT).build().ok());
        }
        Ok(self.0[pattern].as_ref().is_none_or(|regex| regex.is_match(text)))
    }
}

/// In Go `\d`, `\w`, `\s` and `\b` are ASCII, classes do not nest or combine, and a stray `{` is itself.
fn translate(pattern: &str) -> String {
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
        Some(c) if c.is_ascii_punctuation() => literal(c, out),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(pattern: &str, text: &str) -> bool {
        Patterns::default().accept(pattern, text, &mut Budget::default()).unwrap()
    }

    #[test]
    fn patterns_mean_what_they_mean_in_go() {
        let rows = [
            (r"^\d+$", "12", "١٢"),
            (r"^[\w-.]+$", "a-b.c", "a b"),
            (r"^[a&&b~~[]+$", "a&~[", "c"),
            (r"^[]a]+$", "]a", "b"),
            (r"^[^]a]+$", "b", "]"),
            (r"^{\w{1,2}}$", "{ab}", "{abc}"),
            (r"^\<a\>$", "<a>", "a"),
            (r"^[[:upper:]]\p{Ll}$", "Aé", "aa"),
            (r"b", "abc", "ac"),
        ];
        for (pattern, good, bad) in rows {
            assert!(accepts(pattern, good) && !accepts(pattern, bad), "{pattern}");
        }
    }

    #[test]
    fn a_pattern_that_cannot_be_compiled_refuses_nothing() {
        assert!(accepts(r"\Qa.b\E", "anything"));
    }
}
