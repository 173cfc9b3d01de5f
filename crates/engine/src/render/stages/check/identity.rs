//! That each object says what it is and what it is called, and that no other says the same.

use foldhash::HashMap;

use super::{Verdicts, object};
use crate::schema::ObjectType;
use crate::schema::kubernetes::{Kind, Release, group_of};
use manifestry_value::{Code, Fault, Node, Origin, Text};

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
        let about = |code, message| Fault::new(code, message).about(&api_version).path("apiVersion");
        match why_untyped(object, of, verdicts.release) {
            Some((message, true)) if verdicts.findings.strict && !verdicts.is_before_all() => {
                verdicts.refuse_newer(about(Code::UnknownType, message))
            }
            Some((message, _)) => verdicts.findings.warn(about(Code::UnknownType, message)),
            None => why_deprecated(object, of, verdicts.release)
                .into_iter()
                .for_each(|message| verdicts.findings.warn(about(Code::Deprecated, message))),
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

fn why_deprecated(object: &Node, of: ObjectType, release: &'static Release) -> Option<String> {
    let (api_version, kind) = (object.text_at("apiVersion")?, object.text_at("kind")?);
    let is_deprecated = match of {
        ObjectType::Custom(version) => version.is_deprecated,
        _ => release.kind(api_version, kind)?.is_deprecated,
    };
    let end =
        Kind::removed_in(api_version, kind).map(|minor| format!(", and Kubernetes 1.{minor} no longer serves it"));
    is_deprecated
        .then(|| object::id(object))
        .map(|id| format!("`{}` in `{}` is deprecated{}", id.kind, id.api_version, end.unwrap_or_default()))
}

/// Also says whether the cluster is known not to serve it.
fn why_untyped(object: &Node, of: ObjectType, release: &'static Release) -> Option<(String, bool)> {
    if let ObjectType::BuiltIn(_) | ObjectType::Custom(_) = of {
        return None;
    }
    let (api_version, kind) = (object.text_at("apiVersion")?, object.text_at("kind")?);
    let history = match Kind::removed_in(api_version, kind) {
        Some(minor) => Some(format!("it was removed in Kubernetes 1.{minor}")),
        None => release.history(|other| other.kind(api_version, kind).is_some()),
    };
    let advice = match of {
        ObjectType::BuiltIn(_) | ObjectType::Custom(_) => return None,
        ObjectType::Moved(current) => {
            format!("Kubernetes {release} serves it as `{}`, so use that", current.api_version)
        }
        ObjectType::Unserved(crd) if crd.served.is_empty() => "its CRD serves no version".to_owned(),
        ObjectType::Unserved(crd) => {
            let names: Vec<_> = crd.served.keys().take(10).map(Text::as_str).collect();
            format!("its CRD serves only `{}`", names.join("`, `"))
        }
        ObjectType::Unknown if history.is_none() && group_of(api_version).contains('.') => "supply its CRD".to_owned(),
        ObjectType::Unknown => format!("Kubernetes {release} has no such kind, so correct or replace it"),
    };
    let id = object::id(object);
    let (when, is_known) = (history.as_ref().map(|it| format!("{it}; ")).unwrap_or_default(), history.is_some());
    Some((
        format!(
            "there is no schema for `{}` in `{}`, and only its metadata is checked; {when}{advice}",
            id.kind, id.api_version
        ),
        is_known,
    ))
}
