//! Rendering a request's own documents, with no look at the store.

use std::ops::Range;
use std::time::Instant;

use bytes::Bytes;

use crate::service::{Caller, Format, Result, Service};
use manifestry_engine::model::{Name, Report};
use manifestry_engine::render::{self, Listing, Loaded, Manifests, Options, Reader};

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

impl Service {
    /// It reads nothing that is stored, so any caller will do.
    pub async fn preview(&self, caller: &Caller, body: Bytes, options: PreviewOptions) -> Result<Preview> {
        let reader = Reader::default();
        let timed = move || {
            let started = Instant::now();
            (preview(reader, &body, options), started.elapsed())
        };
        let (preview, took) = self.queue.run(caller, timed).await?;
        self.metrics.time_render(took);
        self.metrics.count_render_failures(preview.is_err().into());
        preview
    }

    /// The same render, masked and with the origins of the `traced` lines. If it fails, the report says why.
    pub async fn preview_listing(
        &self,
        caller: &Caller,
        text: Bytes,
        options: PreviewOptions,
        traced: Range<usize>,
    ) -> Result<(Listing, Report)> {
        let reader = Reader::default();
        let explain = move || {
            let (manifests, report) = render_input(reader, &text, options);
            (manifests.map(|manifests| Listing::of(&manifests, traced)).unwrap_or_default(), report)
        };
        self.queue.run(caller, explain).await
    }
}

fn preview(reader: Reader, body: &[u8], options: PreviewOptions) -> Result<Preview> {
    match (options.format, render_input(reader, body, options)) {
        (Format::Yaml, (Some(manifests), report)) => Ok(Preview { manifests: manifests.into_yaml(), report }),
        (Format::Json, (Some(manifests), report)) => Ok(Preview { manifests: manifests.to_json(), report }),
        (_, (None, report)) => Err(report.into()),
    }
}

fn render_input(mut reader: Reader, body: &[u8], options: PreviewOptions) -> (Option<Manifests>, Report) {
    let PreviewOptions { namespace, application, strict, .. } = options;
    reader.add_body(body, namespace.as_ref());
    let Loaded { inputs, mut report, .. } = reader.finish();
    if report.failed() {
        return (None, report);
    }
    let outcome = render::preview(&inputs, &Options { application, strict, ..Options::default() });
    report.extend(outcome.report);
    (outcome.manifests, report)
}
