//! Builds a tree from the events of a YAML parser. JSON is read as the YAML that it is.
//!
//! Serde would hand over `1.10` as a number, on no line. Events keep the text and the position, and let the limits be
//! counted while the tree grows.

pub mod dialect;
pub mod mishaps;

use std::collections::HashMap;
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StructureStyle, Tag, options};

use self::dialect::{Dialect, Spelling};
use super::node_count;
use crate::limits::{MAX_DEPTH, MAX_DOCUMENTS, too_deep, too_many_documents};
use crate::{Code, Extent, Fault, Key, Map, Node, Origin, Reading, Scalar, Source, Style, Value};

/// YAML allows 1,024 characters before a key's colon, but JSON allows any number. The parser buffers this far.
const LONGEST_KEY: usize = 16 << 10;
const QUOTE_THE_EXPRESSION: &str = "if this is an expression, quote it";

/// Reads the one document in `source`; no document is null. What it holds is added to `extent`.
pub fn parse(source: &Arc<Source>, extent: &mut Extent) -> Result<Node, Fault> {
    parse_source(source, extent, false)
}

/// Like [`parse`], where the root or its `items` may list documents. It stops as soon as those are too many.
pub fn parse_documents(source: &Arc<Source>, extent: &mut Extent) -> Result<Node, Fault> {
    parse_source(source, extent, true)
}

fn parse_source(source: &Arc<Source>, extent: &mut Extent, lists_documents: bool) -> Result<Node, Fault> {
    let mut builder = Builder { lists_documents, ..Builder::new(Origin::start_of(source), true, extent) };
    builder.build(source.text()).inspect_err(|_| {
        if let Some(kind) = builder.kind_so_far() {
            source.kind_before_fault.get_or_init(|| kind.into());
        }
    })
}

/// Reads a string that holds YAML or JSON. Its nodes point into the document that holds the string.
pub fn parse_embedded(string: &Node, extent: &mut Extent) -> Result<Node, Fault> {
    let Some(scalar) = string.as_scalar() else { return Ok(string.clone()) };
    let text = scalar.text.trim_start_matches('\u{feff}');
    if text.contains('\0') {
        return Err(Fault::new(Code::Syntax, "YAML and JSON text cannot hold a NUL character").about(string));
    }
    let is_block = scalar.style == Style::Literal;
    // A block's origin is its first line with text on it.
    let text = if is_block { text.trim_start_matches('\n') } else { text };
    let mut builder = Builder::new(string.origin.clone(), is_block, extent);
    builder.secret = scalar.secret;
    builder.build(text).map_err(|fault| match scalar.secret {
        true => Fault::new(fault.code, "this secret text is not one valid YAML or JSON document").about(string),
        false => fault,
    })
}

struct Builder<'a> {
    start: Origin,
    /// Whether positions in the text are positions in the source.
    follows_source: bool,
    secret: bool,
    lists_documents: bool,
    dialect: Option<&'a dyn Dialect>,
    extent: &'a mut Extent,
    /// The finished children of every open list and map; a map's keys and values alternate.
    finished: Vec<Node>,
    open: Vec<Open>,
    anchors: HashMap<usize, Anchored>,
}

struct Open {
    is_map: bool,
    is_flow: bool,
    origin: Origin,
    anchor: usize,
    first_child: usize,
    extent_before: Extent,
    height: usize,
}

struct Anchored {
    node: Node,
    extent: Extent,
    height: usize,
}

impl<'a> Builder<'a> {
    fn new(start: Origin, follows_source: bool, extent: &'a mut Extent) -> Self {
        let (finished, open, anchors) = Default::default();
        Self {
            start,
            follows_source,
            secret: false,
            lists_documents: false,
            dialect: None,
            extent,
            finished,
            open,
            anchors,
        }
    }

    fn build(&mut self, text: &str) -> Result<Node, Fault> {
        node_count::check([text].into_iter(), self.extent).map_err(|fault| fault.at(&self.start))?;
        let is_foreign = self.dialect.is_some();
        let options = options! {
            simple_key_max_lookahead: LONGEST_KEY,
            bom_inside_document_as_content: is_foreign,
            block_scalar_eof_without_line_feed: is_foreign,
            block_scalar_indent_at_least_one: is_foreign,
        };
        for next in Parser::new_from_str_with_options(text, options) {
            let (event, span) = next.map_err(|error| self.syntax_fault(&error))?;
            if let Some(tag) = event.tag().filter(|_| !is_foreign) {
                check_tag(tag, &event)
                    .map_err(|fault| fault.at(&self.origin(span.tag_start().unwrap_or(span.start))))?;
            }
            self.accept(event, span.start).map_err(|fault| fault.or_at(&self.origin(span.start)))?;
            if is_foreign && self.open.is_empty() && !self.finished.is_empty() {
                break;
            }
        }
        Ok(self.finished.pop().unwrap_or_else(|| Node::null(&self.start)))
    }

