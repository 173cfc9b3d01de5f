//! Documents as the trees that the rest of the pipeline works on.

use std::sync::Arc;

use super::Rendered;
use super::arrival::{Alterations, address};
use manifestry_gotemplate::Text;
use manifestry_gotemplate::yaml::{self, Kind, Yaml};
use manifestry_value::{Counts, Key, Node, Origin, Scalar, Source, Style, Value};

impl Rendered {
    /// The objects in a document: none if it holds only comments, and a `List`'s items in its place.
    ///
    /// A scalar's origin is the value in it, the user's before the chart's, or else the template line that printed it.
    pub(super) fn objects(&self, path: &str, tree: &Yaml<'_>, text: &Text, altered: &Alterations) -> Vec<Node> {
        let object = self.node(tree, text, &Origin::start_of(&Source::open("", Some(path.into()))), altered);
        match object.get("items").filter(|_| object.text_at("kind").is_some_and(|kind| kind.ends_with("List"))) {
            Some(items) => items.items().to_vec(),
            None => Vec::from_iter((!object.is_null()).then_some(object)),
        }
    }

    pub(super) fn node(&self, tree: &Yaml<'_>, text: &Text, fallback: &Origin, altered: &Alterations) -> Node {
        let mut node = self.traced(tree, text, fallback, altered);
        for alteration in altered.get(&address(tree)).into_iter().flatten() {
            // A string that was read as a list or map is intact if a string field gets the same text back.
            let is_intact = || text.bytes()[tree.range.start..].starts_with(node.to_json().as_bytes());
            if alteration.counts != Counts::InString || node.as_scalar().is_some() || !is_intact() {
                node.trail_mut().altered.push(alteration.clone());
            }
        }
        node
    }

    /// A user's key that is printed without quotes stays as it is, where Helm would make `false` of `NO`.
    fn key_text(&self, key: &Yaml<'_>, text: &Text) -> manifestry_value::Text {
        let is_users = || text.pieces(key.range.clone()).all(|piece| self.marks.is_users(piece.mark));
        match &key.kind {
            Kind::Scalar(written, _) if self.keeps_values && is_users() => (**written).into(),
            _ => yaml::key_text(key),
        }
    }

    fn traced(&self, tree: &Yaml<'_>, text: &Text, fallback: &Origin, altered: &Alterations) -> Node {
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
                Value::List(Arc::new(items.iter().map(|item| self.node(item, text, printed_at, altered)).collect()))
            }
            Kind::Map(_) => {
                let entry = |(key, item): (&Yaml<'_>, &Yaml<'_>)| {
                    let found = self.provenance(text, key.range.clone());
                    let written = found.keys.first().copied().or(found.values.first().map(|(value, _)| &value.origin));
                    let origin = written.or(found.templates.first()).unwrap_or(printed_at).clone();
                    (
                        Key { text: self.key_text(key, text), origin, secret: found.is_secret },
                        self.node(item, text, printed_at, altered),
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
