//! The chart `web` in the application `shop`, rendered in this process.

use manifestry_engine::chart::{Allowance, Files};
use manifestry_engine::model::{Diagnostic, GroupKind, ReadOptions, Reference, VersionPin};
use manifestry_engine::render::{self, Context, Input, Library, Options, Outcome, Reader, System};
use serde_json::Value as Json;

#[derive(Default, Clone, Copy)]
pub struct Shop<'a> {
    pub files: &'a [(&'a str, &'a str)],
    /// The instance's values and those of a sensitive set, each as the inside of a flow map.
    pub values: &'a str,
    pub secrets: &'a str,
    /// One more line of the application's `spec`.
    pub spec: &'a str,
    pub is_recorded: bool,
}

struct Inputs(Vec<Input>);

impl Library for Inputs {
    fn document(&self, reference: &Reference) -> Option<&Input> {
        self.0.iter().find(|input| input.document.key == reference.key)
    }

    fn crd(&self, _: &GroupKind) -> Option<&Input> {
        None
    }

    fn version(&self, _: &Reference, _: &VersionPin) -> Result<&Input, String> {
        Err(String::new())
    }
}

impl Shop<'_> {
    pub fn render(self) -> Outcome {
        let Self { values, secrets, spec, is_recorded, .. } = self;
        let documents = format!(
            "apiVersion: manifestry/v1\nkind: ApplicationConfiguration\nmetadata: {{name: shop}}\nspec:\n  components:\n  \
            - componentName: web\n    valuesFrom: [{{parameterSet: keys}}]\n    values: {{{values} }}\n  {spec}\n---\n\
            apiVersion: manifestry/v1\nkind: ParameterSet\nmetadata: {{name: keys}}\n\
            spec: {{sensitive: true, values: {{{secrets} }}}}\n"
        );
        let (mut reader, mut files) = (Reader::default(), Files::default());
        for (name, text) in [("Chart.yaml", super::METADATA)].iter().chain(self.files) {
            files.insert(*name, text.as_bytes().to_vec());
        }
        reader.add(documents.as_bytes(), &ReadOptions::default());
        reader.add_chart(&files, Allowance::default(), &ReadOptions::default(), None);
        let loaded = reader.finish();
        assert!(!loaded.report.failed(), "{:#?}\n{documents}", loaded.report.errors);
        let (inputs, context) = (Inputs(loaded.inputs), Context { is_recorded, ..Context::default() });
        render::application(&inputs.0[0], &inputs, &Options::default(), context, &mut System)
    }

    #[track_caller]
    pub fn objects(self) -> Vec<Json> {
        let outcome = self.render();
        let manifests = outcome.manifests.unwrap_or_else(|| panic!("{}: {:#?}", self.values, outcome.report.errors));
        crate::support::read_independently(manifests.yaml())
    }

    #[track_caller]
    pub fn error(self) -> String {
        let outcome = self.render();
        assert!(outcome.manifests.is_none(), "{} {} is not refused", self.values, self.secrets);
        assert_eq!(outcome.report.errors.len(), 1, "{:#?}", outcome.report.errors);
        line(&outcome.report.errors[0])
    }

    #[track_caller]
    pub fn warnings(self) -> String {
        let report = self.render().report;
        assert!(!report.failed(), "{:#?}", report.errors);
        Vec::from_iter(report.warnings.iter().map(line)).join("\n")
    }
}

/// `code path: message`, and then all that a client is told of its place.
fn line(each: &Diagnostic) -> String {
    let (path, source) = (each.path.as_deref().unwrap_or_default(), serde_json::to_string(&each.source).unwrap());
    format!("{} {path}: {} {source}", each.code, each.message)
}
