//! `manifestry render`

use std::path::PathBuf;

use crate::model::{Assignment, Name, Report, Written, read_tree};
use crate::render::{self, Manifests, Options};
use crate::value::{Code, Failed, Fault, Findings, Operation, Origin, Path, Source};

use super::diagnostics::DiagnosticsArgs;
use super::input::{Gathered, PathArgs};
use super::{Failure, files};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Multi-document YAML, or a JSON List
    #[arg(long, value_enum, default_value = "yaml")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Yaml,
    Json,
}

// What to render, for `render` and `explain`.
#[derive(clap::Args)]
pub(super) struct InputArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    /// The namespace of the documents that name none [default: default]
    #[arg(long, short, value_parser = Name::parse_namespace)]
    pub namespace: Option<Name>,
    /// Render only this application
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    pub application: Option<String>,
    /// The instance that --values and --set are for, if there are several
    #[arg(long, value_name = "NAME")]
    instance: Option<String>,
    /// Merge this file's values on top; may be repeated
    #[arg(long, value_name = "FILE")]
    values: Vec<PathBuf>,
    /// Set one YAML value, after --values; may be repeated
    #[arg(long, value_name = "PATH=VALUE", value_parser = Setting::parse)]
    set: Vec<Setting>,
    /// Refuse what would be converted, and what is ambiguous
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub diagnostics: DiagnosticsArgs,
}

#[derive(Clone)]
struct Setting {
    path: Path,
    value: String,
}

impl Setting {
    /// A selector holds a `=` too, so the path ends at the first one before which it is whole.
    fn parse(text: &str) -> Result<Self, String> {
        let mut problem = "expected PATH=VALUE".to_owned();
        for (at, _) in text.match_indices('=') {
            match Path::parse(&text[..at]) {
                Ok(path) => return Ok(Self { path, value: text[at + 1..].to_owned() }),
                Err(fault) => problem = fault.message,
            }
        }
        Err(problem)
    }

    fn assignment(&self, findings: &mut Findings) -> Result<Assignment, Failed> {
        let name = Some(format!("--set {}", self.path).into());
        let origin = Origin::start_of(&Source::new(self.value.as_str(), name.clone(), 0));
        origin.source.declare_open();
        if self.value.trim_start().starts_with('#') {
            let message = "YAML reads text that starts with `#` as a comment, so this would set null; quote it";
            return Err(findings.fail(Fault::new(Code::Syntax, message).at(&origin)));
        }
        let value = Written::Value(read_tree(self.value.as_bytes(), name, findings)?);
        Ok(Assignment { path: self.path.clone(), origin, operation: Operation::Set, value })
    }
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let manifests = args.input.render()?;
    match args.format {
        Format::Yaml => super::print(manifests.yaml().as_bytes()),
        Format::Json => super::print(manifests.to_json().as_bytes()),
    }
}

impl InputArgs {
    /// Prints the diagnostics too. The trees are left for the end of the process, which frees them at once.
    pub fn render(&self) -> Result<&'static Manifests, Failure> {
        let Gathered { mut report, loaded, .. } = self.paths.gather(self.namespace.as_ref())?;
        let inputs = loaded.inputs.leak();
        report.extend(loaded.report);
        let options = self.options(&mut report)?;
        let mut manifests = None;
        if !report.failed() {
            let outcome = render::preview(inputs, &options);
            report.extend(outcome.report);
            manifests = outcome.manifests;
        }
        self.diagnostics.print(&report)?;
        Ok(Box::leak(Box::new(manifests.ok_or(Failure::Documents)?)))
    }

    fn options(&self, report: &mut Report) -> Result<Options, Failure> {
        let mut findings = Findings::default();
        let mut overrides = Vec::new();
        for path in &self.values {
            let file = files::read(path)?;
            overrides.extend(read_tree(&file.bytes, Some(file.name), &mut findings).map(Assignment::layer));
        }
        overrides.extend(self.set.iter().flat_map(|setting| setting.assignment(&mut findings)));
        report.extend(findings.into());
        Ok(Options {
            strict: self.strict,
            application: self.application.clone(),
            instance: self.instance.clone(),
            overrides,
        })
    }
}
