//! Rendering a record's inputs again, to see whether they still give its bytes.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::records;
use crate::service::auth::masking;
use crate::service::rendering::{Job, Loader, Rendered, read_body};
use crate::service::view::View;
use crate::service::{Caller, Error, Format, RecordDiff, Result, Service, Which};
use crate::store::blobs::Blob;
use manifestry_engine::model::{Diagnostic, Digest, DocumentKey, Permission, Record};
use manifestry_engine::render::{ENGINE, Input};

#[derive(Debug, Serialize, ToSchema)]
pub struct Replay {
    pub identical: bool,
    /// From the recorded manifests to today's, if they differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<RecordDiff>,
    /// Why the inputs no longer render, if they do not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Diagnostic>,
    /// If another engine made the record, and this one differs: that the stored bytes stand, with both engines' names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// For a record whose inputs this engine renders otherwise, or not at all. Nothing if it made the record itself.
pub fn note_on_engines(record: &Record) -> Option<String> {
    (record.engine != ENGINE).then(|| {
        format!(
            "`{}` made this record, and `{ENGINE}` does not give the same bytes for its inputs; the stored bytes stand",
            record.engine
        )
    })
}

impl Service {
    pub async fn replay(&self, caller: &Caller, key: &DocumentKey, which: Which) -> Result<Replay> {
        caller.require_on(Permission::Read, key)?;
        let _permit = self.admit(caller).await?;
        let record = records::find_intact(&mut self.db().await?, key, which).await?;
        let (mut view, note) = (self.view(caller), note_on_engines(&record));
        let (diff, errors) = match view.render_again(&record, false).await {
            Ok(rendered) if rendered.content.manifests.digest == record.digest => (None, Vec::new()),
            Ok(rendered) => {
                (Some(view.compare(caller, Some(record.clone()), record, rendered.content).await?), Vec::new())
            }
            Err(Error::Rejected(rejection)) => (None, masking::diagnostics(caller, rejection.report.errors)),
            Err(error) => return Err(error),
        };
        let identical = diff.is_none() && errors.is_empty();
        Ok(Replay { identical, diff, errors, note: note.filter(|_| !identical) })
    }

    /// The body of a direct render, as it was sent or as JSON. Nothing says which of its values are secret, so only a
    /// writer gets it.
    pub async fn request(&self, caller: &Caller, key: &DocumentKey, which: Which, format: Format) -> Result<Vec<u8>> {
        caller.require_on(Permission::Write, key)?;
        let _permit = self.admit(caller).await?;
        let record = records::find_intact(&mut *self.db_for(caller).await?, key, which).await?;
        let absent = || Error::NotFound(format!("record {} of {key} is no direct render", record.number));
        let (_, body) = self.view(caller).stored_body(&record).await?.ok_or_else(absent)?;
        let unpack = move || match (format, body.unpack()?) {
            (Format::Yaml, bytes) => Ok(bytes),
            (Format::Json, bytes) => Ok(read_body(&record.key, &bytes, true)?.document.to_json().into_bytes()),
        };
        self.queue.run(caller, unpack).await?
    }
}

impl View<'_> {
    /// Renders exactly what `record` was made from.
    pub(in crate::service) async fn render_again(&mut self, record: &Record, keep_tree: bool) -> Result<Rendered> {
        let job = Job { keep_tree, body: self.body_of(record).await?, ..Job::recorded(record) };
        Loader::default().render_one(self, job).await
    }

    /// The request of a direct render.
    pub(super) async fn body_of(&mut self, record: &Record) -> Result<Option<(Digest, Arc<Input>)>> {
        let Some((digest, body)) = self.stored_body(record).await? else { return Ok(None) };
        let component = record.key.clone();
        let input = self.compute_one(body, move |body| read_body(&component, &body.unpack()?, true)).await??;
        Ok(Some((digest, Arc::new(input))))
    }

    async fn stored_body(&mut self, record: &Record) -> Result<Option<(Digest, Blob)>> {
        let Some(digest) = record.body() else { return Ok(None) };
        let body = self.blobs(vec![digest]).await?.remove(&digest);
        Ok(Some((digest, body.ok_or_else(|| records::erased(&record.key, record.number))?)))
    }
}
