//! A parsed text, from which the tree of any text follows that differs only in words within its scalars.

use std::borrow::Cow;
use std::ops::Range;

use super::read::{check_finite, is_key};
use super::{Kind, Yaml, read};
use manifestry_value::{Extent, Style};

/// YAML looks for a key's colon only so far, less a margin.
const LONGEST_KEY_LINE: usize = 1000;

/// A word starts with a letter or digit. After one of those, none of its characters means anything to YAML.
pub(super) fn words(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let goes_on = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'/' | b'+' | b'=' | b'-');
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = start + bytes[start..].iter().take_while(goes_on).count();
        Some(start..end)
    })
}

/// Another word in place of one of the skeleton's.
pub(super) struct Edit {
    old: Range<usize>,
    new_length: usize,
}

impl Edit {
    /// Adds those that make `new` of `old`, which is at `offset`. Nothing if the two differ in more than words.
    pub fn find(old: &[u8], new: &[u8], offset: usize, edits: &mut Vec<Self>) -> Option<()> {
        let (mut old_end, mut new_end) = (0, 0);
        for (was, is) in words(old).zip(words(new)) {
            (old[old_end..was.start] == new[new_end..is.start]).then_some(())?;
            (old_end, new_end) = (was.end, is.end);
            if old[was.clone()] != new[is.clone()] {
                edits.push(Self { old: offset + was.start..offset + was.end, new_length: is.len() });
            }
        }
        (old[old_end..] == new[new_end..]).then_some(())
    }
}

pub(super) struct Skeleton {
    root: Part,
    extent: Extent,
}

struct Part {
    range: Range<usize>,
    content: Content,
}

enum Content {
    List(Box<[Part]>),
    Map(Box<[Part]>),
    Scalar(Scalar),
}

struct Scalar {
    value: Value,
    style: Style,
    is_block: bool,
    place: Place,
}

enum Value {
    /// Its range, without this many bytes at each end.
    InText(usize),
    /// The parser has joined or unindented its lines, and kept each word.
    Lines(String),
    /// A word in it may be part of an escape, or have to fit a tag.
    Fixed(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Key,
    Other,
}

impl Skeleton {
    /// Nothing if it is no YAML, or if an alias repeats a part of it.
    pub fn of(text: &str) -> Option<Self> {
        let mut extent = Extent::default();
        let tree = read(text, &mut extent).ok()?;
        Some(Self { root: Part::of(&tree, text, Place::Other, &mut 0)?, extent })
    }

    pub fn nodes(&self) -> usize {
        self.extent.nodes
    }

    /// The tree of `text`, which `edits` made of the skeleton's. Nothing if the parser might say otherwise.
    pub fn fill<'t>(&self, text: &'t str, edits: &[Edit], extent: &mut Extent) -> Option<Yaml<'t>> {
        let mut filling = Filling { text, edits, growth: 0 };
        let (tree, mut sum) = (filling.part(&self.root).filter(|_| filling.edits.is_empty())?, *extent);
        sum.add(Extent { bytes: self.extent.bytes.checked_add_signed(filling.growth)?, ..self.extent }).ok()?;
        *extent = sum;
        Some(tree)
    }
}

