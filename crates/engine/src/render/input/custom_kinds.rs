//! Finds the CRDs that type a render's objects.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::model::GroupKind;
use crate::schema::kubernetes::Release;
use crate::schema::{Catalog, Crd};
use manifestry_value::Node;

use crate::render::{Input, Library, object};

#[derive(Default)]
pub(crate) struct CustomKinds {
    asked: BTreeSet<GroupKind>,
}

impl CustomKinds {
    /// A CRD among the objects wins over the library's: it is the one that the cluster will have.
    pub fn catalog<'n>(
        &mut self,
        objects: impl IntoIterator<Item = &'n Node>,
        library: &dyn Library,
        release: &'static Release,
    ) -> Catalog {
        let mut catalog = Catalog::of(release);
        let (mut used, mut rendered) = (BTreeSet::new(), HashSet::new());
        for object in objects {
            if let Some(kind) = defined_by(object) {
                catalog.add(Arc::new(Crd::new(object)));
                rendered.insert(kind);
            }
            used.extend(custom_kind(object));
        }
        for kind in used.into_iter().filter(|kind| !rendered.contains(kind)) {
            if let Some(crd) = library.crd(&kind).and_then(Input::crd) {
                catalog.add(crd.clone());
            }
            self.asked.insert(kind);
        }
        catalog
    }

    pub fn asked(self) -> Vec<GroupKind> {
        self.asked.into_iter().collect()
    }
}

/// Only a kind that a CRD could define. Kinds are recorded, so one that was made from a secret is not looked up.
fn custom_kind(object: &Node) -> Option<GroupKind> {
    let text = |field| object.get(field).filter(|node| !node.holds_secret())?.text();
    let kind = GroupKind::new(text("apiVersion")?, text("kind")?);
    let could_be = |text: &str| {
        text.len() <= 253 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte))
    };
    (could_be(&kind.group) && could_be(&kind.kind) && !Catalog::is_built_in(&kind.group, &kind.kind)).then_some(kind)
}

fn defined_by(object: &Node) -> Option<GroupKind> {
    let spec = object.get("spec").filter(|_| object::is_crd(object))?;
    Some(GroupKind { group: spec.text_at("group")?.to_owned(), kind: spec.get("names")?.text_at("kind")?.to_owned() })
}
