//! What `toYaml` does to a value by writing it as JSON and reading that as YAML first.

use std::borrow::Cow;

use smol_str::SmolStr;

use crate::encode::json::{self, JsonStyle};
use crate::unicode::chars;
use crate::{Change, Error, Marks, Result, Text, format};

/// JSON leaves it as it is, and YAML takes it for a line break.
const NEXT_LINE: char = '\u{85}';
/// With its quotes and escapes.
const LONGEST_KEY: usize = 1024;

/// A whole number that fits 64 bits comes back as an integer.
pub(super) fn number(number: f64) -> Result<SmolStr> {
    match json::number(number)? {
        _ if number == 0.0 => Ok("0".into()),
        digits if digits.parse::<i64>().is_ok() || digits.parse::<u64>().is_ok() => Ok(digits),
        _ => Ok(format::shortest(number).into()),
    }
}

pub(super) fn check_key(key: &str) -> Result<()> {
    let width = |char: char| json::escape(Some(char), JsonStyle::Compact).map_or(1, |escaped| escaped.len());
    if key.contains(NEXT_LINE) || key.chars().map(width).sum::<usize>() + 2 > LONGEST_KEY {
        return Err(Error::safe("a key is too long for YAML, or holds U+0085"));
    }
    Ok(())
}

/// The string that comes back, which is UTF-8.
pub(super) fn string<'t>(text: &'t Text, marks: &mut Marks) -> Result<Cow<'t, Text>> {
    let is_forbidden = |char: char| matches!(char, '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    let is_ordinary = text.bytes().iter().fold(true, |all, byte| all & (*byte < 0x7f));
    if is_ordinary || str::from_utf8(text.bytes()).is_ok_and(|text| !text.contains(is_forbidden)) {
        return Ok(Cow::Borrowed(text));
    }
    let mended = String::from_iter(chars(text.bytes()).map(|(_, char)| char));
    if mended.contains(|char| is_forbidden(char) && char != NEXT_LINE) {
        let mark = text.mark(marks);
        marks.note_dropped(mark, "`toYaml` prints nothing at all if a string holds such a control character");
        return Err(Error::safe("a string holds a control character that Helm cannot write as YAML"));
    }
    let (mut folded, mut rest) = (String::new(), mended.as_str());
    while let Some((line, after)) = rest.split_once(NEXT_LINE) {
        rest = after.trim_start_matches([' ', NEXT_LINE]);
        let more_breaks = after[..after.len() - rest.len()].matches(NEXT_LINE).count();
        folded.push_str(line.trim_end_matches(' '));
        folded.push_str(&if more_breaks == 0 { " ".into() } else { "\n".repeat(more_breaks) });
    }
    let mark = text.mark(marks);
    let mark = if mended.contains(NEXT_LINE) { marks.altered(mark, Change::Misread) } else { mark };
    Ok(Cow::Owned(Text::new(folded + rest, mark)))
}
