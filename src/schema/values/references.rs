//! Where a `$ref` leads. It never leaves the schema.

use std::collections::HashMap;

use crate::value::{Code, Fault, Node};

pub(super) struct References<'a> {
    root: &'a Node,
    /// Subschemas by `$id`, and by `#anchor`.
    named: HashMap<String, &'a Node>,
}

impl<'a> References<'a> {
    pub fn new(root: &'a Node) -> Self {
        let mut named = HashMap::new();
        root.for_each(&mut |node| {
            let id = node.text_at("$id").map(|id| id.trim_end_matches('#').to_owned());
            let anchors =
                ["$anchor", "$dynamicAnchor"].map(|keyword| node.text_at(keyword).map(|name| format!("#{name}")));
            for name in anchors.into_iter().chain([id]).flatten() {
                named.entry(name).or_insert(node);
            }
        });
        Self { root, named }
    }

    /// `resource` is the nearest enclosing schema with an `$id`. Gives the target, and the resource that holds it.
    pub fn resolve(&self, reference: &Node, resource: &'a Node) -> Result<(&'a Node, &'a Node), Fault> {
        let text = reference.text().unwrap_or("?");
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let resources = match address {
            "" => [Some(resource), Some(self.root)],
            _ => [self.named.get(address).copied(), self.relative(address, resource)],
        };
        let found = resources.into_iter().flatten().find_map(|resource| {
            let target = match fragment.strip_prefix('/') {
                Some(pointer) => follow(resource, &percent_decoded(pointer)),
                None if fragment.is_empty() => Some(resource),
                None => self.named.get(&format!("#{fragment}")).copied(),
            };
            Some((target?, resource))
        });
        found.ok_or_else(|| {
            let message = format!("the `$ref` {} leads to nothing within this schema; nothing is fetched, so copy what it needs into `$defs`", reference.shown());
            Fault::new(Code::InvalidSchema, message).about(reference)
        })
    }

    fn relative(&self, address: &str, resource: &Node) -> Option<&'a Node> {
        let (folder, _) = resource.text_at("$id")?.rsplit_once('/')?;
        self.named.get(&format!("{folder}/{address}")).copied()
    }
}

/// Follows a JSON pointer, given without its leading slash.
pub(super) fn follow<'a>(root: &'a Node, pointer: &str) -> Option<&'a Node> {
    pointer.split('/').try_fold(root, |node, token| child(node, &unescaped(token)))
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
