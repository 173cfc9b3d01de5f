//! Finds the expressions in one scalar or key.

use super::tree::{OPEN, Tree};
use manifestry_cel::{Expression, Names};
use manifestry_value::{Fault, Node, Origin, Style, Text};

/// Nothing if the text stands for itself.
pub(super) fn compile(text: &str, style: Style, origin: &Origin, names: &mut Names<'_>) -> Result<Option<Tree>, Fault> {
    if find_open(text).is_none() {
        return Ok(None);
    }
    let mut cursor = Cursor::new(text, style, origin);
    let mut parts: Vec<(Text, Expression)> = Vec::new();
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) = find_open(rest) {
        let (before, after) = (&rest[..at], &rest[at + OPEN.len()..]);
        if let Some(before) = before.strip_suffix('$') {
            plain.extend([before, OPEN]);
            rest = after;
            continue;
        }
        let (expression, after) = Expression::enclosed(after, cursor.move_to(text.len() - rest.len() + at), names)?;
        plain.push_str(before);
        parts.push((plain.as_str().into(), expression));
        plain.clear();
        rest = after;
    }
    plain.push_str(rest);
    let is_whole = plain.is_empty() && matches!(&parts[..], [(before, _)] if before.is_empty());
    Ok(Some(match parts.pop_if(|_| is_whole) {
        Some((_, expression)) => Tree::Whole(Box::new(expression)),
        None if parts.is_empty() => Tree::Literal(Node::scalar(plain, style, origin)),
        None => Tree::Interpolated(parts, plain.into()),
    }))
}

fn find_open(text: &str) -> Option<usize> {
    memchr::memchr_iter(b'$', text.as_bytes()).find(|at| text[*at..].starts_with(OPEN))
}

/// Follows a `|` block through its source. In any other scalar, lines and escapes are lost, so it stays at the start.
struct Cursor<'a> {
    block: Option<&'a str>,
    offset: usize,
    indent: u32,
    at: Origin,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str, style: Style, origin: &Origin) -> Self {
        // A block's origin is its first line with text on it.
        let offset = text.len() - text.trim_start_matches('\n').len();
        Self { block: (style == Style::Literal).then_some(text), offset, indent: origin.column, at: origin.clone() }
    }

    fn move_to(&mut self, offset: usize) -> &Origin {
        for char in self.block.map_or("", |text| &text[self.offset..offset]).chars() {
            self.at.line += u32::from(char == '\n');
            self.at.column = if char == '\n' { self.indent } else { self.at.column + 1 };
        }
        self.offset = offset;
        &self.at
    }
}
