//! Strings and keys, with their quotes, escapes and folds. They keep their spans.

use std::borrow::Cow;

use smol_str::{SmolStr, format_smolstr};

use super::style::{Style, choose, is_break, is_printable};
use super::{Place, Writer, by_json};
use crate::encode::in_base64;
use crate::{Key, Mark, Result, Text};

/// A line is folded at the first space past this column.
const WIDTH: usize = 80;
/// A longer key stands after a `?`.
const LONGEST_SIMPLE_KEY: usize = 128;
const BINARY_WIDTH: usize = 70;

impl Writer<'_, '_> {
    /// Writes all that comes before the `:`, and says what place that makes for the value.
    pub(super) fn key(&mut self, key: &Key, indent: usize) -> Result<Place> {
        let is_simple = key.text.len() <= LONGEST_SIMPLE_KEY && !key.text.contains(is_break);
        if is_simple && key.text.is_ascii() && choose(&key.text, self.is_pretty) == Style::Plain {
            self.out.push_marked(key.text.as_str(), key.mark);
            return Ok(Place::AfterKey);
        }
        if !self.is_pretty {
            by_json::check_key(&key.text)?;
        }
        if is_simple {
            self.styled(&key.to_text(), indent + 2, false)?;
            return Ok(Place::AfterKey);
        }
        self.out.push("? ");
        self.string(&key.to_text(), indent + 2)?;
        self.new_line(indent);
        Ok(Place::AfterSign)
    }

    /// `indent` is that of its further lines.
    pub(super) fn string(&mut self, text: &Text, indent: usize) -> Result<()> {
        self.styled(text, indent, !self.is_pretty)
    }

    fn styled(&mut self, text: &Text, indent: usize, folds: bool) -> Result<()> {
        self.cx.meter.rewrite(text.len())?;
        let text = &*if self.is_pretty { Cow::Borrowed(text) } else { by_json::string(text, &mut self.cx.marks)? };
        let Ok(string) = str::from_utf8(text.bytes()) else { return self.binary(text, indent) };
        let style = choose(string, self.is_pretty);
        let quote = match style {
            Style::Block => return self.block(text, string, indent),
            Style::Plain
                if !folds || self.out.len() - self.line_start + text.len() <= WIDTH || !string.contains(' ') =>
            {
                self.out.push_text(text);
                return Ok(());
            }
            Style::Plain => "",
            Style::Single => "'",
            Style::Double => "\"",
        };
        self.out.push_marked(quote, text.mark_if_empty());
        self.flow(text, string, style, indent, folds)?;
        self.out.push_marked(quote, text.mark_if_empty());
        Ok(())
    }

    fn flow(&mut self, text: &Text, string: &str, style: Style, indent: usize, folds: bool) -> Result<()> {
        let line = &self.out.bytes()[self.line_start..];
        let (mut column, mut copied) = (line.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count(), 0);
        // The library looks for a byte order mark at the start of the string, whichever character it is at.
        let escapes_all = string.starts_with('\u{feff}');
        let mut next = 0;
        loop {
            let ordinary = if escapes_all { 0 } else { ordinary(&string.as_bytes()[next..], column) };
            let at = next + ordinary;
            let Some(char) = string[at..].chars().next() else { break };
            (column, next) = (column + ordinary, at + char.len_utf8());
            let (before, after) = (&string[..at], &string[next..]);
            let escaped = match style {
                Style::Single if char == '\'' => Some("''".into()),
                Style::Double if escapes_all || !is_printable(char) || is_break(char) || matches!(char, '"' | '\\') => {
                    Some(escape(char))
                }
                _ => None,
            };
            let is_fold = folds
                && char == ' '
                && column > WIDTH
                && !(before.is_empty() || before.ends_with(' ') || after.is_empty())
                && (style == Style::Double || !after.starts_with(' '));
            let ends_line = style == Style::Single && is_break(char) && after.starts_with(|next| !is_break(next));
            column += 1;
            if escaped.is_none() && !is_fold && !ends_line {
                continue;
            }
            self.cx.meter.room_for(self.out.size())?;
            self.out.push_slice(text, copied..at);
            copied = next;
            if let Some(escaped) = escaped {
                column += escaped.len() - 1;
                self.out.push_instead(escaped.as_str(), text, at..copied);
                continue;
            }
            self.out.push_instead(if is_fold { "\n" } else { &string[at..copied] }, text, at..copied);
            self.indent(indent);
            self.out.push(if after.starts_with(' ') { "\\" } else { "" });
            column = self.out.len() - self.line_start;
        }
        self.out.push_slice(text, copied..text.len());
        Ok(())
    }

