//! What a diff says of a chart that is at another revision, beyond the manifests.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::service::auth::masking;
use crate::service::rendering::{Content, StoredDetails};
use crate::service::view::View;
use crate::service::view::queries::NumberedRevision;
use crate::service::{Caller, InputChange, Result};
use crate::store;
use manifestry_engine::model::{DocumentKey, Name, Permission, Record};
use manifestry_engine::render::{FieldChange, Input, changed_defaults};
use manifestry_value::Code;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ChartChange {
    pub namespace: Option<Name>,
    pub name: Name,
    /// The older record's version of it.
    pub from: String,
    pub to: String,
    /// Where its `values.yaml`, or a subchart's, differs.
    pub defaults: Vec<FieldChange>,
}

/// A chart, and its revision in the older and in the newer record.
pub(super) type Upgrade = (DocumentKey, [u32; 2]);

/// The charts that a dry run brings, by their revisions.
pub(in crate::service) type Unstored = HashMap<(DocumentKey, u32), Arc<Input>>;

/// `changes` lead to `new`.
pub(super) fn among(changes: &[InputChange], new: &Record) -> Vec<Upgrade> {
    let is_chart = |key: &DocumentKey| new.inputs.iter().any(|it| it.names(key) && it.provides().chart);
    changes.iter().filter_map(|it| Some((it.key().filter(is_chart)?, [it.from?, it.to?]))).collect()
}

/// The values that nothing reads in the newer record, less those that nothing read before either.
pub(super) fn unread(caller: &Caller, sides: [(&Record, &Content); 2]) -> store::Result<Vec<String>> {
    let [old, new] = sides.map(|(record, content)| {
        let warnings = masking::details(caller, record, StoredDetails::unpack(&content.details)?.details).warnings;
        Ok::<_, store::Error>(warnings.into_iter().filter(|it| it.code == Code::UnusedValue).filter_map(|it| it.path))
    });
    let mut known = HashSet::<_>::from_iter(old?);
    Ok(new?.filter(|path| known.insert(path.clone())).collect())
}

impl View<'_> {
    /// Leaves out the charts that the caller cannot read.
    pub(super) async fn chart_changes(
        &mut self,
        caller: &Caller,
        upgrades: HashSet<Upgrade>,
        unstored: &Unstored,
    ) -> Result<HashMap<Upgrade, ChartChange>> {
        let mut changes = HashMap::new();
        for (key, numbers) in upgrades.into_iter().filter(|(key, _)| caller.may_on(Permission::Read, key)) {
            let mut inputs = Vec::new();
            for number in numbers {
                if let Some(input) = unstored.get(&(key.clone(), number)) {
                    inputs.push(input.clone());
                } else if let Some(revision) = self.ask(NumberedRevision(key.clone(), number)).await? {
                    inputs.extend(self.parse(&[&revision]).await?.into_iter().flatten());
                }
            }
            inputs.retain(|it| it.package().is_some());
            let Ok([old, new]) = <[_; 2]>::try_from(inputs) else { continue };
            let [from, to] = [&old, &new].map(|it| it.document.version().map(|it| it.to_string()).unwrap_or_default());
            let defaults = self.compute_one((old, new), |(old, new)| changed_defaults(&old, &new)).await?;
            let change = ChartChange { namespace: key.namespace.clone(), name: key.name.clone(), from, to, defaults };
            changes.insert((key, numbers), change);
        }
        Ok(changes)
    }
}
