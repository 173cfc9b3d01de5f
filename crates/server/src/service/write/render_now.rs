//! Rendering on request: an application as it stands, or a component with the request's own values.

use std::sync::Arc;

use bytes::Bytes;

use super::apply::require_references;
use super::commit::entries::Entries;
use super::commit::operation::{Draft, Operation};
use super::hazards::Review;
use crate::service::auth::masking;
use crate::service::rendering::{Job, Rendered, read_body};
use crate::service::view::queries::{ActiveHold, LastRecord};
use crate::service::{Caller, Error, Pull, Result, Service, WriteOptions};
use crate::store::blobs::{self, Blob};
use manifestry_engine::model::{DocumentKey, Kind, Permission, Record, Report};
use manifestry_engine::render::Input;
use manifestry_value::mishaps;

impl Service {
    /// Gives the new record, or the last one if that has the same inputs and bytes.
    pub async fn render(
        self: &Arc<Self>,
        caller: &Caller,
        key: DocumentKey,
        body: Bytes,
        options: WriteOptions,
    ) -> Result<Pull> {
        caller.require_on(Permission::Write, &key)?;
        let body = if key.kind == Kind::Component {
            let component = key.clone();
            let read = move || read_body(&component, &body, false).map(|input| (Blob::pack(&body), Arc::new(input)));
            let (text, input) = self.queue.run(caller, read).await??;
            let root = &input.document.root;
            mishaps::refuse_false_indentation(root)
                .and_then(|()| mishaps::refuse_ciphertext(root))
                .map_err(Report::from)?;
            require_references(caller, &input)?;
            Some((text, input))
        } else if matches!(body.trim_ascii(), b"" | b"{}") {
            None
        } else {
            return Err(Error::Malformed("an application renders from its stored documents; send no body".into()));
        };
        let options = WriteOptions { dry_run: false, ..options };
        let pull = self.perform(caller, options, RenderNow { key, body }).await;
        pull.map_err(|error| masking::error(caller, error))
    }
}

struct RenderNow {
    key: DocumentKey,
    /// The request of a direct render.
    body: Option<(Blob, Arc<Input>)>,
}

impl Operation for RenderNow {
    type Plan = (Rendered, Option<Arc<Record>>, Review);
    type Output = Pull;

    async fn plan(&mut self, draft: &mut Draft<'_>) -> Result<Self::Plan> {
        let key = &self.key;
        draft.view.document(key).await?;
        let last = draft.view.ask(LastRecord(key.clone())).await?;
        let hold = if self.body.is_none() { draft.view.ask(ActiveHold(key.clone())).await? } else { None };
        let mut job = match (&last, &hold) {
            (Some(last), Some(hold)) => Job::held(last, hold),
            _ => Job::current(key, last.as_deref()),
        };
        job.body = self.body.as_ref().map(|(text, input)| (text.digest, input.clone()));
        // Direct renders do not follow from each other.
        let before = Vec::from_iter(last.clone().filter(|_| self.body.is_none()));
        let before = draft.loader.predecessors(&mut draft.view, before).await?.pop();
        let rendered = draft.render(job.after(before.as_ref())).await?;
        let (rendered, review) = draft.review_one(rendered, before.as_ref()).await?;
        if rendered.is_history_only {
            return Err(Error::Conflict(format!("{key} renders as history only, and so is not delivered")));
        }
        Ok((rendered, last, review))
    }

    fn enter(&mut self, (rendered, last, review): Self::Plan, entries: &mut Entries) -> Pull {
        entries.accept(review.accepted);
        if let Some((text, _)) = self.body.take() {
            blobs::add(&mut entries.journal, text);
        }
        Pull::of(&entries.record_if_new(&rendered, last.as_deref()))
    }
}
