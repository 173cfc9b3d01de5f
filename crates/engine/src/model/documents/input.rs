//! From the bytes of a file or request to documents, each with a text of its own.

use std::sync::Arc;

use manifestry_value::limits::{MAX_DOCUMENTS, too_many_documents};
use manifestry_value::stream::Part;
use manifestry_value::{Extent, Failed, Fault, Findings, Node, Owner, Source, Text, mishaps, node_count, stream};
use manifestry_value::{parse, parse_documents};

use super::document::open_by_kind;
use crate::model::{Document, Kind, Name, misplaced_sensitive};

#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// Names the input in diagnostics.
    pub file: Option<Arc<str>>,
    /// For documents that name none; otherwise `default`.
    pub namespace: Option<Name>,
}

/// Reads every document that it can, and reports the others. What they hold is added to `extent`.
pub fn read_documents(
    bytes: &[u8],
    options: &ReadOptions,
    extent: &mut Extent,
    findings: &mut Findings,
) -> Vec<Document> {
    let namespace = options.namespace.clone().unwrap_or_else(Name::default_namespace);
    let trees = read_trees(bytes, options.file.as_ref(), extent, findings);
    let read = |tree: Node| {
        // What is of another kind is skipped, and so never ships.
        if tree.text_at("kind").is_none_or(|kind| kind.parse::<Kind>().is_ok() || kind.starts_with("ENC[")) {
            findings.check(mishaps::refuse_ciphertext(&tree)).ok()?;
        }
        // Not in `Document::read`, since revisions that were stored with such a slip must still replay.
        findings.check(misplaced_sensitive(&tree).map_or(Ok(()), Err)).ok()?;
        Document::read(tree, &namespace, findings).ok()?
    };
    trees.into_iter().filter_map(read).collect()
}

/// Every tree in a stream, with lists unpacked and empty documents left out.
pub fn read_trees(bytes: &[u8], file: Option<&Arc<str>>, extent: &mut Extent, findings: &mut Findings) -> Vec<Node> {
    let Ok(text) = findings.check(stream::decode(bytes, file)) else { return Vec::new() };
    let (parts, mut trees) = (stream::split(&text), Vec::new());
    if parts.len() > MAX_DOCUMENTS {
        findings.error(too_many_documents());
        return trees;
    }
    if parts.len() > 1 && findings.check(node_count::check(parts.iter().map(|part| part.text), extent)).is_err() {
        return trees;
    }
    for part in parts {
        let tree = parse_document(&Source::new(part.text, file.cloned(), part.lines_before), extent);
        let tree = tree.and_then(|tree| {
            let checked = mishaps::refuse_false_indentation(&tree)
                .inspect_err(|_| open_by_kind(&tree.origin.source, tree.text_at("kind")));
            checked.map(|()| tree)
        });
        if let Ok(tree) = findings.check(tree) {
            unpack(tree, &mut trees, findings);
        }
        if findings.is_past_a_limit() {
            break;
        }
    }
    trees
}

/// Reads a text that holds one value of any shape, such as a values file. An empty text is null.
pub fn read_tree(bytes: &[u8], file: Option<Arc<str>>, findings: &mut Findings) -> Result<Node, Failed> {
    let text = findings.check(stream::decode(bytes, file.as_ref()))?;
    let source = Source::new(text, file, 0);
    findings.check(parse_values(&source))
}

/// Each document of a values file, in order.
pub fn read_layers(bytes: &[u8], file: Arc<str>) -> Result<Vec<Node>, Fault> {
    let text = stream::decode(bytes, Some(&file))?;
    let layer = |part: Part<'_>| {
        let tree = parse_values(&Source::new(part.text, Some(file.clone()), part.lines_before))?;
        mishaps::refuse_false_indentation(&tree).and_then(|()| mishaps::refuse_ciphertext(&tree)).map(|()| tree)
    };
    let parts = stream::split(&text);
    node_count::check(parts.iter().map(|part| part.text), &Extent::default())?;
    parts.into_iter().map(layer).collect()
}

