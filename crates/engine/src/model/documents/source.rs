//! An application's references to the documents that it takes values from.

use manifestry_value::{Path, Text};

use super::fields::Fields;
use crate::model::{DocumentKey, Kind, Name, Reference};

/// An entry of `valuesFrom`, or a `valueFrom`.
#[derive(Debug, Clone)]
pub struct ValueSource {
    pub reference: Reference,
    /// The ConfigMap entry to parse as YAML or JSON.
    pub entry: Option<Text>,
    /// The part of the source to take.
    pub field_path: Option<Path>,
    /// Where to set it; without one it is merged at the root.
    pub parameter_key: Option<Path>,
}

impl ValueSource {
    pub(crate) fn read(fields: &Fields<'_, '_>, namespace: &Name) -> Option<Self> {
        fields.allow_only(&["parameterSet", "configMap", "revision", "key", "fieldPath", "parameterKey", "optional"]);
        let (entry, field_path, parameter_key) =
            (fields.text("key"), fields.path("fieldPath"), fields.path("parameterKey"));
        let name = fields.either("parameterSet", "configMap")?;
        let kind = if name == "configMap" { Kind::ConfigMap } else { Kind::ParameterSet };
        if kind == Kind::ParameterSet && entry.is_some() {
            fields.refuse("key", "`key` names an entry of a ConfigMap; use `fieldPath` for part of a ParameterSet");
        }
        let reference = Reference { optional: fields.flag("optional"), ..reference(fields, name, kind, namespace)? };
        Some(Self { reference, entry: entry.map(Text::from), field_path, parameter_key })
    }
}

/// Reads the document named in the field `name`, and the `revision` beside it.
pub(crate) fn reference(fields: &Fields<'_, '_>, name: &str, kind: Kind, namespace: &Name) -> Option<Reference> {
    let revision = fields.revision("revision");
    let key = fields.parsed(name, |text| DocumentKey::parse(text, kind, namespace))?;
    Some(Reference { key, revision, optional: false, origin: fields.scalar(name)?.origin.clone() })
}
