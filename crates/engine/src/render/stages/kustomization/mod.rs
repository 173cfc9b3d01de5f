//! A kustomization as a component: which files are its revision, what is secret in them, and an instance's objects.
//!
//! ```text
//! any tree ─ batch (build, cut, secrecy) ─▶ Kustomization ─ adoption, hashes, stand_ins ─▶ objects
//! ```
//!
//! It takes no values, so it is built when it is read. That build also says which files belong to it.

mod adoption;
mod archive;
mod batch;
mod charts;
mod component;
mod cut;
mod hashes;
mod secrecy;
mod snapshot;
mod stand_ins;
mod work;

pub use batch::Batch;
pub use component::Kustomization;
pub use secrecy::Access;
pub use snapshot::Snapshot;
pub(crate) use work::Work;

use super::run::{App, Run};
use crate::model::{Document, Instance};
use manifestry_value::{Code, Failed, Fault, Node};

impl Run<'_> {
    /// `component` is the document that the kustomization is.
    pub(crate) fn expand_kustomization(
        &mut self,
        kustomization: &Kustomization,
        component: &Document,
        instance: &Instance,
        app: App<'_>,
    ) -> Result<Vec<Node>, Failed> {
        let names_cluster =
            app.spec.kubernetes.is_some() || !app.spec.api_versions.is_empty() || self.options.cluster.is_some();
        let cluster = Some(app.cluster).filter(|_| names_cluster);
        let mut objects = kustomization.objects(Some(component.source()), cluster, &mut self.findings)?;
        // Whoever may pull an application gets its secrets.
        if component.key.namespace != app.document.key.namespace && objects.iter().any(Node::holds_secret) {
            let message =
                format!("{} holds secrets, so it serves only applications in its own namespace", component.key);
            return Err(self.findings.fail(Fault::new(Code::NotFound, message).at(&instance.component.origin)));
        }
        if let Some(sent) = &kustomization.stand_ins {
            let sent = sent.as_ref().and_then(|it| it.objects(None, cluster, &mut Default::default()).ok());
            stand_ins::swap(&mut objects, &sent.unwrap_or_default());
        }
        Ok(objects)
    }
}
