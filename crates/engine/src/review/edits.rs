//! An application's changes, one for each field that differs and each object that comes or goes.

use std::collections::HashMap;

use super::{ApplicationChange, lines};
use crate::render::{ChangeKind, FieldChange, Manifests, object};

pub(super) struct Edit {
    pub application: String,
    /// `Kind/name`, or outside the application's namespace `Kind/namespace/name`.
    pub object: String,
    /// Empty for a whole object.
    pub path: String,
    pub change: ChangeKind,
    pub lines: Vec<String>,
}

pub(super) fn of(changed: &ApplicationChange, namespace: &str, new: &Manifests) -> Vec<Edit> {
    let edit = |object: &str, path: &str, change, lines| Edit {
        application: changed.application.clone(),
        object: object.to_owned(),
        path: path.to_owned(),
        change,
        lines,
    };
    let of_field = |object: &str, field: &FieldChange| edit(object, &field.path, field.change, lines::of_field(field));
    let mut edits = Vec::new();
    for label in &changed.labels {
        edits.push(of_field(
            "the application",
            &FieldChange { path: format!("labels[{:?}]", label.path), ..label.clone() },
        ));
    }
    // Objects with secret names, or with `generateName`, share an id.
    let mut objects = HashMap::<_, Vec<_>>::new();
    for object in new.objects().iter().rev() {
        let id = object::id(object);
        objects.entry((id.api_version, id.kind, id.namespace, id.name)).or_default().push(object);
    }
    for each in &changed.objects {
        let id = each.id.clone();
        let label = match id.namespace.as_ref().filter(|it| *it != namespace) {
            Some(other) => format!("{}/{other}/{}", id.kind, id.name),
            None => each.object.clone(),
        };
        match each.change {
            ChangeKind::Added => {
                let object = objects.get_mut(&(id.api_version, id.kind, id.namespace, id.name)).and_then(Vec::pop);
                let text = object.and_then(|it| it.masked().to_yaml().ok()).unwrap_or_default();
                edits.push(edit(&label, "", each.change, text.lines().map(|line| format!("+{line}")).collect()));
            }
            ChangeKind::Removed => edits.push(edit(&label, "", each.change, Vec::new())),
            _ => edits.extend(each.fields.iter().map(|field| of_field(&label, field))),
        }
    }
    edits
}
