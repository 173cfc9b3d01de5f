//! From text to a tree that borrows from it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use base64::Engine;
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, Tag, options};

use manifestry_value::limits::{MAX_DEPTH, too_deep};
use manifestry_value::{Code, Extent, Fault, Number, Reading, Style, is_merge_tag};

#[derive(Debug, Clone)]
pub struct Yaml<'a> {
    pub kind: Kind<'a>,
    /// A scalar's bytes in the text; of a collection only the start counts.
    pub range: Range<usize>,
    /// A scalar under a `|` or `>`.
    pub is_block: bool,
}

#[derive(Debug, Clone)]
pub enum Kind<'a> {
    Scalar(Cow<'a, str>, Style),
    List(Rc<[Yaml<'a>]>),
    /// Keys are scalars, and take turns with their values. Merges are spelled out, and of equal keys the last counts.
    Map(Rc<[Yaml<'a>]>),
}

#[derive(Debug)]
pub struct YamlError {
    /// Its message may quote one character of the text.
    pub fault: Fault,
    pub at: usize,
}

impl YamlError {
    /// `lead` says whose text it is.
    pub fn to_fault(&self, lead: &str) -> Fault {
        Fault::new(self.fault.code, format!("{lead}: {}", self.fault.message))
    }
}

impl<'a> Yaml<'a> {
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&Self, &Self)> {
        let children = if let Kind::Map(children) = &self.kind { &children[..] } else { &[] };
        children.chunks_exact(2).map(|pair| (&pair[0], &pair[1]))
    }

    /// What Helm reads in a scalar. Go has no integers past 64 bits, and reads those as floats.
    pub fn reading(&self) -> Option<Reading<'_>> {
        match &self.kind {
            Kind::Scalar(text, Style::Plain | Style::Typed) => Some(Reading::of_plain(text)),
            Kind::Scalar(text, _) => Some(Reading::String(text)),
            _ => None,
        }
    }
}

/// The first document of `text`; null if there is none. What it holds is added to `extent`.
pub fn read<'a>(text: &'a str, extent: &mut Extent) -> Result<Yaml<'a>, YamlError> {
    if let Some(at) = first_forbidden(text) {
        return Err(YamlError { fault: Fault::new(Code::Syntax, "YAML does not allow this control character"), at });
    }
    if let Some(at) = text.find(|char| !matches!(char, ' ' | '\n' | '\r')).filter(|at| text[*at..].starts_with('\t')) {
        return Err(YamlError { fault: Fault::new(Code::Syntax, "a tab cannot indent YAML; use spaces"), at });
    }
    let as_libyaml = options! {
        bom_inside_document_as_content: true,
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
    };
    let mut builder = Builder { extent, finished: Vec::new(), open: Vec::new(), anchors: HashMap::new() };
    for next in Parser::new_from_str_with_options(text, as_libyaml) {
        let (event, span) = next.map_err(|error| YamlError {
            fault: match error.kind() {
                ErrorKind::RecursionLimitExceeded => too_deep(),
                _ => Fault::new(Code::Syntax, error.info()),
            },
            at: error.marker().byte_offset().unwrap_or(0),
        })?;
        let range = span.byte_range().unwrap_or_default();
        let event = with_unicode_breaks(event);
        builder.accept(event, range.clone()).map_err(|fault| YamlError { fault, at: range.start })?;
        if builder.open.is_empty() && !builder.finished.is_empty() {
            break;
        }
    }
    Ok(builder.finished.pop().unwrap_or(Yaml {
        kind: Kind::Scalar("".into(), Style::Plain),
        range: 0..0,
        is_block: false,
    }))
}

/// Helm reads YAML 1.1, where these end a line. `toYaml` therefore indents what follows one.
fn with_unicode_breaks<'a>(mut event: Event<'a>) -> Event<'a> {
    const BREAKS: [char; 2] = ['\u{2028}', '\u{2029}'];
    if let Event::Scalar { value, style: ScalarStyle::SingleQuoted { .. }, .. } = &mut event
        && value.contains(BREAKS)
    {
        let mut lines = value.split_inclusive(BREAKS);
        *value =
            String::from_iter(lines.next().into_iter().chain(lines.map(|line| line.trim_start_matches(' ')))).into();
    }
    event
}

fn first_forbidden(text: &str) -> Option<usize> {
    // Without an early exit, this test compiles to vector instructions.
    let is_suspect = |byte: u8| {
        (byte < 0x20 && byte != b'\n' && byte != b'\t' && byte != b'\r') || byte == 0x7f || byte == 0xc2 || byte == 0xef
    };
    if !text.bytes().fold(false, |any, byte| any | is_suspect(byte)) {
        return None;
    }
    text.find(|char: char| {
        (char.is_control() && !"\n\t\r\u{85}".contains(char)) || matches!(char, '\u{fffe}' | '\u{ffff}')
    })
}

