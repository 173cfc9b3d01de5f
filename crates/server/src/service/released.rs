//! What version 0.1.0 offered in place of answers that have since gained fields.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{AppliedDocument, AppliedRender, DocumentSummary, Outcome, Owning, Precondition};
use super::{
    Caller, CurrentRecord, Dependent, Intervention, Page, Paging, RecordDiff, RenderRecord, Result, Rollback, Service,
    Which, WriteOptions,
};
use manifestry_engine::model::{Details, DocumentKey, Hold, LabelSelector, Name, Record, Time};
use manifestry_engine::model::{Diagnostic, Kind};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Applied {
    pub documents: Vec<AppliedDocument>,
    /// The request's own applications first, then the others that it affects.
    pub renders: Vec<AppliedRender>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = RenderRecord)]
pub struct FullRecord {
    #[serde(flatten)]
    pub record: Record,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct HeldRecord {
    #[serde(flatten)]
    pub record: FullRecord,
    pub hold: Option<Hold>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<RecordDiff>,
}

fn applied(Outcome { documents, renders, warnings, .. }: Outcome) -> Applied {
    let documents = documents.into_iter().map(|it| it.document).collect();
    Applied { documents, renders, warnings: warnings.into_iter().map(|it| it.diagnostic).collect() }
}

fn full(RenderRecord { record, details, .. }: RenderRecord) -> FullRecord {
    FullRecord { record, details }
}

fn held(CurrentRecord { record, hold, diff }: CurrentRecord) -> HeldRecord {
    HeldRecord { record: full(record), hold, diff }
}

fn each<A, B>(Page { items, next }: Page<A>, convert: fn(A) -> B) -> Page<B> {
    Page { items: items.into_iter().map(convert).collect(), next }
}

impl Service {
    /// `namespace` is for the documents that name none.
    pub async fn apply(
        self: &Arc<Self>,
        caller: &Caller,
        body: Bytes,
        namespace: Option<Name>,
        options: WriteOptions,
    ) -> Result<Applied> {
        self.apply_as(caller, body, namespace, options, Owning::default()).await.map(applied)
    }

    /// Applies a body that must hold the document `key` and no other.
    pub async fn put(
        self: &Arc<Self>,
        caller: &Caller,
        key: &DocumentKey,
        body: Bytes,
        precondition: Precondition,
        options: WriteOptions,
    ) -> Result<Applied> {
        self.put_as(caller, key, body, precondition, options, Owning::default()).await.map(applied)
    }

    pub async fn delete(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        precondition: Precondition,
        options: WriteOptions,
    ) -> Result<()> {
        self.delete_document(caller, key, precondition, options).await.map(drop)
    }

    pub async fn documents(
        &self,
        caller: &Caller,
        kind: Kind,
        namespace: Option<&Name>,
        selector: &LabelSelector,
        paging: &Paging,
    ) -> Result<Page<DocumentSummary>> {
        Ok(each(self.owned_documents(caller, kind, namespace, (selector, None), paging).await?, |it| it.summary))
    }

    pub async fn record(&self, caller: &Caller, key: &DocumentKey, which: Which) -> Result<FullRecord> {
        self.render_record(caller, key, which).await.map(full)
    }

    pub async fn records(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        at: Option<Time>,
        paging: &Paging,
    ) -> Result<Page<FullRecord>> {
        Ok(each(self.render_records(caller, key, at, paging).await?, full))
    }

    pub async fn current_records(
        &self,
        caller: &Caller,
        at: Option<Time>,
        namespace: Option<&Name>,
        selector: &LabelSelector,
        paging: &Paging,
    ) -> Result<Page<FullRecord>> {
        Ok(each(self.current_render_records(caller, at, namespace, (selector, None), paging).await?, full))
    }

    pub async fn dependents(&self, caller: &Caller, key: &DocumentKey, paging: &Paging) -> Result<Page<Dependent>> {
        Ok(each(self.versioned_dependents(caller, key, paging).await?, |it| it.dependent))
    }

    pub async fn roll_back(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        rollback: Rollback,
        options: WriteOptions,
    ) -> Result<HeldRecord> {
        self.intervene(caller, key, Intervention::RollBack(rollback), options).await.map(held)
    }

    pub async fn release(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        options: WriteOptions,
    ) -> Result<HeldRecord> {
        self.intervene(caller, key, Intervention::Release, options).await.map(held)
    }
}
