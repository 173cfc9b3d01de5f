//! Where each field of a record came from. Origins are not stored: the recorded inputs are rendered again.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::records;
use super::replay::note_on_engines;
use crate::service::auth::masking;
use crate::service::page::Cursor;
use crate::service::rendering::Rendered;
use crate::service::{Caller, Error, Paging, Result, Service, Which};
use crate::store::revisions;
use manifestry_engine::model::{DocumentKey, Permission, RecordInput, Revision};
use manifestry_engine::render::{self, ExplainFilter, ExplainedField, Listing, Manifests};
use manifestry_value::Path;

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FieldFilter {
    /// Only the objects of this `Kind/name` or `Kind`.
    pub object: Option<String>,
    /// Only the fields at or below this path.
    pub path: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ExplainedRecord {
    pub items: Vec<ExplainedField>,
    #[schema(required)]
    pub next: Option<String>,
    /// False if this version renders the record's inputs differently; the fields are then those of today's render.
    pub identical: bool,
    /// Who wrote each revision that the record was made from, when and why. Those in namespaces that you cannot read are left out.
    pub revisions: Vec<Revision>,
    /// If another engine made the record, and this one differs: that the stored bytes stand, with both engines' names.
    /// There are no fields if this one does not render its inputs at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A record rendered again.
struct Retraced {
    tree: Manifests,
    identical: bool,
    note: Option<String>,
    inputs: Vec<RecordInput>,
}

impl Service {
    /// Every page costs a render, so without a limit there is only one.
    pub async fn explain(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        which: Which,
        filter: FieldFilter,
        paging: &Paging,
    ) -> Result<ExplainedRecord> {
        caller.require_on(Permission::Read, key)?;
        let path = filter.path.as_deref().map(Path::parse).transpose();
        let path = path.map_err(|fault| Error::Malformed(format!("in `path`, {fault}")))?;
        let filter = ExplainFilter { object: filter.object, path };
        let skipped = paging.after::<u32>()?.unwrap_or(0) as usize;
        let limit = if paging.limit.is_some() { paging.limit()? } else { usize::MAX };

        let _permit = self.admit(caller).await?;
        let Retraced { tree, identical, note, inputs } = self.retrace(caller, key, which).await?;
        let readable =
            inputs.iter().filter_map(RecordInput::stored).filter(|(key, _)| caller.may_on(Permission::Read, key));
        let mut revisions = revisions::get_many(&mut *self.db_for(caller).await?, &Vec::from_iter(readable)).await?;
        revisions.sort_by_key(|revision| revision.seq);
        self.disclose_revisions(caller, revisions.iter_mut().collect()).await?;
        let reader = caller.clone();
        let explain = move || {
            // One more than the page, to learn whether it is the last.
            let mut items = render::explain_part(&tree, &filter, skipped..limit.saturating_add(skipped + 1));
            let next = (items.len() > limit).then(|| ((skipped + limit) as u64).encode());
            items.truncate(limit);
            items.iter_mut().for_each(|field| masking::explained(&reader, field));
            ExplainedRecord { items, next, identical, revisions, note }
        };
        let mut explained = self.queue.finish(caller, explain).await?;
        self.credit_fields(caller, &inputs, explained.items.iter_mut().collect()).await?;
        Ok(explained)
    }

    /// The masked manifests line by line, and whether they are still rendered as recorded.
    pub(super) async fn explain_lines(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        which: Which,
        traced: Range<usize>,
    ) -> Result<(Listing, bool)> {
        caller.require_on(Permission::Read, key)?;
        let Retraced { tree, identical, inputs, .. } = self.retrace(caller, key, which).await?;
        let reader = caller.clone();
        let explain = move || {
            let mut listing = Listing::of(&tree, traced);
            listing.fields.values_mut().for_each(|field| masking::explained(&reader, field));
            listing
        };
        let mut listing = self.queue.finish(caller, explain).await?;
        self.credit_fields(caller, &inputs, listing.fields.values_mut().collect()).await?;
        Ok((listing, identical))
    }

    async fn retrace(&self, caller: &Caller, key: &DocumentKey, which: Which) -> Result<Retraced> {
        let record = records::find_intact(&mut self.db().await?, key, which).await?;
        let note = note_on_engines(&record);
        let (tree, identical) = match self.view(caller).render_again(&record, true).await {
            Ok(Rendered { tree, content, .. }) => (
                tree.ok_or_else(|| Error::internal("explaining", "the render kept no tree"))?,
                content.manifests.digest == record.digest,
            ),
            Err(Error::Rejected(_)) if note.is_some() => (Manifests::default(), false),
            Err(error) => return Err(masking::error(caller, error)),
        };
        Ok(Retraced { tree, identical, note: note.filter(|_| !identical), inputs: record.inputs })
    }
}
