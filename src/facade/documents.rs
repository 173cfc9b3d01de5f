//! Reading documents and rendering them, with no server.

use std::fmt;
use std::sync::Arc;

use super::{Error, Manifests, on_a_large_stack};
use manifestry_engine::model::{Assignment, ReadOptions, Report, read_tree};
use manifestry_engine::render::{self, Loaded, Options, Reader};
use manifestry_value::Findings;

/// Components, parameter sets and applications, read and compiled once to be rendered any number of times.
///
/// ```
/// use manifestry::{Documents, RenderOptions};
///
/// let documents = Documents::read([("shop.yaml", std::fs::read("examples/quickstart/shop.yaml")?)])?;
/// let manifests = documents.render(&RenderOptions::default())?;
/// assert!(manifests.yaml().contains(r#"VERSION: "1.10""#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Documents(Loaded);

impl Documents {
    /// Reads YAML or JSON files, each given as a name for diagnostics and its bytes.
    pub fn read<N: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, B)>) -> Result<Documents, Error> {
        let files = Vec::from_iter(files);
        let files = Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_ref(), bytes.as_ref())));
        let loaded = on_a_large_stack(|| {
            let mut reader = Reader::default();
            for (name, bytes) in files {
                reader.add(bytes, &ReadOptions { file: Some(name.into()), namespace: None });
            }
            reader.finish()
        });
        if loaded.report.failed() { Err(Error::of(loaded.report)) } else { Ok(Documents(loaded)) }
    }

    /// Renders every application, or if there is none, the only component.
    pub fn render(&self, options: &RenderOptions) -> Result<Manifests, Error> {
        on_a_large_stack(|| {
            let mut report = self.0.report.clone();
            let options = options.for_engine(&mut report);
            if report.failed() {
                return Err(Error::of(report));
            }
            let outcome = render::preview(&self.0.inputs, &options);
            report.extend(outcome.report);
            match outcome.manifests {
                Some(manifests) => Ok(Manifests::new(manifests, report.warnings)),
                None => Err(Error::of(report)),
            }
        })
    }
}

/// Only their names, since a set may hold secrets.
impl fmt::Debug for Documents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.inputs.iter().map(|input| input.document.key.to_string())).finish()
    }
}

/// What the flags of `manifestry render` say.
///
/// ```
/// use manifestry::{Documents, RenderOptions};
///
/// let documents = Documents::read([("web.yaml", std::fs::read("examples/web/component.yaml")?)])?;
/// let manifests = documents.render(&RenderOptions::default().values("prod.yaml", "replicaCount: 3"))?;
/// assert!(manifests.yaml().contains("replicas: 3"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct RenderOptions {
    application: Option<String>,
    instance: Option<String>,
    values: Vec<(Arc<str>, Vec<u8>)>,
    strict: bool,
}

impl RenderOptions {
    /// Renders only the application of this `NAME` or `NAMESPACE/NAME`.
    #[must_use]
    pub fn application(self, name: impl Into<String>) -> Self {
        Self { application: Some(name.into()), ..self }
    }

    /// Names the instance that [`values`](Self::values) are for, if there are several.
    #[must_use]
    pub fn instance(self, name: impl Into<String>) -> Self {
        Self { instance: Some(name.into()), ..self }
    }

    /// Merges a YAML or JSON map on top of the instance's values, and of those given here before.
    #[must_use]
    pub fn values(mut self, file: &str, text: impl Into<Vec<u8>>) -> Self {
        self.values.push((file.into(), text.into()));
        self
    }

    /// Refuses what would be converted to another type, and what is ambiguous.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    fn for_engine(&self, report: &mut Report) -> Options {
        let mut findings = Findings::default();
        let layers = self.values.iter().flat_map(|(file, text)| read_tree(text, Some(file.clone()), &mut findings));
        let overrides = layers.map(Assignment::layer).collect();
        report.extend(findings.into());
        Options {
            strict: self.strict,
            application: self.application.clone(),
            instance: self.instance.clone(),
            overrides,
            ..Options::default()
        }
    }
}

/// Without the values, which may be secrets.
impl fmt::Debug for RenderOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("RenderOptions");
        shown.field("application", &self.application).field("instance", &self.instance).field("strict", &self.strict);
        shown.finish_non_exhaustive()
    }
}
