//! `render` and `explain` for a repository.

use std::path::PathBuf;

use super::output_folder;
use crate::cli::diagnostics::DiagnosticsArgs;
use crate::cli::report::{WarningArgs, distinct};
use crate::cli::{Failure, print};
use manifestry_engine::gitops::{Application, State, Walk};
use manifestry_engine::model::Diagnostic;
use manifestry_engine::render::Manifests;
use manifestry_engine::review::concealed;
use manifestry_value::{Code, did_you_mean};

#[derive(clap::Args)]
#[command(next_help_heading = "For a repository")]
pub(in crate::cli) struct OutputArgs {
    /// Write each application to DIR/CLUSTER/NAME.yaml, and remove what an earlier run wrote for any other
    #[arg(long, value_name = "DIR", conflicts_with = "format")]
    output_dir: Option<PathBuf>,
    /// Hide secrets and random values, so that the output is stable and can be committed
    #[arg(long)]
    pub mask: bool,
}

/// The applications that a command is about.
pub(in crate::cli) struct Chosen {
    walk: &'static Walk,
    only: Option<String>,
}

impl OutputArgs {
    pub fn are_given(&self) -> bool {
        self.output_dir.is_some() || self.mask
    }

    /// An application that fails does not hold back the others.
    pub fn write(&self, chosen: &Chosen, as_json: bool) -> Result<(), Failure> {
        let (walk, mut passed) = (chosen.walk, Vec::new());
        let masked = if self.mask { concealed(walk) } else { Vec::new() };
        for (at, application) in
            walk.applications.iter().enumerate().filter(|(_, it)| chosen.has(it) && !it.report.failed())
        {
            let manifests = match masked.get(at) {
                Some(concealed) => {
                    concealed.as_ref().map(|it| it.masked()).transpose()?.map(|it| &*Box::leak(Box::new(it)))
                }
                None => application.manifests.as_ref(),
            };
            passed.extend(manifests.map(|manifests| (application.id(), manifests)));
        }
        match &self.output_dir {
            // A document that cannot be read says nothing about which applications there are.
            Some(_) if walk.applications.is_empty() && walk.report.failed() => Ok(()),
            Some(folder) => output_folder::write(folder, &passed, chosen.only.as_deref(), self.mask),
            None if passed.is_empty() => Ok(()),
            None if as_json => print(Manifests::list(passed.iter().flat_map(|(_, it)| it.objects())).as_bytes()),
            None => passed.iter().try_for_each(|(id, manifests)| {
                let heading = if chosen.only.is_some() { String::new() } else { format!("---\n# Application: {id}\n") };
                print(heading.as_bytes()).and_then(|()| print(manifests.yaml().as_bytes()))
            }),
        }
    }
}

impl Chosen {
    /// The trees are left for the end of the process, which frees them at once.
    pub fn new(mut walk: Walk, only: Option<&str>) -> Self {
        if let Some(id) = only.filter(|_| !walk.report.failed()) {
            let errors = why_not(&walk, id);
            walk.report.errors.extend(errors);
        }
        Self { walk: Box::leak(Box::new(walk)), only: only.map(String::from) }
    }

    fn has(&self, application: &Application) -> bool {
        self.only.as_ref().is_none_or(|id| *id == application.id())
    }

    /// For an explanation, which helps most where a check has failed.
    pub fn concealed(&self) -> Option<Manifests> {
        let mut all = self.walk.applications.iter().zip(concealed(self.walk));
        Some(all.find(|(it, _)| self.has(it))?.1?.into_owned())
    }

    /// Fails if there are errors.
    pub fn print_diagnostics(&self, warnings: &WarningArgs, to: &DiagnosticsArgs) -> Result<(), Failure> {
        let own = self.walk.applications.iter().filter(|it| self.has(it)).map(|it| &it.report);
        let reports = Vec::from_iter([&self.walk.report].into_iter().chain(own));
        let errors = Vec::from_iter(reports.iter().flat_map(|it| &it.errors).cloned());
        let failed = !errors.is_empty();
        let errors = if to.is_for_people() { distinct(&errors) } else { errors };
        warnings.print(to, &Vec::from_iter(reports.iter().flat_map(|it| &it.warnings).cloned()), errors);
        if failed { Err(Failure::Documents) } else { Ok(()) }
    }
}

/// Nothing if the application is there to be rendered.
fn why_not(walk: &Walk, id: &str) -> Vec<Diagnostic> {
    match walk.get(id) {
        Some(found) if found.state == State::Skipped => {
            vec![Diagnostic::new(Code::NotRendered, format!("the repository's `skip` names {id}"))]
        }
        Some(_) => Vec::new(),
        None => {
            let ids = Vec::from_iter(walk.applications.iter().map(Application::id));
            let in_full =
                Vec::from_iter(ids.iter().filter(|it| it.split_once('/').is_some_and(|(_, name)| name == id)));
            let advice = match in_full.first() {
                Some(first) => format!("; write it with its cluster, as in `{first}`"),
                None => did_you_mean(id, ids.iter().map(String::as_str)),
            };
            // What would define it may be what failed.
            let failed = walk.applications.iter().filter(|it| it.state == State::Failed);
            let causes = failed.filter(|it| it.is_root || id.starts_with(&format!("{}/", it.cluster)));
            let missing = Diagnostic::new(Code::NotFound, format!("the repository has no application `{id}`{advice}"));
            causes.flat_map(|it| it.report.errors.clone()).chain([missing]).collect()
        }
    }
}
