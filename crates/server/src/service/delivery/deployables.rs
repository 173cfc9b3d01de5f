//! The applications that a GitOps tool should deploy.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use utoipa::ToSchema;

use super::registry;
use crate::service::{Caller, Error, Result, Scope, Service, page};
use crate::store::{records, revisions};
use manifestry_engine::model::{Digest, LabelSelector, Name, Permission, Record, Spec};
use manifestry_engine::render::Input;

/// An application, as the record that it delivers has it.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Deployable {
    pub namespace: Name,
    pub name: Name,
    /// The application's `targetNamespace`, or else its own namespace.
    pub target_namespace: String,
    /// The record's tag in the registry: `N.0.0`.
    pub tag: String,
    /// The record's digest, which is of the YAML and not of the artifact.
    pub digest: Digest,
    pub labels: BTreeMap<String, String>,
}

impl Service {
    /// All of them or an error, never a part: Argo CD deletes whatever is left out.
    pub async fn deployables(
        &self,
        caller: &Caller,
        namespace: Option<&Name>,
        selector: &LabelSelector,
    ) -> Result<Vec<Deployable>> {
        caller.require(Permission::Pull, namespace.map_or(Scope::Anywhere, Scope::Namespace))?;
        let mut db = self.db_for(caller).await?;
        let current = records::list_current(&mut db, records::NOW, namespace, None, usize::MAX).await?;
        let mut current = records::deliverable(&mut db, current).await?;
        drop(db);
        current.retain(|record| caller.may_on(Permission::Pull, &record.key) && selector.matches(&record.labels));
        self.describe_all(caller, current).await
    }

    async fn describe_all(&self, caller: &Caller, current: Vec<Record>) -> Result<Vec<Deployable>> {
        // A held application's record was made from an older revision than its latest.
        let rendered = Vec::from_iter(current.iter().filter_map(|record| record.inputs.first()?.stored()));
        let revisions = revisions::get_many(&mut *self.db_for(caller).await?, &rendered).await?;
        let parsed = self.view(caller).parse(&Vec::from_iter(&revisions)).await?;
        let inputs: HashMap<_, _> = revisions.iter().map(|revision| &revision.key).zip(parsed).collect();
        let describe = |record: Record| match inputs.get(&record.key) {
            Some(Ok(input)) => Ok(describe(record, input)),
            _ => Err(Error::Conflict(format!("this version cannot read the stored {}; apply it again", record.key))),
        };
        current.into_iter().map(describe).collect()
    }
}

fn describe(record: Record, input: &Input) -> Deployable {
    let (namespace, name) = page::position_of(&record.key);
    let target = match &input.document.spec {
        Spec::Application(application) => application.target_namespace.as_ref().and_then(|node| node.text()),
        _ => None,
    };
    Deployable {
        target_namespace: target.unwrap_or(namespace.as_str()).into(),
        namespace,
        name,
        tag: registry::tag(record.number),
        digest: record.digest,
        labels: record.labels,
    }
}
