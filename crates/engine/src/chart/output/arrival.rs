//! Compares what was written in the values with what arrived in a document.
//!
//! Whether a change does harm may hang on the field's type, which only the checks know: `yes` is a fine boolean and a
//! spoilt string. So each finding says when it [`Counts`], and travels with its node until then.

use std::collections::{HashMap, HashSet};

use super::Rendered;
use super::fields::entry;
use manifestry_gotemplate::yaml::{self, Kind, Misreading, ReadAs, Yaml};
use manifestry_gotemplate::{Altered, Cause, Change, Mark, Text};
use manifestry_value::{Alteration, Code, Counts, Fault, Node, Reading};

/// The users' values that are spoilt or lost, by the node at which that shows.
pub(super) type Alterations = HashMap<*const (), Vec<Alteration>>;

pub(super) fn address(node: &Yaml<'_>) -> *const () {
    std::ptr::from_ref(node).cast()
}

impl Rendered {
    /// Also gives the warnings: of the chart's own values, and of the user's unless they are kept for the checks.
    pub(super) fn compare(&self, path: &str, tree: &Yaml<'_>, text: &Text) -> (Alterations, Vec<Fault>) {
        let matters = |mark: Mark| mark.is_altered() || self.marks.may_be_users(mark);
        if !text.pieces(0..text.len()).any(|piece| matters(piece.mark)) {
            return Default::default();
        }
        let misread = yaml::misreadings(tree, text, &self.marks);
        let misread = misread.iter().map(|each| (address(each.node), each)).collect();
        let (alterations, warnings) = Default::default();
        let mut walk = Walk { rendered: self, path, text, misread, alterations, warnings };
        walk.node(tree, false);
        (walk.alterations, walk.warnings)
    }
}

struct Walk<'a, 'y> {
    rendered: &'a Rendered,
    path: &'a str,
    text: &'a Text,
    misread: HashMap<*const (), &'a Misreading<'a, 'y>>,
    alterations: Alterations,
    warnings: Vec<Fault>,
}

impl<'a> Walk<'a, '_> {
    fn marks(&self, node: &Yaml<'_>) -> impl Iterator<Item = Mark> + use<'a> {
        self.text.pieces(node.range.clone()).map(|piece| piece.mark)
    }

    fn node(&mut self, node: &Yaml<'_>, in_secret: bool) {
        let marks = &self.rendered.marks;
        if !self.misread.is_empty()
            && let Some(Misreading { mark, read_as, .. }) = self.misread.get(&address(node))
            && let Some((_, written)) = marks.first_written(*mark)
        {
            let counts = match read_as {
                ReadAs::OtherText => Counts::Always,
                ReadAs::OtherType => Counts::Untyped,
                ReadAs::Collection => Counts::InString,
            };
            self.report(node, Altered { written, change: Change::Misread, is_users: true }, counts, in_secret);
        }
        match &node.kind {
            Kind::Scalar(..) => self.scalar(node, node, Counts::InString, in_secret),
            Kind::List(items) => items.iter().for_each(|item| self.node(item, in_secret)),
            Kind::Map(_) => {
                let in_secret = in_secret || entry(node, "kind").is_some_and(|kind| yaml::key_text(kind) == "Secret");
                for (replaced, last) in super::repeated::replaced_entries(node) {
                    self.repeated(replaced, last, in_secret);
                }
                for (key, value) in node.entries() {
                    self.scalar(key, value, Counts::Always, in_secret);
                    self.node(value, in_secret);
                }
            }
        }
    }

    /// Reports at `node` what is spoilt in `scalar`, which is that node or its key.
    fn scalar(&mut self, scalar: &Yaml<'_>, node: &Yaml<'_>, spelling_counts: Counts, in_secret: bool) {
        let marks = &self.rendered.marks;
        if !marks.has_alterations() || !self.marks(scalar).any(Mark::is_altered) {
            return;
        }
        let mut seen = HashSet::new();
        for altered in marks.alterations(self.marks(scalar)) {
            let counts = if matches!(altered.change, Change::Respelled(_)) { spelling_counts } else { Counts::Always };
            if seen.insert(std::ptr::from_ref(altered.written)) {
                self.report(node, altered, counts, in_secret);
            }
        }
    }

    fn report(&mut self, node: &Yaml<'_>, altered: Altered<'_>, counts: Counts, in_secret: bool) {
        let is_secret = in_secret || altered.written.holds_secret() || self.marks(node).any(Mark::is_secret);
        let message = super::advice::for_change(altered, node, self.path, is_secret);
        let code = if altered.change == Change::Misformatted { Code::TypeMismatch } else { Code::AmbiguousScalar };
        let fault = Fault { secret: is_secret, ..Fault::new(code, message).at(&altered.written.origin) };
        // A null only says that there is no value.
        self.add(node, Alteration { fault, counts }, altered.is_users && !altered.written.is_null());
    }

    fn add(&mut self, node: &Yaml<'_>, alteration: Alteration, is_users: bool) {
        let is_string = matches!(node.reading(), Some(Reading::String(_)));
        if is_users && self.rendered.keeps_values {
            self.alterations.entry(address(node)).or_default().push(alteration);
        } else if alteration.counts == Counts::Always || is_string {
            self.warnings.push(alteration.fault);
        }
    }

    /// The user's value in a scalar, if there is one.
    fn users_value(&self, scalar: &Yaml<'_>) -> Option<&'a Node> {
        let marks = &self.rendered.marks;
        marks.causes(self.marks(scalar)).into_iter().find_map(|cause| match cause {
            Cause::Written(mark, node) if marks.is_users(mark) && node.text().is_some() => Some(node),
            _ => None,
        })
    }

    /// A key is printed twice, and YAML keeps only its `last` value.
    fn repeated(&mut self, replaced: &Yaml<'_>, last: &Yaml<'_>, in_secret: bool) {
        let Some(written) = super::repeated::lost(replaced, Some(last), &|scalar| self.users_value(scalar)) else {
            return;
        };
        let message = format!(
            "this value is lost: {} prints the key that holds it twice, and YAML keeps only the second. \
            Set this field with a patch instead, or have the template print the key once",
            self.path
        );
        let fault = Fault::new(Code::DuplicateKey, message).at(&written.origin);
        let fault = Fault { secret: in_secret || written.holds_secret(), ..fault };
        self.add(last, Alteration { fault, counts: Counts::Always }, true);
    }
}
