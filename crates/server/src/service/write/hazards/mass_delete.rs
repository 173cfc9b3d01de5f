//! A prune that takes so many applications that a file or folder is probably missing.

use std::collections::BTreeMap;

use super::Hazard;
use crate::service::write::delete::some_of;
use manifestry_engine::model::{Diagnostic, DocumentKey, Name};
use manifestry_value::Code;

/// Of all the owner's applications, a prune may always delete this many.
const FEW: usize = 3;
/// The same within one namespace.
const FEW_IN_A_NAMESPACE: usize = 1;

/// `owned` are the owner's applications before the prune.
pub(in crate::service::write) fn mass_delete(
    deleted: &[DocumentKey],
    owned: &[DocumentKey],
    owner: &Name,
) -> Vec<Hazard> {
    let check = |deleted: Vec<DocumentKey>, of: usize, few: usize, whose: String| {
        let message = format!(
            "this would prune {} of the {of} applications {whose}: {}. A file or folder may be missing",
            deleted.len(),
            some_of(&deleted)
        );
        (deleted.len() > few && 2 * deleted.len() > of)
            .then(|| Hazard { diagnostic: Diagnostic::new(Code::MassDelete, message), applications: deleted })
    };
    if let Some(hazard) = check(deleted.to_vec(), owned.len(), FEW, format!("of {owner}")) {
        return vec![hazard];
    }
    let mut namespaces = BTreeMap::<_, (Vec<DocumentKey>, usize)>::new();
    owned.iter().for_each(|key| namespaces.entry(&key.namespace).or_default().1 += 1);
    deleted.iter().for_each(|key| namespaces.entry(&key.namespace).or_default().0.push(key.clone()));
    let in_namespace = |(namespace, (deleted, of)): (&Option<Name>, _)| {
        check(deleted, of, FEW_IN_A_NAMESPACE, format!("of {owner} in the namespace {}", namespace.as_ref()?))
    };
    namespaces.into_iter().filter_map(in_namespace).collect()
}