impl Part {
    /// `reached` is the end of the scalar before.
    fn of(tree: &Yaml<'_>, text: &str, place: Place, reached: &mut usize) -> Option<Self> {
        (std::mem::replace(reached, tree.range.end) <= tree.range.start).then_some(())?;
        let content = match &tree.kind {
            Kind::List(items) => Content::List(
                items.iter().map(|item| Self::of(item, text, Place::Other, reached)).collect::<Option<_>>()?,
            ),
            Kind::Map(children) => {
                let places = [Place::Key, Place::Other].into_iter().cycle();
                let children = children.iter().zip(places).map(|(child, place)| Self::of(child, text, place, reached));
                Content::Map(children.collect::<Option<_>>()?)
            }
            Kind::Scalar(value, style) => {
                let (written, after) = (text.get(tree.range.clone())?, &text[tree.range.end..]);
                let is_sure = match place {
                    Place::Key => after.starts_with(':') && is_near_line_start(text, tree.range.end),
                    Place::Other => !after.trim_start_matches([' ', '\t']).starts_with(':'),
                };
                let has_escapes = !tree.is_block && written.starts_with('"') && written.contains('\\');
                let value = match written.len().checked_sub(value.len()) {
                    _ if !is_sure || has_escapes || *style == Style::Typed => Value::Fixed(value.to_string()),
                    Some(0) if written == value => Value::InText(0),
                    Some(2) if !tree.is_block && written.get(1..written.len() - 1) == Some(value) => Value::InText(1),
                    _ if texts_of_words(written).eq(texts_of_words(value)) => Value::Lines(value.to_string()),
                    _ => Value::Fixed(value.to_string()),
                };
                Content::Scalar(Scalar { value, style: *style, is_block: tree.is_block, place })
            }
        };
        Some(Self { range: tree.range.clone(), content })
    }
}

fn texts_of_words(text: &str) -> impl Iterator<Item = &str> {
    words(text.as_bytes()).map(|word| &text[word])
}

fn is_near_line_start(text: &str, at: usize) -> bool {
    at < LONGEST_KEY_LINE || memchr::memrchr(b'\n', &text.as_bytes()[at - LONGEST_KEY_LINE..at]).is_some()
}

struct Filling<'t, 'e> {
    text: &'t str,
    /// Those that are still ahead.
    edits: &'e [Edit],
    /// What the others have added to the text's length.
    growth: isize,
}

impl<'t> Filling<'t, '_> {
    fn part(&mut self, part: &Part) -> Option<Yaml<'t>> {
        let start = part.range.start.checked_add_signed(self.growth)?;
        let mut children = |parts: &[Part]| {
            let mut children = Vec::with_capacity(parts.len());
            parts.iter().try_for_each(|part| self.part(part).map(|child| children.push(child)))?;
            Some(children.into())
        };
        let kind = match &part.content {
            Content::List(parts) => Kind::List(children(parts)?),
            Content::Map(parts) => Kind::Map(children(parts)?),
            Content::Scalar(scalar) => return self.scalar(scalar, &part.range, start),
        };
        Some(Yaml { kind, range: start..start, is_block: false })
    }

    fn scalar(&mut self, scalar: &Scalar, old: &Range<usize>, start: usize) -> Option<Yaml<'t>> {
        let is_within = |edit: &&Edit| old.start <= edit.old.start && edit.old.end <= old.end;
        let own = self.edits.split_off(..self.edits.iter().take_while(is_within).count())?;
        self.growth += own.iter().map(|edit| edit.new_length as isize - edit.old.len() as isize).sum::<isize>();
        let range = start..old.end.checked_add_signed(self.growth)?;
        let value = match &scalar.value {
            Value::InText(margin) => Cow::Borrowed(self.text.get(range.start + margin..range.end - margin)?),
            Value::Lines(value) | Value::Fixed(value) if own.is_empty() => value.clone().into(),
            Value::Lines(value) => with_words_of(self.text.get(range.clone())?, value).into(),
            Value::Fixed(_) => return None,
        };
        if !own.is_empty() {
            check_finite(&value, scalar.style).ok()?;
        }
        let node = Yaml { kind: Kind::Scalar(value, scalar.style), range, is_block: scalar.is_block };
        let is_still_key = || is_key(&node) && is_near_line_start(self.text, node.range.end);
        (scalar.place == Place::Other || own.is_empty() || is_still_key()).then_some(node)
    }
}

fn with_words_of(written: &str, value: &str) -> String {
    let (mut changed, mut copied) = (String::with_capacity(written.len()), 0);
    for (old, new) in words(value.as_bytes()).zip(texts_of_words(written)) {
        changed += &value[std::mem::replace(&mut copied, old.end)..old.start];
        changed += new;
    }
    changed + &value[copied..]
}