struct Builder<'a, 'e> {
    extent: &'e mut Extent,
    /// The finished children of every open collection.
    finished: Vec<Yaml<'a>>,
    open: Vec<Open>,
    /// Each with its extent and height.
    anchors: HashMap<usize, (Yaml<'a>, Extent, usize)>,
}

struct Open {
    is_map: bool,
    start: usize,
    anchor: usize,
    first_child: usize,
    extent_before: Extent,
    height: usize,
}

impl<'a> Builder<'a, '_> {
    fn accept(&mut self, event: Event<'a>, range: Range<usize>) -> Result<(), Fault> {
        let is_map = matches!(event, Event::MappingStart { .. });
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let extent = Extent { nodes: 1, bytes: value.len() };
                self.extent.add(extent)?;
                let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
                self.finish(Yaml { kind: scalar(value, style, tag.as_deref())?, range, is_block }, anchor_id, extent, 0)
            }
            Event::Alias { anchor_id, .. } => {
                let within_itself = || Fault::new(Code::Syntax, "an alias cannot stand inside its own anchor");
                let (node, extent, height) = self.anchors.get(&anchor_id).cloned().ok_or_else(within_itself)?;
                self.extent.add(extent)?;
                self.finish(node, 0, extent, height)
            }
            Event::SequenceStart { anchor_id: anchor, .. } | Event::MappingStart { anchor_id: anchor, .. } => {
                let (first_child, extent_before) = (self.finished.len(), *self.extent);
                self.open.push(Open { is_map, start: range.start, anchor, first_child, extent_before, height: 1 });
                self.extent.add(Extent { nodes: 1, bytes: 0 })
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            _ => Ok(()),
        }
    }

    fn end(&mut self) -> Result<(), Fault> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let children: Rc<[Yaml<'a>]> = self.finished.drain(open.first_child..).collect();
        let kind = if open.is_map { Kind::Map(merged(children)?) } else { Kind::List(children) };
        let before = open.extent_before;
        let extent = Extent { nodes: self.extent.nodes - before.nodes, bytes: self.extent.bytes - before.bytes };
        self.finish(Yaml { kind, range: open.start..open.start, is_block: false }, open.anchor, extent, open.height)
    }

    fn finish(&mut self, node: Yaml<'a>, anchor: usize, extent: Extent, height: usize) -> Result<(), Fault> {
        if self.open.len() + height > MAX_DEPTH {
            return Err(too_deep());
        }
        if let Some(parent) = self.open.last_mut() {
            parent.height = parent.height.max(height + 1);
            let needs_key = parent.is_map && (self.finished.len() - parent.first_child).is_multiple_of(2);
            if needs_key && !is_key(&node) {
                return Err(Fault::new(
                    Code::Syntax,
                    "a key must be a scalar, and not null; quote text that starts with `{` or `[`",
                ));
            }
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), extent, height));
        }
        self.finished.push(node);
        Ok(())
    }
}

fn scalar<'a>(text: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>) -> Result<Kind<'a>, Fault> {
    let text = if matches!(style, ScalarStyle::Plain { implicit: true, .. }) { "".into() } else { text };
    let misfit = || Fault::new(Code::Syntax, "this value does not fit its tag");
    let style = match (tag.and_then(Tag::core_suffix), style) {
        (Some(name @ ("int" | "float" | "bool" | "null")), _) => match (name, Reading::of_plain(&text)) {
            ("int", Reading::Number(Number::Integer(_))) | ("float", Reading::Number(_)) => Style::Typed,
            ("bool", Reading::Bool(_)) | ("null", Reading::Null) => Style::Typed,
            _ => return Err(misfit()),
        },
        _ if tag.is_some_and(|tag| tag.original() == "!!binary") => {
            let bytes =
                base64::prelude::BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")).map_err(|_| misfit())?;
            return Ok(Kind::Scalar(String::from_utf8_lossy(&bytes).into_owned().into(), Style::Quoted));
        }
        _ if text == "<<" && tag.is_some_and(is_merge_tag) => Style::Plain,
        (_, ScalarStyle::Literal { .. }) => Style::Literal,
        (_, ScalarStyle::Plain { .. }) if tag.is_none() => Style::Plain,
        _ => Style::Quoted,
    };
    check_finite(&text, style)?;
    Ok(Kind::Scalar(text, style))
}

pub(super) fn is_key(node: &Yaml<'_>) -> bool {
    node.reading().is_some_and(|key| key != Reading::Null)
}

pub(super) fn check_finite(text: &str, style: Style) -> Result<(), Fault> {
    let is_infinite = || matches!(Number::of_plain(text), Some(number) if !number.is_finite());
    if matches!(style, Style::Plain | Style::Typed) && text.len() <= 5 && text.contains('.') && is_infinite() {
        return Err(Fault::new(Code::Syntax, "Helm reads YAML as JSON, which has no infinity and no NaN; quote it"));
    }
    Ok(())
}

/// Puts the entries of each `<<` in its place. As in Helm they replace earlier keys, and the first map of a list wins.
fn merged<'a>(children: Rc<[Yaml<'a>]>) -> Result<Rc<[Yaml<'a>]>, Fault> {
    let is_merge = |pair: &[Yaml<'_>]| matches!(&pair[0].kind, Kind::Scalar(key, Style::Plain) if key == "<<");
    if !children.chunks_exact(2).any(is_merge) {
        return Ok(children);
    }
    let mut all = Vec::new();
    for pair in children.chunks_exact(2) {
        if !is_merge(pair) {
            all.extend_from_slice(pair);
            continue;
        }
        let maps = if let Kind::List(maps) = &pair[1].kind { &maps[..] } else { &pair[1..] };
        for map in maps.iter().rev() {
            let Kind::Map(entries) = &map.kind else {
                return Err(Fault::new(Code::Syntax, "`<<` merges only a map or a list of maps"));
            };
            all.extend_from_slice(entries);
        }
    }
    Ok(all.into())
}
