//! Rendering a request's own documents, with no look at the store.

use std::ops::Range;
use std::time::Instant;

use bytes::Bytes;

use crate::service::{Caller, Format, Result, Service};
use manifestry_engine::model::{Name, ObjectId, Report};
use manifestry_engine::render::{self, Input, Listing, Loaded, Manifests, Options, Reader};

#[derive(Clone, Debug, Default)]
pub struct PreviewOptions {
    /// For the documents that name none.
    pub namespace: Option<Name>,
    /// Render only the application of this `NAME` or `NAMESPACE/NAME`.
    pub application: Option<String>,
    pub strict: bool,
    pub format: Format,
}

pub struct Preview {
    pub manifests: String,
    pub report: Report,
}

#[derive(Default)]
pub struct PreviewListing {
    pub listing: Listing,
    pub objects: Vec<ObjectId>,
    pub report: Report,
}

impl Service {
    /// It reads nothing that is stored, so any caller will do.
    pub async fn preview(&self, caller: &Caller, body: Bytes, options: PreviewOptions) -> Result<Preview> {
        let timed = move || {
            let started = Instant::now();
            (preview(&body, &options), started.elapsed())
        };
        let (preview, took) = self.queue.run(caller, timed).await?;
        self.metrics.time_render(took);
        self.metrics.count_render_failures(preview.is_err().into());
        preview
    }

    /// The same render, masked and with the origins of the `traced` lines. If it fails, the report says why. Otherwise
    /// its first warnings name what the render had no use for.
    pub async fn preview_listing(
        &self,
        caller: &Caller,
        text: Bytes,
        options: PreviewOptions,
        traced: Range<usize>,
    ) -> Result<PreviewListing> {
        let explain = move || {
            let (inputs, manifests, mut report) = render_input(&text, &options);
            let Some(manifests) = manifests else { return PreviewListing { report, ..PreviewListing::default() } };
            report.warnings.splice(..0, render::left_out(&inputs, &options.for_engine()));
            PreviewListing { listing: Listing::of(&manifests, traced), objects: manifests.object_ids(), report }
        };
        self.queue.run(caller, explain).await
    }
}

impl PreviewOptions {
    fn for_engine(&self) -> Options {
        Options { application: self.application.clone(), strict: self.strict, ..Options::default() }
    }
}

fn preview(body: &[u8], options: &PreviewOptions) -> Result<Preview> {
    let (_, manifests, report) = render_input(body, options);
    match (options.format, manifests) {
        (Format::Yaml, Some(manifests)) => Ok(Preview { manifests: manifests.into_yaml(), report }),
        (Format::Json, Some(manifests)) => Ok(Preview { manifests: manifests.to_json(), report }),
        (_, None) => Err(report.into()),
    }
}

fn render_input(body: &[u8], options: &PreviewOptions) -> (Vec<Input>, Option<Manifests>, Report) {
    let mut reader = Reader::default();
    reader.add_body(body, options.namespace.as_ref());
    let Loaded { inputs, mut report, .. } = reader.finish();
    if report.failed() {
        return (inputs, None, report);
    }
    let outcome = render::preview(&inputs, &options.for_engine());
    report.extend(outcome.report);
    (inputs, outcome.manifests, report)
}
