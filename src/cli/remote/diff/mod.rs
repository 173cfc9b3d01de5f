//! `manifestry diff` on a server: a dry run of `apply`, or two stored records. The server makes the diff, since only it has the
//! records, and each file here prints it in one format.

mod markdown;
mod text;
mod upgrades;

use serde::Deserialize;
use serde_json::Value;

use super::records::{RecordArgs, byline};
use super::submit::{Outcome, SubmitArgs};
use super::table::print_json;
use crate::cli::diagnostics::printable;
use crate::cli::report::colours::{print_lines, styled};
use crate::cli::{Failure, print};
use manifestry_engine::model::{ChangedBy, Kind};
use manifestry_engine::render::{FieldChange, ObjectChange};
use manifestry_server::service::{AppliedDocument, AppliedRender, ApplyResult, RecordDiff};

#[derive(Clone, Copy)]
pub(in crate::cli) enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(clap::Args)]
#[group(id = "on_a_server")]
#[command(mut_arg("paths", |it| it.conflicts_with_all(["application", "record", "at", "from", "against"])))]
#[command(mut_arg("record", |it| it.requires("application")), mut_arg("at", |it| it.requires("application")))]
pub(in crate::cli) struct Args {
    /// With no PATH: compare a stored record of this application with the one before
    #[arg(long, value_name = "[NAMESPACE/]NAME", conflicts_with_all = ["owner", "force", "live", "accept", "fail_on_held", "record_faults", "fail_on_faults"])]
    application: Option<String>,
    #[command(flatten)]
    record: RecordArgs,
    /// Compare with the record of this number instead
    #[arg(long, value_name = "N", requires = "application")]
    from: Option<u32>,
    /// Compare with this other application
    #[arg(long, value_name = "[NAMESPACE/]NAME", requires = "application")]
    against: Option<String>,
    #[command(flatten)]
    pub submit: SubmitArgs,
}

/// Says whether anything differs.
pub(in crate::cli) fn run(args: &Args, format: Format) -> Result<bool, Failure> {
    args.application.as_ref().map_or_else(|| dry_run(args, format), |application| stored(args, application, format))
}

fn dry_run(args: &Args, format: Format) -> Result<bool, Failure> {
    let outcome = args.submit.send(true)?;
    if let Format::Text = format {
        text::print_lead(&outcome)?;
    }
    args.submit.print_diagnostics(&outcome, true);
    match format {
        Format::Markdown => {
            print(markdown::report(&outcome, &args.submit.warnings.summary(&outcome.warnings)).as_bytes())?
        }
        Format::Json => print_json(&outcome)?,
        Format::Text if outcome.errors.is_empty() => text::print_report(&outcome)?,
        Format::Text => {}
    }
    // Going back to a version that is stored changes renders, and no document.
    let differs = outcome.changed_documents().next().is_some() || outcome.changed_renders().next().is_some();
    if outcome.errors.is_empty() && outcome.hazards.is_empty() && !args.submit.fails_on_faults(&outcome) {
        Ok(differs || args.submit.refusal_of_holds(&outcome, true).is_some())
    } else {
        Err(Failure::Documents)
    }
}

fn stored(args: &Args, application: &str, format: Format) -> Result<bool, Failure> {
    let key = super::key(Kind::Application, application, args.submit.namespace.as_ref())?;
    let query = args.record.query().with("from", &args.from).with("against", &args.against);
    let diff: Value = args.submit.client()?.get(&format!("{}/diff", args.record.path(&key)), &query)?;
    let text = &unified_in(&diff);
    match format {
        Format::Text => print_unified(&(advice_in(&diff, application) + text + &changers(&diff)))?,
        Format::Markdown => print(markdown::diff(&advice_in(&diff, application), text).as_bytes())?,
        Format::Json => print_json(&diff)?,
    }
    Ok(!text.is_empty())
}

/// For a diff as the server sent it, if it sent one.
pub(super) fn advice_in(diff: &Value, application: &str) -> String {
    upgrades::advice(RecordDiff::deserialize(diff).iter().map(|diff| (application.to_owned(), diff)))
}

/// For a diff over several records, a comment for each change that says who made it.
fn changers(diff: &Value) -> String {
    let line = |what: &str, by: Option<&ChangedBy>| {
        by.map(|it| printable(&format!("# {what}: record {}, {}", it.record, byline(&it.by))) + "\n")
    };
    let mut lines = String::new();
    for object in Vec::<ObjectChange>::deserialize(&diff["objects"]).unwrap_or_default() {
        lines.extend(line(&object.object, object.changed_by.as_ref()));
        let fields = object.fields.iter();
        lines.extend(fields.filter_map(|it| line(&format!("{} {}", object.object, it.path), it.changed_by.as_ref())));
    }
    lines
}

impl Outcome {
    fn changed_documents(&self) -> impl Iterator<Item = &AppliedDocument> {
        let shown = self.documents.iter().filter(|it| !self.is_of_repository || it.key.kind == Kind::Application);
        shown.filter(|it| it.result != ApplyResult::Unchanged || it.owner.is_some())
    }

    fn upgrade_advice(&self) -> String {
        let named = |it| super::submit::application_name(it);
        upgrades::advice(self.renders.iter().filter_map(|it| Some((named(it), it.diff.as_ref()?))))
    }

    fn changed_renders(&self) -> impl Iterator<Item = &AppliedRender> {
        self.renders
            .iter()
            .filter(|render| render.changed || render.diff.as_ref().is_some_and(|it| !it.labels.is_empty()))
    }

    /// Why a render comes with no diff.
    fn excuse(&self, render: &AppliedRender) -> &'static str {
        let name = Some(super::submit::application_name(render));
        match self.warnings.iter().any(|it| it.code == manifestry_value::Code::StandIn && it.application == name) {
            true => "it does not render without its secrets, so the change is not shown",
            false => "the token cannot read this namespace, so the change is not shown",
        }
    }
}

/// The lines that differ: first in the application's labels, as if those were a file, and then in its manifests.
fn unified(labels: &[FieldChange], manifests: &str) -> String {
    if labels.is_empty() {
        return manifests.to_owned();
    }
    let line = |sign, label: &FieldChange, value: Option<&Value>| Some(format!("{sign}{}: {}\n", label.path, value?));
    let old = Vec::from_iter(labels.iter().filter_map(|it| line('-', it, it.from.as_ref())));
    let new = Vec::from_iter(labels.iter().filter_map(|it| line('+', it, it.to.as_ref())));
    let range = |lines: &[String]| format!("{},{}", lines.len().min(1), lines.len());
    let header =
        format!("--- a/application/labels\n+++ b/application/labels\n@@ -{} +{} @@\n", range(&old), range(&new));
    header + &old.concat() + &new.concat() + manifests
}

/// The same, for a diff as the server sent it.
pub(super) fn unified_in(diff: &Value) -> String {
    unified(&Vec::deserialize(&diff["labels"]).unwrap_or_default(), diff["text"].as_str().unwrap_or_default())
}

/// What becomes of an application's records.
fn fate(render: &AppliedRender) -> String {
    if render.number == 0 { "deleted".into() } else { format!("record {}", render.number) }
}

pub(super) fn print_unified(diff: &str) -> Result<(), Failure> {
    print_lines(styled(diff))
}
