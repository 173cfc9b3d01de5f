//! Which of YAML's four ways a string is written in.

use super::lookalikes::is_lookalike;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Single,
    Double,
    Block,
}

pub(super) fn is_break(char: char) -> bool {
    matches!(char, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// What may stand outside double quotes. For the library, emoji may not.
pub(super) fn is_printable(char: char) -> bool {
    matches!(char, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && char != '\u{feff}'
}

pub(super) fn choose(text: &str, is_pretty: bool) -> Style {
    // Nearly every string is one line of ASCII, and is spared the search for the rest.
    if !text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~')) {
        let has_lines = text.contains('\n');
        if text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n')) {
            return if text.ends_with(' ') || text.contains(" \n") { Style::Double } else { Style::Block };
        }
        let is_allowed = |char: char| is_printable(char) || (char == '\t' && is_pretty && has_lines);
        let beside_break = |side: fn(&str, usize, usize) -> bool| {
            text.match_indices(is_break).any(|(at, found)| side(text, at, at + found.len()))
        };
        if !text.chars().all(is_allowed) || beside_break(|text, start, _| text[..start].ends_with(' ')) {
            return Style::Double;
        }
        if has_lines {
            return if text.ends_with(' ') { Style::Double } else { Style::Block };
        }
        if text.contains(is_break) {
            return if beside_break(|text, _, end| text[end..].starts_with(' ')) {
                Style::Double
            } else {
                Style::Single
            };
        }
    }
    match () {
        () if is_lookalike(text, is_pretty) => Style::Double,
        () if is_syntax(text.as_bytes()) => Style::Single,
        () => Style::Plain,
    }
}

/// Whether some of one line would be taken for YAML's own signs, or trimmed.
fn is_syntax(line: &[u8]) -> bool {
    matches!(line, [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..])
        || matches!(line, [.., b' ' | b':'])
        || line.first().is_some_and(|first| b" #,[]{}&*!|>'\"%@`".contains(first))
        || line.iter().zip(line.get(1..).unwrap_or_default()).fold(false, |any, (one, next)| {
            any | ((*one == b':') & (*next == b' ')) | ((*one == b' ') & (*next == b'#'))
        })
}
