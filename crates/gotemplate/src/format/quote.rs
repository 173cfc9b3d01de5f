//! Go's quoted strings, as `%q` and `quote` write them.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use crate::{Buffer, Text};

/// As Go's `unicode.IsPrint` has it.
pub fn is_printable(char: char) -> bool {
    use Category::{Control, Format, LineSeparator, ParagraphSeparator, PrivateUse, SpaceSeparator, Unassigned};
    match char {
        '\0'..='\x7f' => matches!(char, ' '..='~'),
        _ => !matches!(
            get_general_category(char),
            Control | Format | LineSeparator | ParagraphSeparator | PrivateUse | SpaceSeparator | Unassigned
        ),
    }
}

/// How `char` is written between two of `quote`, if not as itself.
pub(crate) fn escape(char: char, quote: char, only_ascii: bool) -> Option<String> {
    Some(match char {
        _ if char == quote || char == '\\' => format!("\\{char}"),
        _ if is_printable(char) && (char.is_ascii() || !only_ascii) => return None,
        '\x07'..='\r' => format!("\\{}", char::from(b"abtnvfr"[char as usize - 7])),
        '\0'..='\x7f' => format!("\\x{:02x}", char as u32),
        '\u{80}'..='\u{ffff}' => format!("\\u{:04x}", char as u32),
        _ => format!("\\U{:08x}", char as u32),
    })
}

pub(crate) fn push_quoted(out: &mut Buffer, text: &Text, only_ascii: bool) {
    if text.is_empty() {
        return out.push_marked("\"\"", text.mark_if_empty());
    }
    out.push("\"");
    let (mut copied, mut start) = (0, 0);
    let mut replace = |at: usize, length: usize, escaped: String| {
        out.push_slice(text, copied..at);
        copied = at + length;
        out.push_instead(escaped, text, at..copied);
    };
    for chunk in text.bytes().utf8_chunks() {
        for (at, char) in chunk.valid().char_indices() {
            if let Some(escaped) = escape(char, '"', only_ascii) {
                replace(start + at, char.len_utf8(), escaped);
            }
        }
        start += chunk.valid().len();
        for byte in chunk.invalid() {
            replace(start, 1, format!("\\x{byte:02x}"));
            start += 1;
        }
    }
    out.push_slice(text, copied..text.len());
    out.push("\"");
}