    fn accept(&mut self, event: Event<'_>, at: Marker) -> Result<(), Fault> {
        match event {
            Event::DocumentEnd { .. } => self.end_document(),
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let scalar = Scalar { secret: self.secret, ..scalar(&value, style, tag.as_deref()) };
                let extent = Extent { nodes: 1, bytes: scalar.text.len() };
                self.extent.add(extent)?;
                let mut node = Node::new(Value::Scalar(scalar), self.origin(at));
                if let Some(dialect) = self.dialect {
                    let is_in_flow = self.open.last().is_some_and(|parent| parent.is_flow);
                    let is_folded = matches!(style, ScalarStyle::Folded { .. });
                    let tag = tag.map(|tag| tag.original().to_string());
                    dialect.scalar(&mut node, Spelling { tag, is_folded, is_in_flow })?;
                }
                self.finish(node, anchor_id, extent, 0)
            }
            Event::Alias { anchor_id, .. } => {
                let within_itself = || Fault::new(Code::Syntax, "an alias cannot stand inside its own anchor");
                let Anchored { node, extent, height } = self.anchors.get(&anchor_id).ok_or_else(within_itself)?;
                self.extent.add(*extent)?;
                self.finish(node.clone(), 0, *extent, *height)
            }
            Event::SequenceStart { anchor_id, style, .. } => self.begin(false, style, anchor_id, at),
            Event::MappingStart { anchor_id, style, .. } => self.begin(true, style, anchor_id, at),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            _ => Ok(()),
        }
    }

    /// Empty documents, such as the one after a last `---`, do not count.
    fn end_document(&mut self) -> Result<(), Fault> {
        self.finished.pop_if(|node| node.is_null() && node.as_scalar().is_some_and(|scalar| scalar.text.is_empty()));
        self.finished.get(1).map_or(Ok(()), |second| {
            Err(Fault::new(Code::Syntax, "a second document starts here, where only one is expected")
                .at(&second.origin))
        })
    }

    fn begin(&mut self, is_map: bool, style: StructureStyle, anchor: usize, at: Marker) -> Result<(), Fault> {
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep());
        }
        let (origin, first_child, extent_before) = (self.origin(at), self.finished.len(), *self.extent);
        let is_flow = matches!(style, StructureStyle::Flow);
        self.open.push(Open { is_map, is_flow, origin, anchor, first_child, extent_before, height: 1 });
        self.extent.add(Extent { nodes: 1, bytes: 0 })
    }

    fn end(&mut self) -> Result<(), Fault> {
        let Some(Open { is_map, origin, anchor, first_child, extent_before, height, .. }) = self.open.pop() else {
            return Ok(());
        };
        let children = self.finished.drain(first_child..);
        let node = match is_map {
            true if let Some(dialect) = self.dialect => dialect.map(children, origin)?,
            true => Node::map(entries(children).map_err(advise_quoting)?, &origin),
            false => Node::list(children.collect(), &origin),
        };
        self.finish(node, anchor, self.extent.since(extent_before), height)
    }

    fn finish(&mut self, node: Node, anchor: usize, extent: Extent, height: usize) -> Result<(), Fault> {
        if self.open.len() + height > MAX_DEPTH {
            return Err(too_deep());
        }
        if let Some(parent) = self.open.last_mut() {
            parent.height = parent.height.max(height + 1);
        }
        if anchor != 0 {
            self.anchors.insert(anchor, Anchored { node: node.clone(), extent, height });
        }
        self.finished.push(node);
        if self.finished.len() > MAX_DOCUMENTS && self.lists_documents { self.count_documents() } else { Ok(()) }
    }

    fn count_documents(&self) -> Result<(), Fault> {
        let list = match &self.open[..] {
            [root] => root,
            [root, list]
                if root.is_map && self.finished[..list.first_child].last().and_then(Node::text) == Some("items") =>
            {
                list
            }
            _ => return Ok(()),
        };
        let is_too_long = !list.is_map && self.finished.len() - list.first_child > MAX_DOCUMENTS;
        if is_too_long { Err(too_many_documents().at(&self.open[0].origin)) } else { Ok(()) }
    }

    /// The `kind` of the unfinished root. There is none if a key repeats, as when a `---` is missing between documents.
    fn kind_so_far(&self) -> Option<&str> {
        let root = self.open.first().filter(|root| root.is_map && root.first_child == 0)?;
        let end = self.open.get(1).map_or(self.finished.len(), |child| child.first_child);
        let entries = self.finished.get(root.first_child..end)?.chunks(2);
        let mut keys = std::collections::HashSet::new();
        if !entries.clone().all(|entry| keys.insert(entry[0].text())) {
            return None;
        }
        entries.filter(|entry| entry[0].text() == Some("kind")).find_map(|entry| entry.get(1)?.text())
    }

    fn origin(&self, at: Marker) -> Origin {
        let mut origin = self.start.clone();
        if self.follows_source {
            origin.line += (at.line() as u32).saturating_sub(1);
            origin.column += at.col() as u32;
        }
        origin
    }

    fn syntax_fault(&self, error: &ScanError) -> Fault {
        let origin = self.origin(*error.marker());
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return too_deep().at(&origin);
        }
        let message = match error.kind() {
            // The parser would quote it, and it may be part of a secret.
            ErrorKind::UnexpectedCharacter { .. } if origin.source.is_sensitive() => "unexpected character".to_owned(),
            _ => error.info(),
        };
        let cause = mishaps::earlier_cause(&origin).unwrap_or_default();
        let fault = Fault::new(Code::Syntax, format!("this is not valid YAML: {message}{cause}")).at(&origin);
        if self.dialect.is_some() { fault } else { advise_quoting(fault) }
    }
}

