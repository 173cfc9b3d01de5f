//! That each object says what it is and what it is called, and that no other says the same.

use foldhash::HashMap;

use super::{Verdicts, object};
use crate::schema::ObjectType;
use crate::schema::kubernetes::{VERSION, group_of};
use crate::value::{Code, Fault, Node, Origin, Text};

/// Where each group, kind, namespace and name was first seen.
#[derive(Default)]
pub struct Identities(HashMap<[Text; 4], Origin>);

impl Identities {
    pub fn check(&mut self, object: &Node, of: ObjectType, namespaced: bool, verdicts: &mut Verdicts) {
        let mut required = |path: &str, found: Option<&Node>| {
            let found = found.filter(|node| node.text() != Some("")).cloned();
            if found.is_none() && (object.as_map().is_some() || object.is_null()) {
                let message = format!("every object needs `{path}`; add it");
                verdicts.refuse(Fault::new(Code::MissingField, message).about(object).path(path));
            }
            found
        };
        let (api_version, kind) =
            (required("apiVersion", object.field("apiVersion")), required("kind", object.field("kind")));
        // The one kind that the server names by itself.
        if !object::is(object, "v1", "LimitRange") {
            required("metadata.name", object::name(object));
        }
        let (Some(api_version), Some(kind)) = (api_version, kind) else { return };
        if let Some(message) = why_untyped(object, of) {
            verdicts.findings.warn(Fault::new(Code::UnknownType, message).about(&api_version).path("apiVersion"));
        }

        // Objects with only a `generateName` never collide.
        let Some(name) = object::metadata(object, "name") else { return };
        let namespace = object::metadata(object, "namespace").filter(|_| namespaced).and_then(Node::text);
        let parts = [api_version.text().map(group_of), kind.text(), namespace, name.text()];
        if let Some(first) = self.0.insert(parts.map(|part| part.unwrap_or_default().into()), object.origin.clone()) {
            let message =
                format!("the object from {first} has the same kind, namespace and name; rename or remove one");
            verdicts.refuse(Fault::new(Code::DuplicateObject, message).about(name).path("metadata.name"));
        }
    }
}

fn why_untyped(object: &Node, of: ObjectType) -> Option<String> {
    let advice = match of {
        ObjectType::BuiltIn(_) | ObjectType::Custom(_) => return None,
        ObjectType::Moved(current) => {
            format!("Kubernetes {VERSION} serves it as `{}`, so use that", current.api_version)
        }
        ObjectType::Unserved(crd) if crd.served.is_empty() => "its CRD serves no version".to_owned(),
        ObjectType::Unserved(crd) => {
            let names: Vec<_> = crd.served.keys().take(10).map(Text::as_str).collect();
            format!("its CRD serves only `{}`", names.join("`, `"))
        }
        ObjectType::Unknown if group_of(object.text_at("apiVersion")?).contains('.') => "supply its CRD".to_owned(),
        ObjectType::Unknown => format!("Kubernetes {VERSION} has no such kind, so correct or replace it"),
    };
    let id = object::id(object);
    Some(format!(
        "there is no schema for `{}` in `{}`, and only its metadata is checked; {advice}",
        id.kind, id.api_version
    ))
}
