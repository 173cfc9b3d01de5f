//! From the bytes of a file or request to the text of each document in it.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use crate::limits::{MAX_DOCUMENTS, MAX_INPUT_BYTES, input_too_large};
use crate::lines::line_starts;
use crate::{Code, Fault, Origin, Source};

/// UTF-8 with or without a byte order mark, or UTF-16 with one.
pub fn decode<'a>(bytes: &'a [u8], file: Option<&Arc<str>>) -> Result<Cow<'a, str>, Fault> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(input_too_large());
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let refuse =
        |offset: usize, message: String| Err(Fault::new(Code::Syntax, message).at(&position(&text[..offset], file)));
    if malformed {
        let message = format!("the text is not valid {}; save it as UTF-8", encoding.name());
        return refuse(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0), message);
    }
    match find_control(text.as_bytes()).map(|offset| (offset, text.as_bytes()[offset])) {
        Some((offset, 0)) => refuse(
            offset,
            "the text holds a NUL byte, as UTF-16 without a byte order mark does; save it as UTF-8".into(),
        ),
        Some((offset, byte)) => refuse(
            offset,
            format!(
                "YAML does not allow the control character U+{byte:04X}; remove it, or write \"\\x{byte:02x}\" in double quotes"
            ),
        ),
        None => Ok(text),
    }
}

fn find_control(bytes: &[u8]) -> Option<usize> {
    const CHUNK: usize = 256;
    let is_control = |byte: &u8| *byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r');
    // Without an early exit, the test of a whole chunk compiles to vector instructions.
    let start =
        CHUNK * bytes.chunks(CHUNK).position(|chunk| chunk.iter().fold(false, |any, byte| any | is_control(byte)))?;
    bytes[start..].iter().position(is_control).map(|offset| start + offset)
}

/// The place just after `before`, in a source with no text: undecodable lines are not worth showing.
fn position(before: &str, file: Option<&Arc<str>>) -> Origin {
    let (line, start) = line_starts(before).enumerate().last().unwrap_or_default();
    let source = Source::new("", file.cloned(), line as u32);
    Origin { source, line: 1, column: before[start..].chars().count() as u32 + 1 }
}

/// One document's part of a stream.
#[derive(Debug, PartialEq, Eq)]
pub struct Part<'a> {
    pub text: &'a str,
    pub lines_before: u32,
}

/// Cuts a stream at its document markers, which YAML allows nowhere else at the start of a line.
///
/// A bare `---` belongs to no part, so a document has the same text alone as among others. Comments and
/// directives above a marker stay with the document below it, if they have no document of their own.
/// It stops cutting just past the limit on documents.
pub fn split(text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let (mut start, mut lines_before) = (0, 0);
    let (mut has_content, mut has_preamble, mut opened) = (false, false, false);
    // A part with a directive is kept even if it is empty, so that the parser judges the directive.
    let mut has_directive = false;
    let mut starts = line_starts(text).enumerate().peekable();
    while let Some((number, offset)) = starts.next().filter(|_| parts.len() <= MAX_DOCUMENTS) {
        let next = starts.peek().map_or(text.len(), |(_, next)| *next);
        // Files joined with `cat` keep their byte order marks.
        let line = text[offset..next].trim_start_matches('\u{feff}');
        let offset = next - line.len();
        let Some((opens, rest)) = marker(line) else {
            if !has_content {
                let blank = line.trim_ascii().is_empty();
                has_content = !blank && !line.starts_with('%') && !is_blank_or_comment(line);
                has_preamble |= !blank;
                has_directive |= line.starts_with('%');
            }
            continue;
        };
        // Anything else above this marker is a document of its own, even if an empty one.
        let continues = opens && has_preamble && !has_content && !opened;
        if !continues {
            if std::mem::take(&mut has_directive) || has_content {
                push(&mut parts, &text[start..offset], lines_before);
            }
            has_preamble = !rest.is_empty() && (opens || !is_blank_or_comment(rest));
            (start, lines_before) = if has_preamble { (offset, number) } else { (next, number + 1) };
        }
        opened = has_preamble;
        has_content = !is_blank_or_comment(rest);
    }
    if has_content || has_directive {
        push(&mut parts, &text[start..], lines_before);
    }
    parts
}

/// Whether the line is `---` rather than `...`, and what follows on it.
fn marker(line: &str) -> Option<(bool, &str)> {
    let rest = line.strip_prefix("---").or_else(|| line.strip_prefix("..."))?;
    (rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n'])).then(|| (line.starts_with('-'), rest.trim_ascii()))
}

fn is_blank_or_comment(text: &str) -> bool {
    text.trim_ascii_start().chars().next().is_none_or(|first| first == '#')
}

/// Adds one part, or several if the text is JSON objects one after another, as `jq` prints them.
fn push<'a>(parts: &mut Vec<Part<'a>>, text: &'a str, lines_before: usize) {
    let mut rest = text.trim_matches('\u{feff}');
    let mut lines_before = lines_before as u32;
    while parts.len() <= MAX_DOCUMENTS
        && let Some(end) = end_of_leading_json(rest)
    {
        let (first, others) = rest.split_at(end);
        parts.push(Part { text: first, lines_before });
        lines_before += line_starts(first).count() as u32 - 1;
        rest = others;
    }
    parts.push(Part { text: rest, lines_before });
}

/// Where the next object starts, if `text` is a JSON object followed by another.
fn end_of_leading_json(text: &str) -> Option<usize> {
    if !text.trim_ascii_start().starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    values.next()?.ok()?;
    let rest = text[values.byte_offset()..].trim_ascii_start();
    rest.starts_with('{').then_some(text.len() - rest.len())
}
