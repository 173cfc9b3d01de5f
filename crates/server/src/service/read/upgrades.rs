//! What a diff says of a chart that is at another revision, beyond the manifests.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::diff::Baseline;
use super::records;
use crate::service::view::only;
use crate::service::view::queries::NumberedRevision;
use crate::service::{Caller, InputChange, RecordDiff, RenderRecord, Result, Service, Which};
use manifestry_engine::model::{DocumentKey, Kind, Name, Permission, Record, Revision};
use manifestry_engine::render::{FieldChange, changed_defaults};
use manifestry_value::Code;

/// A diff of two records.
#[derive(Serialize, ToSchema)]
pub struct Comparison {
    #[serde(flatten)]
    pub diff: RecordDiff,
    /// The charts that are at another revision, but for those in namespaces that you cannot read.
    pub charts: Vec<ChartChange>,
    /// If a chart is: the application's values that its charts no longer declare or read.
    pub unread: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ChartChange {
    pub namespace: Option<Name>,
    pub name: Name,
    /// The older record's version of it.
    pub from: String,
    pub to: String,
    /// Where its `values.yaml`, or a subchart's, differs.
    pub defaults: Vec<FieldChange>,
}

impl From<RecordDiff> for Comparison {
    fn from(diff: RecordDiff) -> Self {
        Comparison { diff, charts: Vec::new(), unread: Vec::new() }
    }
}

impl Service {
    /// Against record `from`, or else the one before. Against record 0, every object is new.
    pub async fn comparison(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        to: Which,
        from: Option<Which>,
    ) -> Result<Comparison> {
        caller.require_on(Permission::Read, key)?;
        let mut db = self.db_for(caller).await?;
        let new = records::find_intact(&mut db, key, to).await?;
        let old = Baseline::find(&mut db, &new, from).await?.intact(&new)?;
        drop(db);
        self.compare_records(caller, old, new).await
    }

    /// Of two intact records that the caller may read.
    pub(super) async fn compare_records(
        &self,
        caller: &Caller,
        old: Option<Record>,
        new: Record,
    ) -> Result<Comparison> {
        let _permit = self.admit(caller).await?;
        let content = only(self.view(caller).masked_contents(&[&new]).await?)?;
        let content = content.ok_or_else(|| records::erased(&new.key, new.number))?;
        let diff = self.view(caller).compare(old.clone(), new.clone(), content).await?;
        let upgrades = self.upgrades(caller, &diff.inputs).await?;
        let Some(old) = old.filter(|_| !upgrades.is_empty()) else {
            return Ok(diff.into());
        };
        let unused = |record: RenderRecord| {
            record.details.warnings.into_iter().filter(|it| it.code == Code::UnusedValue).filter_map(|it| it.path)
        };
        let mut known: HashSet<_> = unused(self.with_details(self.db_for(caller).await?, caller, old).await?).collect();
        let unread = unused(self.with_details(self.db_for(caller).await?, caller, new).await?);
        let unread = unread.filter(|path| known.insert(path.clone())).collect();

        let (mut view, mut charts) = (self.view(caller), Vec::new());
        for [old, new] in upgrades.into_iter().filter(|[old, _]| caller.may_on(Permission::Read, &old.key)) {
            let inputs = view.parse(&[&old, &new]).await?;
            let defaults = view.compute_one(inputs, |inputs| match &inputs[..] {
                [Ok(old), Ok(new)] => changed_defaults(old, new),
                _ => Vec::new(),
            });
            let defaults = defaults.await?;
            let [from, to] = [&old, &new].map(|it| it.provides().version.unwrap_or_default().to_owned());
            charts.push(ChartChange { namespace: new.key.namespace, name: new.key.name, from, to, defaults });
        }
        Ok(Comparison { diff, charts, unread })
    }

    /// The older and the newer revision of each chart among `changes`.
    async fn upgrades(&self, caller: &Caller, changes: &[InputChange]) -> Result<Vec<[Revision; 2]>> {
        let ends = |change: &InputChange| {
            let key = change.key().filter(|key| key.kind == Kind::Component)?;
            Some([NumberedRevision(key.clone(), change.from?), NumberedRevision(key, change.to?)])
        };
        let found = self.view(caller).ask_all(changes.iter().filter_map(ends).flatten().collect()).await?;
        let chart = |revision: &Option<Arc<Revision>>| revision.as_deref().filter(|it| it.provides().chart).cloned();
        Ok(found.chunks(2).filter_map(|pair| Some([chart(&pair[0])?, chart(&pair[1])?])).collect())
    }
}
