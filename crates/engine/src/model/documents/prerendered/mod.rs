//! An application whose objects a client has rendered, as `apply` does for a GitOps repository.

mod provenance;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use manifestry_value::{Code, Node};

pub use self::provenance::{Commit, Provenance, Spot};
use super::fields::Fields;
use super::source::reference;
use crate::model::{Diagnostic, DocumentKey, Kind, Labels, Name, Reference};

#[derive(Debug)]
pub struct Prerendered {
    /// The sensitive set that holds what the objects have placeholders for.
    pub secrets: Option<Reference>,
    /// What the client's render and checks refused.
    pub errors: Vec<Finding>,
    /// Why the objects are not those that the cluster has, though nothing is wrong with them.
    pub history_only: Vec<Finding>,
    pub objects: Vec<Node>,
    pub provenance: Provenance,
    /// The document's line of each field of the objects.
    lines: OnceLock<Vec<u32>>,
}

/// A diagnostic without its place, which changes whenever lines move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    pub code: Code,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl From<&Diagnostic> for Finding {
    fn from(Diagnostic { code, message, object, path, .. }: &Diagnostic) -> Self {
        Self { code: *code, message: message.clone(), object: object.clone(), path: path.clone() }
    }
}

impl Prerendered {
    /// The label of one that has no objects because its render failed.
    pub const NOT_RENDERED: &str = "manifestry/not-rendered";
    /// The label of one whose objects define other applications.
    pub const PARENT: &str = "manifestry/parent";
    /// The label of one that the Repository document itself names.
    pub const ROOT: &str = "manifestry/root";
    /// The label that names the application whose objects define this one.
    pub const MADE_BY: &str = "manifestry/made-by";
    /// The label that names that application's cluster, if it is another.
    pub const MADE_IN: &str = "manifestry/made-in";
    /// The labels that only say where it stands among its repository's applications.
    pub const LINEAGE: [&str; 4] = [Self::PARENT, Self::ROOT, Self::MADE_BY, Self::MADE_IN];

    /// Whether these are the labels of a repository's application.
    pub fn is_of_repository(labels: &Labels) -> bool {
        labels.contains_key(Self::ROOT) || labels.contains_key(Self::MADE_BY)
    }

    /// The application that defines the one with this key and these labels.
    pub fn parent_of(key: &DocumentKey, labels: &Labels) -> Option<DocumentKey> {
        let cluster = labels.get(Self::MADE_IN).map(|cluster| format!("{cluster}/")).unwrap_or_default();
        key.sibling(&format!("{cluster}{}", labels.get(Self::MADE_BY)?)).ok()
    }

    pub(super) fn read(fields: &Fields<'_, '_>, namespace: &Name) -> Self {
        fields.allow_only(&["secrets", "errors", "historyOnly", "objects", "provenance"]);
        let findings = |name| {
            let read = |entry: &Fields<'_, '_>| {
                let refuse = |why| fields.refuse(name, format!("an item of `{name}` is no diagnostic: {why}"));
                serde_json::from_value(entry.node.to_serde()).map_err(refuse).ok()
            };
            fields.each(name, read)
        };
        let (errors, objects): (Vec<Finding>, _) = (findings("errors"), fields.require("objects").list("objects"));
        let is_typed = |object: &Node| object.text_at("apiVersion").and(object.text_at("kind")).is_some();
        if errors.is_empty() && !objects.iter().all(is_typed) {
            fields.refuse("objects", "each of `objects` needs an `apiVersion` and a `kind`");
        }
        let provenance = fields.text("provenance").and_then(|text| {
            let refuse = |why| fields.refuse("provenance", format!("`provenance` cannot be read: {why}"));
            Provenance::parse(text).map_err(refuse).ok()
        });
        Self {
            secrets: reference(fields, "secrets", Kind::ParameterSet, namespace),
            errors,
            history_only: findings("historyOnly"),
            objects: objects.to_vec(),
            provenance: provenance.unwrap_or_default(),
            lines: OnceLock::new(),
        }
    }

    /// Where the field on this line of the document was written in the repository, and by which commit if that is known.
    pub fn written_at(&self, line: u32) -> Option<(&str, u32, Option<&Commit>)> {
        let lines = self.lines.get_or_init(|| {
            let mut lines = Vec::new();
            let mut note = |node: &Node| lines.extend(Self::is_field(node).then_some(node.origin.line));
            self.objects.iter().for_each(|object| object.for_each(&mut note));
            lines
        });
        self.provenance.written_at(lines.binary_search(&line).ok()?)
    }

    /// Whether it is a scalar, or an empty list or map. The provenance has an entry for each, in written order.
    pub fn is_field(node: &Node) -> bool {
        node.children().next().is_none()
    }

    /// A document's text without its last line, if that is its provenance. Two texts that agree in this part render alike.
    pub fn without_provenance(text: &str) -> Option<&str> {
        let (rest, last) = text.strip_suffix('\n')?.rsplit_once('\n')?;
        (last.starts_with("    provenance: ") && !last.contains('\r')).then_some(rest)
    }
}
