//! Rendering a request's own documents, with no look at the store.

use std::time::Instant;

use bytes::Bytes;

use super::{Caller, Format, Result, Service};
use crate::model::{Name, ReadOptions, Report};
use crate::render::{self, Loaded, Options};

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
    pub async fn preview(&self, _: &Caller, body: Bytes, options: PreviewOptions) -> Result<Preview> {
        let timed = move || {
            let started = Instant::now();
            (preview(&body, options), started.elapsed())
        };
        let (preview, took) = self.compute.run(timed).await?;
        self.metrics.time_render(took);
        self.metrics.count_render_failures(preview.is_err().into());
        preview
    }
}

fn preview(body: &[u8], options: PreviewOptions) -> Result<Preview> {
    let PreviewOptions { namespace, application, strict, format } = options;
    let Loaded { inputs, mut report } = render::read(body, &ReadOptions { namespace, ..ReadOptions::default() });
    if report.failed() {
        return Err(report.into());
    }
    let outcome = render::preview(&inputs, &Options { application, strict, ..Options::default() });
    report.extend(outcome.report);
    match (outcome.manifests, format) {
        (Some(manifests), Format::Yaml) => Ok(Preview { manifests: manifests.into_yaml(), report }),
        (Some(manifests), Format::Json) => Ok(Preview { manifests: manifests.to_json(), report }),
        (None, _) => Err(report.into()),
    }
}
