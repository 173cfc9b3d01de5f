//! Documents as the trees that the rest of the pipeline works on.

use std::sync::Arc;

use super::Rendered;
use manifestry_gotemplate::Text;
use manifestry_gotemplate::yaml::{self, Kind, Yaml};
use manifestry_value::{Key, Node, Origin, Scalar, Source, Style, Value};

impl Rendered {
    /// The objects in a document: none if it holds only comments, and a `List`'s items in its place.
    ///
    /// A scalar's origin is the value in it, the user's before the chart's, or else the template line that printed it.
    pub(super) fn objects(&self, path: &str, tree: &Yaml<'_>, text: &Text) -> Vec<Node> {
        let object = self.node(tree, text, &Origin::start_of(&Source::open("", Some(path.into()))));
        match object.get("items").filter(|_| object.text_at("kind").is_some_and(|kind| kind.ends_with("List"))) {
            Some(items) => items.items().to_vec(),
            None => Vec::from_iter((!object.is_null()).then_some(object)),
        }
    }

    fn node(&self, tree: &Yaml<'_>, text: &Text, fallback: &Origin) -> Node {
        let start = tree.range.start.min(text.len().saturating_sub(1));
        let found = self.provenance(text, start..tree.range.end.max(start + 1));
        let printed_at = found.templates.first().unwrap_or(fallback);
        let value = match &tree.kind {
            // The lines of a block are not those of any source.
            Kind::Scalar(string, style) => {
                let style = if *style == Style::Literal { Style::Quoted } else { *style };
                Value::Scalar(Scalar { secret: found.is_secret, ..Scalar::new(&**string, style) })
            }
            Kind::List(items) => {
                Value::List(Arc::new(items.iter().map(|item| self.node(item, text, printed_at)).collect()))
            }
            Kind::Map(_) => {
                let entry = |(key, item): (&Yaml<'_>, &Yaml<'_>)| {
                    let found = self.provenance(text, key.range.clone());
                    let written = found.keys.first().copied().or(found.values.first().map(|(value, _)| &value.origin));
                    let origin = written.or(found.templates.first()).unwrap_or(printed_at).clone();
                    (
                        Key { text: yaml::key_text(key), origin, secret: found.is_secret },
                        self.node(item, text, printed_at),
                    )
                };
                Value::Map(Arc::new(tree.entries().map(entry).collect()))
            }
        };
        let Some((written, overridden)) = found.values.first() else {
            return Node::new(value, found.keys.first().copied().unwrap_or(printed_at).clone());
        };
        let mut node = Node::new(value, written.origin.clone());
        // The layers of an application have a history of their own.
        let trail = node.trail_mut();
        written.trail().inspect(|own| trail.clone_from(own));
        trail.via.extend(found.values[1..].iter().map(|(value, _)| &value.origin).chain(&found.templates).cloned());
        trail.overrode.splice(..0, overridden.iter().rev().map(|old| (*old).clone()));
        node
    }
}
