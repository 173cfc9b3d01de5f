//! The fields that the results of time and randomness reached.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::fields::{Field, Turn, entry};
use super::{Document, Rendered};
use manifestry_gotemplate::yaml::{self, Yaml};
use manifestry_gotemplate::{Cause, Marks};
use manifestry_value::{Code, Fault, Path, Step, Text};

/// How many pairs of a call and a field there may be, since each is stored.
const MAX_PAIRS: usize = 100_000;

pub struct Reach {
    /// `Kind/name`, with secrets masked as in `path`.
    pub object: String,
    pub path: Path,
    /// What tells it from other fields, and stays the same while the objects around it change. It may hold secrets.
    /// A field in the release's namespace has two: one that moves with the release, and one that stays.
    pub identities: Vec<String>,
    /// Each call by its number, with whether only its checksum is here.
    pub calls: BTreeMap<usize, bool>,
    pub is_name: bool,
    pub is_in_secret: bool,
    pub text: Text,
    /// The stretches of the text that are generated, or of what it is the base64 of.
    pub parts: Vec<Part>,
    /// It is one word, with one such stretch.
    pub is_whole: bool,
    /// Where to look for it in another render of the chart. It may hold secrets.
    pub address: Address,
}

pub struct Part {
    pub text: String,
    pub calls: Vec<usize>,
    /// Whether one of the chart's values went into it too.
    pub has_values: bool,
}

pub struct Address {
    pub kind: Text,
    pub namespace: Text,
    pub name: Text,
    pub path: Path,
}

impl Rendered {
    /// `namespace` is the release's.
    pub fn reaches(&self, documents: &[&Document], namespace: &str) -> Result<Vec<Reach>, Fault> {
        let (mut found, mut pairs, mut room) = (Vec::new(), 0, MAX_PAIRS);
        for document in documents {
            // Few fields hold any, and most are passed over by these bounds alone.
            let Some(text) = document.parsed.as_ref().map(|parsed| parsed.borrow_owner()) else { continue };
            let generated = text.pieces(0..text.len()).filter(|piece| piece.mark.is_generated());
            let Some(bounds) = generated.map(|piece| piece.range).reduce(|all, next| all.start..next.end) else {
                continue;
            };
            let is_near = |node: &&Yaml<'_>| node.range.start < bounds.end && bounds.start < node.range.end;
            self.visit_fields(document, |_| true, &mut |field, scalar| {
                let keys =
                    field.steps.iter().filter_map(|turn| if let Turn::Key(key) = turn { Some(*key) } else { None });
                let mut marks = keys
                    .chain([scalar])
                    .filter(is_near)
                    .flat_map(|it| field.marks(it))
                    .filter(|it| it.is_generated())
                    .peekable();
                if marks.peek().is_some() && pairs <= MAX_PAIRS {
                    let calls = self.marks.generations(marks);
                    pairs += calls.len();
                    let mut parts = Vec::new();
                    let is_bare = add_parts(&self.marks, &document.text, scalar.range.clone(), &mut parts, &mut room);
                    let is_whole = is_bare && parts.len() == 1;
                    found.push(Reach { parts, is_whole, ..reach(field, scalar, calls, namespace) });
                }
            });
        }
        let too_many =
            || Fault::new(Code::LimitExceeded, "generated values reach more fields than the limit of 100,000");
        if pairs > MAX_PAIRS { Err(too_many()) } else { Ok(found) }
    }

    /// All keys and scalars, but for what the calls `without` put into them.
    pub fn scalars(&self, documents: &[&Document], without: &BTreeSet<usize>) -> String {
        let mut all = String::new();
        for document in documents {
            self.visit_fields(document, |_| true, &mut |field, scalar| {
                let key = if let Some(Turn::Key(key)) = field.steps.last() { Some(*key) } else { None };
                for part in key.into_iter().chain([scalar]) {
                    let calls = self.marks.generations(field.marks(part).filter(|mark| mark.is_generated()));
                    let is_left_out = calls.keys().any(|call| without.contains(call));
                    all += &if is_left_out { field.pattern(part) } else { yaml::key_text(part) };
                    all.push('\0');
                }
            });
        }
        all
    }
}

