//! A walk over the scalars that a document's objects hold, for what must name a field by its object and path.

use super::{Document, Rendered};
use manifestry_gotemplate::yaml::{self, Kind, Yaml};
use manifestry_gotemplate::{Mark, Text};
use manifestry_value::{MASK, Path, Step};

pub(super) struct Field<'a, 'y> {
    text: &'a Text,
    pub object: &'a Yaml<'y>,
    pub steps: Vec<Turn<'a, 'y>>,
}

pub(super) enum Turn<'a, 'y> {
    Key(&'a Yaml<'y>),
    Item(usize, &'a Yaml<'y>),
}

impl Rendered {
    /// `Kind/name` for each object of a document, with secrets masked.
    pub fn object_labels(&self, document: &Document) -> Vec<String> {
        let mut labels = Vec::new();
        self.visit_fields(document, |_| true, &mut |field, scalar| {
            labels.extend(field.name().filter(|name| std::ptr::addr_eq(*name, scalar)).map(|_| field.object_label()));
        });
        labels
    }

    /// Calls `visit` for each scalar and empty collection of a document, if any of its text has a mark that `matters`.
    pub(super) fn visit_fields(
        &self,
        document: &Document,
        matters: impl Fn(Mark) -> bool,
        visit: &mut impl FnMut(&Field<'_, '_>, &Yaml<'_>),
    ) {
        let Some(parsed) = &document.parsed else { return };
        let (text, tree) = (parsed.borrow_owner(), parsed.borrow_dependent());
        if text.pieces(0..text.len()).any(|piece| matters(piece.mark)) {
            let is_list = entry(tree, "kind").is_some_and(|kind| yaml::key_text(kind).ends_with("List"));
            let objects = match entry(tree, "items").map(|items| &items.kind) {
                Some(Kind::List(items)) if is_list => &items[..],
                _ => std::slice::from_ref(tree),
            };
            objects.iter().for_each(|object| Field { text, object, steps: Vec::new() }.descend(object, visit));
        }
    }
}

pub(super) fn entry<'a, 'y>(map: &'a Yaml<'y>, name: &str) -> Option<&'a Yaml<'y>> {
    map.entries().rev().find(|(key, _)| matches!(&key.kind, Kind::Scalar(key, _) if key == name)).map(|(_, it)| it)
}

impl<'a, 'y> Field<'a, 'y> {
    fn descend(&mut self, node: &'a Yaml<'y>, visit: &mut impl FnMut(&Field<'_, '_>, &Yaml<'_>)) {
        let items = if let Kind::List(items) = &node.kind { &items[..] } else { &[] };
        let items = items.iter().enumerate().map(|(index, item)| (Turn::Item(index, item), item));
        let mut is_empty = true;
        for (turn, child) in items.chain(node.entries().map(|(key, value)| (Turn::Key(key), value))) {
            is_empty = false;
            self.steps.push(turn);
            self.descend(child, visit);
            self.steps.pop();
        }
        if is_empty {
            visit(self, node);
        }
    }

    pub fn marks(&self, scalar: &Yaml<'_>) -> impl Iterator<Item = Mark> + use<'a> {
        self.text.pieces(scalar.range.clone()).map(|piece| piece.mark)
    }

    pub fn metadata(&self, name: &str) -> Option<&'a Yaml<'y>> {
        entry(entry(self.object, "metadata")?, name)
    }

    pub fn name(&self) -> Option<&'a Yaml<'y>> {
        self.metadata("name").or_else(|| self.metadata("generateName"))
    }

    fn shown(&self, scalar: Option<&Yaml<'_>>) -> manifestry_value::Text {
        let shown = |scalar| if self.marks(scalar).any(Mark::is_secret) { MASK.into() } else { yaml::key_text(scalar) };
        scalar.map(shown).unwrap_or_default()
    }

    /// `Kind/name`, with secrets masked.
    pub fn object_label(&self) -> String {
        format!("{}/{}", self.shown(entry(self.object, "kind")), self.shown(self.name()))
    }

    /// With secrets masked.
    pub fn path(&self) -> Path {
        let step = |turn: &Turn<'_, '_>| match turn {
            Turn::Key(key) => Step::Key(self.shown(Some(key))),
            Turn::Item(index, _) => Step::Index(*index),
        };
        Path { steps: self.steps.iter().map(step).collect() }
    }

    /// The scalar's text with `*` for what is generated.
    pub fn pattern(&self, scalar: &Yaml<'_>) -> manifestry_value::Text {
        if !self.marks(scalar).any(Mark::is_generated) {
            return yaml::key_text(scalar);
        }
        let mut pattern = String::new();
        for piece in self.text.pieces(scalar.range.clone()) {
            match piece.mark.is_generated() {
                true if pattern.ends_with('*') => {}
                true => pattern.push('*'),
                false => pattern += &String::from_utf8_lossy(&self.text.bytes()[piece.range]),
            }
        }
        pattern.trim_matches(['"', '\'']).into()
    }
}