    fn block(&mut self, text: &Text, string: &str, indent: usize) -> Result<()> {
        self.out.push(if string.starts_with(|first| first == ' ' || is_break(first)) { "|2" } else { "|" });
        self.out.push(match string.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        });
        // A string of nothing but line ends may have no other bytes to carry its mark.
        let mark = text
            .pieces(0..1)
            .next()
            .filter(|_| string.bytes().all(|byte| byte == b'\n'))
            .map_or(Mark::NONE, |piece| piece.mark);
        self.out.push_marked("\n", mark);
        // Whatever follows ends the last line.
        let (body, mut start) = (string.strip_suffix('\n').unwrap_or(string), 0);
        let is_ascii = body.is_ascii();
        while start < body.len() {
            let rest = &body[start..];
            let line = if is_ascii { rest.split_inclusive('\n').next() } else { rest.split_inclusive(is_break).next() };
            let line = line.unwrap_or(rest);
            self.cx.meter.room_for(self.out.size())?;
            self.indent(if line.starts_with(is_break) { 0 } else { indent });
            self.out.push_slice(text, start..start + line.len());
            start += line.len();
        }
        self.is_on_new_line = body.len() == string.len() && body.ends_with(is_break);
        Ok(())
    }

    fn binary(&mut self, bytes: &Text, indent: usize) -> Result<()> {
        let encoded = in_base64(self.cx, bytes);
        self.out.push("!!binary ");
        if encoded.len() < BINARY_WIDTH {
            self.out.push_text(&encoded);
            return Ok(());
        }
        self.out.push("|");
        for start in (0..encoded.len()).step_by(BINARY_WIDTH) {
            self.cx.meter.room_for(self.out.size())?;
            self.new_line(indent);
            self.out.push_slice(&encoded, start..encoded.len().min(start + BINARY_WIDTH));
        }
        Ok(())
    }
}

/// How many bytes from `column` on are sure to be written as they are.
fn ordinary(bytes: &[u8], column: usize) -> usize {
    let is_ordinary = |byte: &u8| matches!(byte, b' '..=b'~') & !matches!(byte, b'\'' | b'"' | b'\\');
    let near = &bytes[..bytes.len().min((WIDTH + 1).saturating_sub(column))];
    // Without an early exit, this test compiles to vector instructions.
    if !near.iter().fold(true, |all, byte| all & is_ordinary(byte)) {
        return near.iter().take_while(|byte| is_ordinary(byte)).count();
    }
    near.len() + bytes[near.len()..].iter().take_while(|byte| is_ordinary(byte) && **byte != b' ').count()
}

fn escape(char: char) -> SmolStr {
    let letter = match char {
        '\0' => '0',
        '\x07'..='\r' => char::from(b"abtnvfr"[char as usize - 7]),
        '\x1b' => 'e',
        '"' | '\\' => char,
        '\u{85}' => 'N',
        '\u{a0}' => '_',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        ..='\u{ff}' => return format_smolstr!("\\x{:02X}", char as u32),
        ..='\u{ffff}' => return format_smolstr!("\\u{:04X}", char as u32),
        _ => return format_smolstr!("\\U{:08X}", char as u32),
    };
    SmolStr::from_iter(['\\', letter])
}
