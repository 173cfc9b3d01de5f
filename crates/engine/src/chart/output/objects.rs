//! Documents as the trees that the rest of the pipeline works on.

use std::sync::Arc;

use super::Rendered;
use super::arrival::{Alterations, address};
use manifestry_gotemplate::yaml::{self, Fit, Kind, Yaml};
use manifestry_gotemplate::{Mark, Text};
use manifestry_value::{Counts, Key, Node, Origin, Scalar, Source, Style, Value};

impl Rendered {
    /// The objects in a document: none if it holds only comments, and a `List`'s items in its place.
    pub(super) fn objects(
        &self,
        path: &str,
        tree: &Yaml<'_>,
        text: &Text,
        altered: &Alterations,
        fit: Option<Fit>,
    ) -> Vec<Node> {
        let fallback = Origin::start_of(&Source::open("", Some(path.into())));
        let fit = fit.as_ref().filter(|_| altered.is_empty());
        let known = fit.and_then(|fit| fit.traced(&self.marks, |tree, text| self.node(tree, text, &fallback)));
        let object = Tracer { rendered: self, text, altered, fit }.node(tree, &fallback, known);
        match object.get("items").filter(|_| object.text_at("kind").is_some_and(|kind| kind.ends_with("List"))) {
            Some(items) => items.items().to_vec(),
            None => Vec::from_iter((!object.is_null()).then_some(object)),
        }
    }

    /// A scalar's origin is the value in it, the user's before the chart's, or else the template line that printed it.
    pub(super) fn node(&self, tree: &Yaml<'_>, text: &Text, fallback: &Origin) -> Node {
        Tracer { rendered: self, text, altered: &Alterations::default(), fit: None }.node(tree, fallback, None)
    }
}

struct Tracer<'a> {
    rendered: &'a Rendered,
    text: &'a Text,
    altered: &'a Alterations,
    fit: Option<&'a Fit>,
}

impl Tracer<'_> {
    /// `known` is what the text's shape has in this place.
    fn node(&self, tree: &Yaml<'_>, fallback: &Origin, known: Option<&Node>) -> Node {
        if let Some(known) = known.filter(|_| self.is_as_in_shape(tree)) {
            return known.clone();
        }
        let mut node = self.traced(tree, fallback, known);
        for alteration in self.altered.get(&address(tree)).into_iter().flatten() {
            // A string that was read as a list or map is intact if a string field gets the same text back.
            let is_intact = || self.text.bytes()[tree.range.start..].starts_with(node.to_json().as_bytes());
            if alteration.counts != Counts::InString || node.as_scalar().is_some() || !is_intact() {
                node.trail_mut().altered.push(alteration.clone());
            }
        }
        node
    }

    fn is_as_in_shape(&self, tree: &Yaml<'_>) -> bool {
        let mut last = tree;
        while let Kind::List(children) | Kind::Map(children) = &last.kind
            && let Some(child) = children.last()
        {
            last = child;
        }
        self.fit.is_some_and(|fit| fit.is_same(self.bytes_of(tree).start..self.bytes_of(last).end))
    }

    /// Those that give it its origin, which are never none.
    fn bytes_of(&self, tree: &Yaml<'_>) -> std::ops::Range<usize> {
        let start = tree.range.start.min(self.text.len().saturating_sub(1));
        start..tree.range.end.max(start + 1)
    }

    fn key(&self, key: &Yaml<'_>, fallback: &Origin) -> Key {
        let Self { rendered, text, .. } = self;
        // A user's key that is printed without quotes stays as it is, where Helm would make `false` of `NO`.
        let is_users = || text.pieces(key.range.clone()).all(|piece| rendered.marks.is_users(piece.mark));
        let name = match &key.kind {
            Kind::Scalar(written, _) if rendered.keeps_values && is_users() => (**written).into(),
            _ => yaml::key_text(key),
        };
        let found = rendered.provenance(text, key.range.clone());
        let written = found.keys.first().copied().or(found.values.first().map(|(value, _)| &value.origin));
        Key {
            text: name,
            origin: written.or(found.templates.first()).unwrap_or(fallback).clone(),
            secret: found.is_secret,
        }
    }

    fn traced(&self, tree: &Yaml<'_>, fallback: &Origin, known: Option<&Node>) -> Node {
        // Children fall back on the template's line. That is their parent's origin only if no value printed its start.
        let is_plain = || self.text.pieces(self.bytes_of(tree)).all(|piece| piece.mark == Mark::NONE);
        if let Some((known, fit)) = known.zip(self.fit)
            && fit.has_same_origins(self.bytes_of(tree))
            && (known.as_scalar().is_some() || is_plain())
        {
            return known.with_value(self.value(tree, &known.origin, false, Some(known)));
        }
        let found = self.rendered.provenance(self.text, self.bytes_of(tree));
        let printed_at = found.templates.first().unwrap_or(fallback);
        let value = self.value(tree, printed_at, found.is_secret, known);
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

    fn value(&self, tree: &Yaml<'_>, printed_at: &Origin, secret: bool, known: Option<&Node>) -> Value {
        match &tree.kind {
            // The lines of a block are not those of any source.
            Kind::Scalar(string, style) => {
                let style = if *style == Style::Literal { Style::Quoted } else { *style };
                Value::Scalar(Scalar { secret, ..Scalar::new(&**string, style) })
            }
            Kind::List(items) => {
                let item = |(index, item)| self.node(item, printed_at, known.and_then(|it| it.items().get(index)));
                Value::List(Arc::new(items.iter().enumerate().map(item).collect()))
            }
            Kind::Map(children) => {
                // If two of the shape's keys are equal, its map is shorter, and its entries no longer line up with these.
                let known = known.and_then(Node::as_map).filter(|known| 2 * known.len() == children.len());
                let entry = |(index, (key, item))| {
                    let (known_key, known_item) = known.and_then(|known| known.get_index(index)).unzip();
                    let known_key = known_key.filter(|_| self.is_as_in_shape(key)).cloned();
                    (known_key.unwrap_or_else(|| self.key(key, printed_at)), self.node(item, printed_at, known_item))
                };
                Value::Map(Arc::new(tree.entries().enumerate().map(entry).collect()))
            }
        }
    }
}
