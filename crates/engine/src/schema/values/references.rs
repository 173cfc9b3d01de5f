//! Where a `$ref` leads. It never leaves the schema.

use std::collections::HashMap;

use jsonschema::{Uri, uri};

use super::export::Shape;
use manifestry_value::{Code, Fault, Node};

/// What a schema with no `$id` is taken to have.
const UNNAMED: &str = "file:///schema/";

pub(super) struct References<'a> {
    root: &'a Node,
    /// The address of each resource, by that of its node.
    addresses: HashMap<*const Node, Uri<String>>,
    /// Resources by their address, and subschemas by that with `#anchor`.
    named: HashMap<String, &'a Node>,
    /// How often each `$dynamicAnchor` is declared. `$recursiveAnchor` has the empty name.
    dynamic: HashMap<&'a str, usize>,
    /// Up to draft 7, an `$id` beside a `$ref` is ignored.
    is_old: bool,
    id: &'static str,
}

impl<'a> References<'a> {
    pub fn new(root: &'a Node) -> Self {
        let draft = root.text_at("$schema").unwrap_or_default();
        let (is_old, id) = (draft.contains("draft-0"), if draft.contains("draft-04") { "id" } else { "$id" });
        let mut references =
            Self { root, addresses: HashMap::new(), named: HashMap::new(), dynamic: HashMap::new(), is_old, id };
        uri::from_str(UNNAMED).iter().for_each(|base| references.index(root, base));
        references
    }

    fn index(&mut self, node: &'a Node, outer: &Uri<String>) {
        let is_root = std::ptr::eq(node, self.root);
        let id = node
            .text_at(self.id)
            .or(node.text_at("$id"))
            .filter(|_| is_root || !(self.is_old && node.get("$ref").is_some()));
        let (address, anchor) = id.map_or(("", ""), |id| id.split_once('#').unwrap_or((id, "")));
        let own = (is_root || !address.is_empty()).then(|| joined(outer, address).unwrap_or_else(|| outer.clone()));
        let base = own.as_ref().unwrap_or(outer);
        if own.is_some() {
            self.named.entry(base.to_string()).or_insert(node);
            self.addresses.insert(node, base.clone());
        }
        for anchor in [Some(anchor), node.text_at("$anchor"), node.text_at("$dynamicAnchor")].into_iter().flatten() {
            self.named.entry(format!("{base}#{anchor}")).or_insert(node);
        }
        let is_recursive = node.get("$recursiveAnchor").and_then(Node::as_bool) == Some(true);
        for name in node.text_at("$dynamicAnchor").into_iter().chain(is_recursive.then_some("")) {
            *self.dynamic.entry(name).or_default() += 1;
        }
        for (keyword, value) in node.entries() {
            let parts = match (keyword.as_str(), Shape::of(keyword.as_str())) {
                ("enum" | "const" | "default" | "examples", _) => continue,
                ("$defs" | "definitions", _) => value.children().collect(),
                // People keep definitions under names of their own.
                (_, Shape::None) => vec![value],
                (_, shape) => shape.subschemas(value),
            };
            parts.into_iter().filter(|part| part.as_map().is_some()).for_each(|part| self.index(part, base));
        }
    }

    pub fn is_resource(&self, node: &Node) -> bool {
        self.addresses.contains_key(&std::ptr::from_ref(node))
    }

    /// `resource` is the nearest enclosing schema with an `$id`. Gives the target, and the resource that holds it.
    pub fn resolve(&self, keyword: &str, reference: &Node, resource: &'a Node) -> Result<(&'a Node, &'a Node), Fault> {
        let text = reference.text().unwrap_or("?");
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let address_of = |resource: &Node| self.addresses.get(&std::ptr::from_ref(resource));
        // Generated schemas give each part an `$id`, and still point from the root.
        let resources = match address {
            "" => [Some(resource), Some(self.root)],
            _ => {
                [resource, self.root].map(|from| self.named.get(joined(address_of(from)?, address)?.as_str()).copied())
            }
        };
        let found = resources.into_iter().flatten().find_map(|resource| match fragment.strip_prefix('/') {
            Some(pointer) => {
                percent_decoded(pointer).split('/').try_fold((resource, resource), |(node, resource), token| {
                    child(node, &unescaped(token))
                        .map(|next| (next, if self.is_resource(next) { next } else { resource }))
                })
            }
            None if fragment.is_empty() => Some((resource, resource)),
            None => Some((*self.named.get(&format!("{}#{fragment}", address_of(resource)?))?, resource)),
        });
        let (target, resource) = found.ok_or_else(|| {
            let message = format!("the `$ref` {} leads to nothing within this schema; nothing is fetched, so copy what it needs into `$defs`", reference.shown());
            Fault::new(Code::InvalidSchema, message).about(reference)
        })?;

        let is_dynamic = match keyword {
            "$dynamicRef" => target.text_at("$dynamicAnchor") == Some(fragment),
            _ => keyword == "$recursiveRef" && target.get("$recursiveAnchor").and_then(Node::as_bool) == Some(true),
        };
        if !is_dynamic || self.dynamic.get(fragment) == Some(&1) {
            return Ok((target, resource));
        }
        // The outermost declaration counts, and every way starts at the root.
        let in_root = address_of(self.root).and_then(|root| self.named.get(&format!("{root}#{fragment}")).copied());
        let declares = |node: &&Node| {
            node.text_at("$dynamicAnchor") == Some(fragment)
                || fragment.is_empty() && node.get("$recursiveAnchor").and_then(Node::as_bool) == Some(true)
        };
        in_root.filter(declares).map(|target| (target, self.root)).ok_or_else(|| {
            let message = format!(
                "where this `{keyword}` leads depends on the way to it, which is not supported; write a `$ref`"
            );
            Fault::new(Code::InvalidSchema, message).about(reference)
        })
    }
}

fn joined(base: &Uri<String>, address: &str) -> Option<Uri<String>> {
    const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b' ');
    uri::resolve_against(&base.borrow(), &percent_encoding::utf8_percent_encode(address, ESCAPED).to_string()).ok()
}

pub(super) fn unescaped(token: &str) -> String {
    token.replace("~1", "/").replace("~0", "~")
}

pub(super) fn child<'a>(node: &'a Node, token: &str) -> Option<&'a Node> {
    node.get(token).or_else(|| node.items().get(token.parse::<usize>().ok()?))
}

fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
