//! Where a stretch of the output came from.

use std::collections::HashSet;
use std::ops::Range;

use super::{Document, Rendered};
use crate::chart::builtins::is_line_of_file;
use manifestry_gotemplate::yaml::{Kind, Yaml};
use manifestry_gotemplate::{Cause, Mark, Text};
use manifestry_value::{Extent, Node, Origin};

#[derive(Default)]
pub struct Provenance<'a> {
    /// The template lines that printed it, each once.
    pub templates: Vec<Origin>,
    /// The values in it, the user's first, each with those that it overrode, highest first.
    pub values: Vec<(&'a Node, Vec<&'a Node>)>,
    /// The keys of values in it.
    pub keys: Vec<&'a Origin>,
    /// Which calls for time or randomness went into it.
    pub generated: Vec<usize>,
    pub is_secret: bool,
}

impl Rendered {
    pub(super) fn provenance(&self, text: &Text, range: Range<usize>) -> Provenance<'_> {
        let mut found = Provenance::default();
        let mut marks = Vec::new();
        for piece in text.pieces(range.clone()) {
            // White space is nobody's: a line's indentation is mostly the end of the text before it.
            let skipped = text.bytes()[piece.range].iter().position(|byte| !byte.is_ascii_whitespace());
            let site = skipped.or((range.len() == 1).then_some(0)).map(|skipped| piece.site.after(skipped));
            found.templates.extend(site.and_then(|site| self.sites.origin(site)));
            found.is_secret |= piece.mark.is_secret();
            marks.extend((piece.mark != Mark::NONE).then_some(piece.mark));
        }
        if found.templates.len() > 1 {
            let mut lines = HashSet::<_, foldhash::fast::RandomState>::default();
            found.templates.retain(|origin| lines.insert(origin.line_id()));
        }
        let mut causes = self.marks.causes(marks);
        causes.sort_by_key(|cause| !matches!(cause, Cause::Written(mark, _) if self.marks.is_users(*mark)));
        for cause in causes {
            match cause {
                // Of a file's lines that follow each other, the first stands for all.
                Cause::Written(_, node)
                    if is_line_of_file(node)
                        && found.values.last().is_some_and(|(last, _)| last.origin.is_in(&node.origin.source)) => {}
                Cause::Written(mark, node) => found.values.push((node, self.marks.overridden(mark).collect())),
                Cause::Key(origin) => found.keys.push(origin),
                Cause::Generated(call) => found.generated.push(call),
                Cause::Respelled { .. } => {}
            }
        }
        found
    }

    /// Where a comment can stand in the document without changing it, each with the origin of what it ends.
    ///
    /// That is the end of a line. A scalar of several lines has one place: a block's first line, or another's last.
    pub fn explain(&self, document: &Document) -> Vec<(usize, Provenance<'_>)> {
        let (text, mut found) = (&document.text, Vec::new());
        let mut long = Vec::new();
        for part in super::documents::ranges(text) {
            let own = text.slice(part.clone());
            if let Ok((tree, _)) = self.parse(&document.path, &own, None, &mut Extent::default()) {
                add_long_scalars(&tree, own.bytes(), part.start, &mut long);
            }
        }
        long.sort_by_key(|scalar| scalar.range.start);
        let bytes = text.bytes();
        let line_end = |at: usize| memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
        let (mut long, mut start) = (long.into_iter().peekable(), 0);
        while start < bytes.len() {
            let (mut end, mut place) = (line_end(start), None);
            while let Some(scalar) = long.next_if(|scalar| scalar.range.start <= end) {
                if scalar.range.end > end {
                    place = scalar.is_block.then_some(end);
                    end = line_end(scalar.range.end - 1);
                }
            }
            if !bytes[start..end].trim_ascii().is_empty() {
                let place = place.unwrap_or(end);
                found.push((place - usize::from(bytes[..place].ends_with(b"\r")), self.provenance(text, start..end)));
            }
            start = end + 1;
        }
        found
    }
}

struct LongScalar {
    /// A block's starts at its `|` or `>`.
    range: Range<usize>,
    is_block: bool,
}

fn add_long_scalars(tree: &Yaml<'_>, bytes: &[u8], offset: usize, long: &mut Vec<LongScalar>) {
    match &tree.kind {
        Kind::List(children) | Kind::Map(children) => {
            children.iter().for_each(|child| add_long_scalars(child, bytes, offset, long))
        }
        Kind::Scalar(string, _) => {
            let Range { start, end } = tree.range;
            let is_block = tree.is_block && !string.is_empty();
            let start = if is_block { bytes[..start].trim_ascii_end().len().saturating_sub(1) } else { start };
            let end = start + bytes[start..end].trim_ascii_end().len();
            if bytes[start..end].contains(&b'\n') {
                long.push(LongScalar { range: offset + start..offset + end, is_block });
            }
        }
    }
}