fn advise_quoting(fault: Fault) -> Fault {
    let line = fault.origin.as_ref().and_then(|origin| origin.source.line(origin.line)).unwrap_or_default();
    if fault.code == Code::Syntax && ["${{", "$if:", "$for:", "$merge:"].iter().any(|sign| line.contains(sign)) {
        return Fault { message: format!("{}; {QUOTE_THE_EXPRESSION}", fault.message), ..fault };
    }
    fault
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Scalar {
    let text = if matches!(style, ScalarStyle::Plain { implicit: true, .. }) { "" } else { text };
    let style = match (tag.map(Tag::core_suffix), style) {
        (Some(Some("int" | "float" | "bool" | "null")), _) => Style::Typed,
        _ if tag.is_some_and(is_merge_tag) => Style::Plain,
        (_, ScalarStyle::Literal { .. }) => Style::Literal,
        (None, ScalarStyle::Plain { .. }) => Style::Plain,
        _ => Style::Quoted,
    };
    Scalar::new(text, style)
}

/// `!!merge`, which yq writes before each `<<`.
pub fn is_merge_tag(tag: &Tag) -> bool {
    tag.suffix_in_namespace("tag:yaml.org,2002:").is_some_and(|name| name == "merge")
}

fn check_tag(tag: &Tag, event: &Event<'_>) -> Result<(), Fault> {
    let reading = event.scalar().map(|(text, _)| Reading::of_plain(text));
    let fits = match tag.core_suffix() {
        Some("str") => reading.is_some(),
        Some("int") => matches!(&reading, Some(Reading::Number(number)) if number.is_whole()),
        Some("float") => matches!(reading, Some(Reading::Number(_))),
        Some("bool") => matches!(reading, Some(Reading::Bool(_))),
        Some("null") => matches!(reading, Some(Reading::Null)),
        Some("seq") => matches!(event, Event::SequenceStart { .. }),
        Some("map") => matches!(event, Event::MappingStart { .. }),
        _ if is_merge_tag(tag) => event.scalar().is_some_and(|(text, _)| text == "<<"),
        // The tag is not repeated: it may be a password that starts with `!`.
        _ => {
            let message = format!(
                "text that starts with `!` is a YAML tag, and this one is unknown; {QUOTE_THE_EXPRESSION}, as any such string must be"
            );
            return Err(Fault::new(Code::Syntax, message));
        }
    };
    if fits {
        Ok(())
    } else {
        Err(Fault::new(Code::Syntax, format!("this value does not fit its tag `{}`", tag.original())))
    }
}

/// Pairs up keys and values. A `<<` entry adds its keys where it stands, unless they are written elsewhere.
fn entries(mut children: std::vec::Drain<'_, Node>) -> Result<Map, Fault> {
    let mut map = Map::with_capacity_and_hasher(children.len() / 2, Default::default());
    let mut merged_keys = std::collections::HashSet::new();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let Value::Scalar(Scalar { text, style, secret }) = key.value else {
            let message = "a key must be a scalar; quote text that starts with `{` or `[`";
            return Err(Fault::new(Code::Syntax, message).at(&key.origin));
        };
        if style == Style::Plain && text == "<<" {
            for (key, value) in merged_entries(&value)? {
                if !map.contains_key(key) {
                    merged_keys.insert(key.text.clone());
                    map.insert(key.clone(), value.clone());
                }
            }
            continue;
        }
        let key = Key { text, origin: key.origin, secret };
        match map.get_full(&key) {
            None => drop(map.insert(key, value)),
            Some((index, ..)) if merged_keys.remove(&key.text) => {
                map[index] = value;
                let _ = map.replace_index(index, key);
            }
            Some((_, first, _)) => {
                let message = format!("the key `{}` is repeated; it is first at {}", key.shown(), first.origin);
                return Err(Fault::new(Code::DuplicateKey, message).at(&key.origin));
            }
        }
    }
    Ok(map)
}

fn merged_entries(value: &Node) -> Result<impl Iterator<Item = (&Key, &Node)>, Fault> {
    let maps = value.as_list().unwrap_or(std::slice::from_ref(value));
    match maps.iter().find(|map| map.as_map().is_none()) {
        Some(other) => Err(Fault::new(Code::Syntax, "`<<` merges only a map or a list of maps").at(&other.origin)),
        None => Ok(maps.iter().flat_map(Node::entries)),
    }
}
