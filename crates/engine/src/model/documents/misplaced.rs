//! Finds a `sensitive` that is not where it counts.

use manifestry_value::{Code, Fault, Key, Node};

use super::value_paths::kind_of;
use crate::model::Kind;

/// A `sensitive` that was meant to protect a document, and stands where it has no effect.
pub fn misplaced_sensitive(root: &Node) -> Option<Fault> {
    fn flag(map: &Node) -> Option<(&Key, &Node)> {
        map.entries().find(|(key, _)| key.as_str().eq_ignore_ascii_case("sensitive"))
    }
    fn set_within(map: &Node) -> Option<(&Key, &Node)> {
        let own = flag(map).filter(|(_, value)| value.as_bool() == Some(true) || value.text() == Some("true"));
        own.or_else(|| map.entries().find_map(|(_, value)| set_within(value)))
    }
    let (kind, metadata, spec) = (kind_of(root)?, root.get("metadata"), root.get("spec"));
    let beside = flag(root).or(metadata.and_then(flag));
    let ((key, _), message) = match (kind, spec.and_then(|spec| spec.get("sensitive"))) {
        (Kind::ParameterSet, Some(own)) if own.is_null() => (flag(spec?)?, "`sensitive` must be `true` or `false`"),
        (Kind::ParameterSet, Some(own)) if own.as_bool() == Some(true) => return None,
        (Kind::ParameterSet, _) if beside.is_some() => (beside?, "`sensitive` belongs inside `spec`, beside `values`"),
        (Kind::ParameterSet, Some(_)) => return None,
        (Kind::ParameterSet, None) => (
            set_within(root)?,
            "`sensitive` protects nothing here; move it into `spec`, beside `values`. If it is only data, add \
             `sensitive: false` there",
        ),
        _ => (beside.or(spec.and_then(flag))?, "only a ParameterSet can be `sensitive`; move the secrets into one"),
    };
    Some(Fault::new(Code::InvalidDocument, message).at(&key.origin))
}
