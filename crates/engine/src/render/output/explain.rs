//! Who set each field of a render, and what it replaced.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::{Location, SetBy};
use manifestry_value::{MASK, Node, Origin, Path, Step};

use crate::render::{Listing, Manifests, object, secrets};

#[derive(Debug, Clone, Default)]
pub struct ExplainFilter {
    /// `Kind/name` or `Kind`, in any case.
    pub object: Option<String>,
    /// Fields at or below it.
    pub path: Option<Path>,
}

/// One scalar, empty list or empty map of the output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExplainedField {
    /// `Kind/name`
    pub object: String,
    pub path: String,
    pub value: serde_json::Value,
    /// Where the value was written, or the expression that computed it.
    pub source: Location,
    /// In a record, the write that gave it this value. Absent if that was in a namespace that you cannot read.
    #[serde(default, rename = "setBy", skip_serializing_if = "Option::is_none")]
    pub set_by: Option<SetBy>,
    /// The expressions, parameters and references that carried it here, first step first.
    pub via: Vec<Location>,
    /// It is a schema's default, or was added to a chart's object because of what stands at `source`.
    pub default: bool,
    /// What it replaced, lowest layer first.
    pub overrode: Vec<Overridden>,
    pub conversions: Vec<Retyping>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Overridden {
    /// It never reached a type, so an unquoted `1.10` or `NO` is given as its text.
    pub value: serde_json::Value,
    pub source: Location,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Retyping {
    /// The value as it was written.
    pub value: String,
    pub from: String,
    pub to: String,
}

/// One line of the manifests, with secrets masked.
#[derive(Debug, Clone)]
pub struct ExplainedLine {
    pub text: String,
    /// The field whose value starts on this line.
    pub field: Option<ExplainedField>,
}

/// `manifests` must come from a render, since a record's bytes hold no origins.
pub fn explain(manifests: &Manifests, filter: &ExplainFilter) -> Vec<ExplainedField> {
    explain_part(manifests, filter, 0..usize::MAX)
}

/// The fields of these `ranks` among those that [`explain`] gives. The others are only counted.
pub fn explain_part(manifests: &Manifests, filter: &ExplainFilter, mut ranks: Range<usize>) -> Vec<ExplainedField> {
    let secret_lines = secret_lines(manifests);
    let is_wanted = |object: &&Node| {
        let id = object::id(object);
        filter
            .object
            .as_ref()
            .is_none_or(|wanted| [&id.to_string(), &id.kind].iter().any(|name| name.eq_ignore_ascii_case(wanted)))
    };
    let steps = filter.path.as_ref().map_or(&[][..], |path| &path.steps);
    let mut fields = Vec::new();
    for object in manifests.objects().iter().filter(is_wanted) {
        let (found, passed) = fields_of(object, steps, &secret_lines, ranks.clone());
        fields.extend(found);
        ranks = ranks.start.saturating_sub(passed)..ranks.end - passed;
    }
    fields
}

/// The whole YAML, line by line.
pub fn explain_lines(manifests: &Manifests) -> Vec<ExplainedLine> {
    Listing::of(manifests, Listing::ALL).into_lines()
}

pub(crate) fn secret_lines(manifests: &Manifests) -> secrets::Lines {
    let mut lines = secrets::Lines::default();
    manifests.objects().iter().for_each(|object| lines.add(object));
    lines
}

/// The fields of these `ranks` within the object, and how many fields the walk passed to find them.
pub(crate) fn fields_of(
    object: &Node,
    wanted: &[Step],
    secret_lines: &secrets::Lines,
    ranks: Range<usize>,
) -> (Vec<ExplainedField>, usize) {
    let (label, path) = (object::label(object), Path::default());
    let mut walk = Walk { object: label, path, secret_lines, ranks, passed: 0, fields: Vec::new() };
    walk.node(object, wanted, &[], &[]);
    (walk.fields, walk.passed)
}

struct Walk<'a> {
    object: String,
    path: Path,
    secret_lines: &'a secrets::Lines,
    ranks: Range<usize>,
    passed: usize,
    fields: Vec<ExplainedField>,
}

impl Walk<'_> {
    /// A list or map that was carried or replaced as a whole hands that history down: `via`, and `overrode`.
    fn node<'n>(&mut self, node: &'n Node, wanted: &[Step], via: &[&'n Origin], overrode: &[&'n Node]) {
        if self.passed >= self.ranks.end {
            return;
        }
        let via: Vec<&Origin> =
            node.trail().into_iter().flat_map(|trail| &trail.via).chain(via.iter().copied()).collect();
        let overrode: Vec<&Node> =
            overrode.iter().flat_map(|old| overridden_by(old).chain([*old])).chain(overridden_by(node)).collect();
        let (next, rest) = wanted.split_first().map_or((None, wanted), |(next, rest)| (Some(next), rest));
        let mut descend = |step: Step, child: &'n Node, overrode: Vec<&'n Node>| {
            self.path.steps.push(step);
            self.node(child, rest, &via, &overrode);
            self.path.steps.pop();
        };
        for (key, child) in node.entries() {
            // Asking for a secret key by its text would confirm a guess.
            let step = Step::Key(key.shown().into());
            if next.is_none_or(|next| *next == step) {
                descend(step, child, overrode.iter().filter_map(|old| old.get(key.as_str())).collect());
            }
        }
        for (index, item) in node.items().iter().enumerate() {
            if next.is_none_or(|next| *next == Step::Index(index) || next.picks(&item.masked())) {
                descend(Step::Index(index), item, overrode.iter().filter_map(|old| old.items().get(index)).collect());
            }
        }
        if next.is_none() && node.children().next().is_none() {
            if self.ranks.contains(&self.passed) {
                self.leaf(node, &via, &overrode);
            }
            self.passed += 1;
        }
    }

    fn leaf(&mut self, node: &Node, via: &[&Origin], overrode: &[&Node]) {
        let secret = node.holds_secret();
        let locate =
            |origin: &Origin, secret: bool| Location::new(origin, secret || self.secret_lines.contains(origin));
        let overridden = |old: &&Node| Overridden {
            value: if secret { MASK.into() } else { old.masked().with_text_kept().to_serde() },
            source: locate(&old.origin, secret),
        };
        let retyped = node.trail().into_iter().flat_map(|trail| &trail.retyped);
        let conversions = retyped.map(|change| {
            let (from, to) = change.type_names();
            Retyping { value: if secret { MASK.to_owned() } else { change.written.clone() }, from, to }
        });
        self.fields.push(ExplainedField {
            object: self.object.clone(),
            path: self.path.to_string(),
            value: node.masked().to_serde(),
            source: locate(&node.origin, secret),
            set_by: None,
            via: via.iter().map(|origin| locate(origin, false)).collect(),
            default: node.is_default(),
            overrode: overrode.iter().map(overridden).collect(),
            conversions: conversions.collect(),
        });
    }
}

fn overridden_by(node: &Node) -> impl Iterator<Item = &Node> {
    node.trail().into_iter().flat_map(|trail| &trail.overrode)
}
