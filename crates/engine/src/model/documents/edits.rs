//! Writes at a path: an instance's `parameterValues`, and patches of rendered objects.

use manifestry_value::{Code, Node, Operation, Origin, Path, Text};

use super::fields::Fields;
use crate::model::{Name, ValueSource};

/// One write at a path: an entry of `parameterValues`, or the edit of a patch.
#[derive(Debug, Clone)]
pub struct Assignment {
    pub path: Path,
    pub origin: Origin,
    pub operation: Operation,
    pub value: Written,
}

#[derive(Debug, Clone)]
pub enum Written {
    Value(Node),
    From(Box<ValueSource>),
}

#[derive(Debug, Clone)]
pub struct Patch {
    pub target: Target,
    pub optional: bool,
    pub path: Path,
    pub origin: Origin,
    pub operation: Operation,
    pub value: Node,
}

/// Which objects a patch edits; an absent part matches all.
#[derive(Debug, Clone, Default)]
pub struct Target {
    pub kind: Option<Text>,
    pub name: Option<Text>,
}

impl Assignment {
    /// Merges a whole map of values at the root.
    pub fn layer(values: Node) -> Assignment {
        let origin = values.origin.clone();
        Assignment { path: Path::default(), origin, operation: Operation::Merge, value: Written::Value(values) }
    }

    pub(super) fn read(fields: &Fields<'_, '_>, namespace: &Name) -> Option<Self> {
        fields.allow_only(&["name", "parameterKey", "op", "value", "valueFrom"]);
        let operation = operation(fields);
        let value = match fields.section("valueFrom") {
            None if fields.has("valueFrom") => None,
            None => value(fields, operation).map(Written::Value),
            Some(source) => {
                if fields.node.get("value").is_some() || operation == Operation::Remove {
                    fields.refuse("valueFrom", "`valueFrom` cannot stand beside `value` or `op: remove`");
                }
                if source.has("parameterKey") {
                    source.refuse("parameterKey", "`parameterKey` belongs beside `valueFrom`, not in it");
                }
                ValueSource::read(&source, namespace).map(|source| Written::From(Box::new(source)))
            }
        };
        let target = fields.either("name", "parameterKey")?;
        let path = if target == "name" { Path::key(fields.text(target)?) } else { fields.path(target)? };
        Some(Self { path, origin: fields.scalar(target)?.origin.clone(), operation, value: value? })
    }
}

impl Target {
    pub(super) fn read(fields: &Fields<'_, '_>) -> Self {
        fields.allow_only(&["kind", "name"]);
        Self { kind: fields.text("kind").map(Text::from), name: fields.text("name").map(Text::from) }
    }

    pub(crate) fn is_narrow(&self) -> bool {
        self.kind.is_some() || self.name.is_some()
    }
}

impl Patch {
    pub(super) fn read(fields: &Fields<'_, '_>) -> Option<Self> {
        fields.allow_only(&["target", "optional", "path", "op", "value"]);
        let target = fields.section("target").map(|target| Target::read(&target));
        let (optional, operation) = (fields.flag("optional"), operation(fields));
        let value = value(fields, operation);
        if let Some(target) =
            target.clone().filter(|it| it.is_narrow() && operation == Operation::Remove && !fields.has("path"))
        {
            return Some(Self {
                target,
                optional,
                path: Path::default(),
                origin: fields.scalar("op")?.origin.clone(),
                operation,
                value: value?,
            });
        }
        let (path, origin) = (fields.require("path").path("path")?, fields.scalar("path")?.origin.clone());
        if path.steps.is_empty() && operation == Operation::Remove {
            let message = "to drop a whole object, give a `target` and no `path`";
            fields.refuse_as(Code::InvalidPath, "path", message);
        }
        Some(Self { target: target.unwrap_or_default(), optional, path, origin, operation, value: value? })
    }
}

fn operation(fields: &Fields<'_, '_>) -> Operation {
    use Operation::{Append, Merge, Remove, Set};
    fields.choice("op", &[("set", Set), ("merge", Merge), ("append", Append), ("remove", Remove)]).unwrap_or_default()
}

fn value(fields: &Fields<'_, '_>, operation: Operation) -> Option<Node> {
    match (fields.node.get("value"), operation) {
        (Some(value), Operation::Remove) if !value.is_null() => fields.refuse("value", "`op: remove` takes no `value`"),
        (_, Operation::Remove) => return Some(Node::null(&fields.node.origin)),
        (Some(value), _) => return Some(value.clone()),
        (None, _) => fields.refuse("value", "`value` is required, unless `op` is `remove`"),
    }
    None
}