fn parse_values(source: &Arc<Source>) -> Result<Node, Fault> {
    source.assign_owner(Owner::Render);
    let tree = parse(source, &mut Extent::default())?;
    // A whole document given by mistake may be a sensitive set or a Secret.
    if tree.get("apiVersion").is_none() || tree.get("kind").is_none() {
        source.declare_open();
    }
    Ok(tree)
}

/// Parses a text that should be a document. If it is not, the fault shows a line only where that is known to be safe.
pub fn parse_document(source: &Arc<Source>, extent: &mut Extent) -> Result<Node, Fault> {
    parse_documents(source, extent)
        .inspect_err(|_| open_by_kind(source, source.kind_before_fault.get().map(Text::as_str)))
}

fn unpack(tree: Node, trees: &mut Vec<Node>, findings: &mut Findings) {
    let Some(items) = list_items(&tree) else {
        trees.extend(Some(tree).filter(|tree| !tree.is_null()));
        return;
    };
    let mut leaves = Vec::new();
    flatten(items, &mut leaves);
    if trees.len() + leaves.len() > MAX_DOCUMENTS {
        return findings.error(too_many_documents().at(&tree.origin));
    }
    for (index, item) in leaves.iter().enumerate() {
        if let Ok(item) = findings.check(detach(item, leaves.get(index + 1).copied())) {
            trees.push(item);
        }
    }
}

fn flatten<'a>(items: &'a [Node], leaves: &mut Vec<&'a Node>) {
    for item in items.iter().filter(|item| !item.is_null()) {
        match list_items(item) {
            Some(nested) => flatten(nested, leaves),
            None => leaves.push(item),
        }
    }
}

/// The items of a `List`, of a typed list such as `RoleList`, or of a bare list.
fn list_items(tree: &Node) -> Option<&[Node]> {
    let is_list = |kind: &str| kind == "List" || (kind.ends_with("List") && tree.get("items").is_some());
    match tree.text_at("kind").filter(|kind| is_list(kind)) {
        Some(_) => tree.field("items").map_or(Some(&[]), Node::as_list),
        None => tree.as_list(),
    }
}

/// Gives a list's item a source of its own, since each document is stored by itself.
///
/// That is its own part of the list's text if that stands alone, and otherwise the item written out again.
fn detach(item: &Node, next: Option<&Node>) -> Result<Node, Fault> {
    let list = &item.origin.source;
    let alone = |text| {
        let source = Source::new(text, list.file().cloned(), item.origin.line_in_input() - 1);
        parse(&source, &mut Extent::default())
    };
    if item.as_map().is_none() {
        return Ok(item.clone());
    }
    match own_text(item, next).and_then(|text| alone(text).ok()) {
        Some(copy) if copy.same_as(item) => Ok(copy),
        _ => alone(item.to_yaml_as_written()?),
    }
}

/// The item's lines, with the `- ` or whatever else precedes it on the first one blanked.
fn own_text(item: &Node, next: Option<&Node>) -> Option<String> {
    let (source, start) = (&item.origin.source, &item.origin);
    if next.is_some_and(|next| next.origin.line <= start.line) || start.column > 200 {
        return None;
    }
    let indent = start.column as usize - 1;
    let first: String = source.line(start.line)?.chars().skip(indent).collect();
    let is_flow = first.starts_with('{');
    let belongs = |line: &&str| {
        is_flow || line.bytes().take(indent).all(|byte| byte == b' ') || line.trim_start().starts_with('#')
    };
    let end = next.map_or(u32::MAX, |next| next.origin.line);
    let mut text = " ".repeat(indent) + &first + "\n";
    text.extend(
        (start.line + 1..end).map_while(|number| source.line(number)).take_while(belongs).flat_map(|line| [line, "\n"]),
    );
    if is_flow {
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<serde::de::IgnoredAny>();
        if let Some(Ok(_)) = values.next() {
            return Some(format!("{}\n", &text[..values.byte_offset()]));
        }
    }
    Some(text)
}
