//! A prune that takes so many applications that a file or folder is probably missing.

use super::Hazard;
use crate::service::write::delete::some_of;
use manifestry_engine::model::{Diagnostic, DocumentKey, Name};
use manifestry_engine::render::mass_deletions;
use manifestry_value::Code;

/// `owned` are the owner's applications before the prune.
pub(in crate::service::write) fn mass_delete(
    deleted: &[DocumentKey],
    owned: &[DocumentKey],
    owner: &Name,
) -> Vec<Hazard> {
    let hazard = |(namespace, deleted, of): (Option<&str>, Vec<DocumentKey>, usize)| {
        let message = format!(
            "this would prune {} of the {of} applications of {owner}{}: {}. A file or folder may be missing",
            deleted.len(),
            namespace.map(|it| format!(" in the namespace {it}")).unwrap_or_default(),
            some_of(&deleted)
        );
        Hazard { diagnostic: Diagnostic::new(Code::MassDelete, message), applications: deleted }
    };
    mass_deletions(deleted, owned, |key| key.namespace.as_ref().map_or("", Name::as_str))
        .into_iter()
        .map(hazard)
        .collect()
}
