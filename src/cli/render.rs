//! `manifestry render`

use std::path::PathBuf;

use super::setting::Setting;
use manifestry_engine::model::{Assignment, Name, Report, read_layers};
use manifestry_engine::render::{self, Cluster, Manifests, Options};
use manifestry_value::Findings;

use super::diagnostics::DiagnosticsArgs;
use super::input::{Gathered, PathArgs};
use super::report::WarningArgs;
use super::repository::render::{Chosen, OutputArgs};
use super::repository::{self, Checkout, Walking};
use super::{Failure, files};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Multi-document YAML, or a JSON List
    #[arg(long, value_enum, default_value = "yaml")]
    format: Format,
    #[command(flatten)]
    output: OutputArgs,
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
    /// Render only this application; in a repository, CLUSTER/NAME
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    pub application: Option<String>,
    /// The instance that --values and --set are for, if there are several
    #[arg(long, value_name = "NAME")]
    instance: Option<String>,
    /// Merge this file's values on top; may be repeated
    #[arg(long, value_name = "FILE")]
    values: Vec<PathBuf>,
    /// Set one value, after --values; may be repeated
    #[arg(long, value_name = "PATH=VALUE", value_parser = Setting::parse)]
    set: Vec<Setting>,
    /// Render and check for this release of Kubernetes, whichever the applications name
    #[arg(long, value_name = "VERSION", value_parser = |text: &str| Cluster::parse(text).ok_or("expected a version such as 1.31"))]
    kube_version: Option<Cluster>,
    /// Refuse what would be converted, and what is ambiguous
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    warnings: WarningArgs,
    #[command(flatten)]
    pub diagnostics: DiagnosticsArgs,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    if let Some(checkout) = repository::find(&args.input.paths)? {
        let (chosen, verdict) = args.input.walk(&checkout, !args.output.mask)?;
        return args.output.write(&chosen, matches!(args.format, Format::Json)).and(verdict);
    }
    if args.output.are_given() {
        return Err(Failure::Usage(
            "--output-dir and --mask are for a repository; `manifestry init` describes one".into(),
        ));
    }
    let manifests = args.input.render()?;
    match args.format {
        Format::Yaml => super::print(manifests.yaml().as_bytes()),
        Format::Json => super::print(manifests.to_json().as_bytes()),
    }
}

impl InputArgs {
    /// Prints the diagnostics too, and says whether there were errors. What has none is still worth printing.
    pub fn walk(&self, checkout: &Checkout, is_live: bool) -> Result<(Chosen, Result<(), Failure>), Failure> {
        let has_values = self.instance.is_some() || !self.values.is_empty() || !self.set.is_empty();
        if has_values || self.strict || self.namespace.is_some() {
            let flags = "--namespace, --instance, --values, --set and --strict";
            return Err(Failure::Usage(format!("{flags} are not for a repository, whose files say all")));
        }
        let application = self.application.as_deref();
        let walk = checkout.walk_with(&Walking { application, is_live, kubernetes: self.kube_version.as_ref() })?;
        let chosen = Chosen::new(walk, application);
        let verdict = chosen.print_diagnostics(&self.warnings, &self.diagnostics);
        Ok((chosen, verdict))
    }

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
            overrides.extend(
                findings.check(read_layers(&file.bytes, file.name)).into_iter().flatten().map(Assignment::layer),
            );
        }
        overrides.extend(self.set.iter().flat_map(|setting| setting.assignment(&mut findings)));
        report.extend(findings.into());
        Ok(Options {
            strict: self.strict,
            application: self.application.clone(),
            instance: self.instance.clone(),
            cluster: self.kube_version.clone(),
            overrides,
        })
    }
}