/// Says whether all else in `range` is letters and digits. `room` is for how many more calls may be listed.
fn add_parts(
    marks: &Marks,
    text: &manifestry_gotemplate::Text,
    range: Range<usize>,
    parts: &mut Vec<Part>,
    room: &mut usize,
) -> bool {
    let (pieces, mut is_bare) = (Vec::from_iter(text.pieces(range)), true);
    for run in pieces.chunk_by(|one, other| one.mark.is_generated() == other.mark.is_generated()) {
        let own = String::from_utf8_lossy(&text.bytes()[run[0].range.start..run[run.len() - 1].range.end]);
        let own = own.trim_matches(|it: char| it.is_whitespace() || it == '"' || it == '\'');
        if !run[0].mark.is_generated() || own.is_empty() || *room == 0 {
            is_bare &= own.chars().all(char::is_alphanumeric);
        } else if let Some(inside) = marks.unwrapped(own).filter(|inside| inside.len() < own.len()) {
            is_bare &= add_parts(marks, inside, 0..inside.len(), parts, room);
        } else {
            let causes = marks.causes(run.iter().map(|piece| piece.mark));
            let call = |cause: &Cause<'_>| if let Cause::Generated(call) = cause { Some(*call) } else { None };
            let calls = Vec::from_iter(causes.iter().filter_map(call));
            *room = room.saturating_sub(causes.len());
            parts.push(Part { text: own.to_owned(), has_values: calls.len() < causes.len(), calls });
        }
    }
    is_bare
}

fn reach(field: &Field<'_, '_>, scalar: &Yaml<'_>, calls: BTreeMap<usize, bool>, namespace: &str) -> Reach {
    let pattern = |scalar: Option<&Yaml<'_>>| scalar.map(|scalar| field.pattern(scalar)).unwrap_or_default();
    // An item's position changes when another is put before it.
    let step = |turn: &Turn<'_, '_>| match turn {
        Turn::Key(key) => Step::Key(field.pattern(key)),
        Turn::Item(_, item) => entry(item, "name").map_or(Step::EveryItem, |name| Step::Matching {
            key: "name".into(),
            value: field.pattern(name),
            or_add: false,
            is_string: false,
        }),
    };
    let (kind, mut steps) = (pattern(entry(field.object, "kind")), Vec::from_iter(field.steps.iter().map(step)));
    let exact = |(turn, step): (&Turn<'_, '_>, &Step)| match turn {
        Turn::Item(index, _) if *step == Step::EveryItem => Step::Index(*index),
        _ => step.clone(),
    };
    let exact = Path { steps: field.steps.iter().zip(&steps).map(exact).collect() };
    let is_in_secret =
        kind == "Secret" && matches!(steps.first(), Some(Step::Key(key)) if key == "data" || key == "stringData");
    if is_in_secret {
        steps[0] = Step::Key("data".into());
    }
    let (written, name, path) = (pattern(field.metadata("namespace")), pattern(field.name()), Path { steps });
    let namespaces: &[&str] = if written.is_empty() || written == namespace { &[namespace, ""] } else { &[&written] };
    Reach {
        object: field.object_label(),
        path: field.path(),
        identities: namespaces.iter().map(|namespace| format!("{kind}/{namespace}/{name} {path}")).collect(),
        calls,
        is_name: field.name().is_some_and(|name| std::ptr::addr_eq(name, scalar)),
        is_in_secret,
        text: yaml::key_text(scalar),
        parts: Vec::new(),
        is_whole: false,
        address: Address { namespace: namespaces[0].into(), kind, name, path: exact },
    }
}
