//! The fields that the results of time and randomness reached.

use std::collections::BTreeMap;

use super::fields::{Field, Turn, entry};
use super::{Document, Rendered};
use manifestry_gotemplate::Mark;
use manifestry_gotemplate::yaml::{self, Yaml};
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
}

impl Rendered {
    /// `namespace` is the release's.
    pub fn reaches(&self, documents: &[&Document], namespace: &str) -> Result<Vec<Reach>, Fault> {
        let (mut found, mut pairs) = (Vec::new(), 0);
        for document in documents {
            self.visit_fields(document, Mark::is_generated, &mut |field, scalar| {
                let keys =
                    field.steps.iter().filter_map(|turn| if let Turn::Key(key) = turn { Some(*key) } else { None });
                let mut marks =
                    keys.chain([scalar]).flat_map(|it| field.marks(it)).filter(|it| it.is_generated()).peekable();
                if marks.peek().is_some() && pairs <= MAX_PAIRS {
                    let calls = self.marks.generations(marks);
                    pairs += calls.len();
                    found.push(reach(field, scalar, calls, namespace));
                }
            });
        }
        let too_many =
            || Fault::new(Code::LimitExceeded, "generated values reach more fields than the limit of 100,000");
        if pairs > MAX_PAIRS { Err(too_many()) } else { Ok(found) }
    }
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
    }
}
