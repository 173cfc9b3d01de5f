//! `manifestry apply`

use super::qualified;
use super::submit::{Outcome, SubmitArgs, application_name, describe};
use super::table::FormatArg;
use crate::cli::{Failure, print};
use manifestry_engine::model::Kind;
use manifestry_server::service::{AppliedDocument, AppliedRender, ApplyResult};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    output: FormatArg,
    #[command(flatten)]
    submit: SubmitArgs,
}

pub(in crate::cli) fn run(args: &Args) -> Result<(), Failure> {
    let outcome = args.submit.send(false)?;
    args.submit.print_diagnostics(&outcome, false);
    if !outcome.errors.is_empty() {
        return Err(Failure::Documents);
    }
    match args.output.is_data() {
        true => args.output.print(&outcome)?,
        false if outcome.is_of_repository => print(applications(&outcome).as_bytes())?,
        false => print(documents(&outcome).as_bytes())?,
    }
    let fails = args.submit.refusal_of_holds(&outcome, false).is_some() || args.submit.fails_on_faults(&outcome);
    if fails { Err(Failure::Documents) } else { Ok(()) }
}

fn documents(outcome: &Outcome) -> String {
    let document = |it: &AppliedDocument| {
        let (what, result) = describe(it);
        format!("{what} {result} (revision {})\n", it.revision)
    };
    outcome.documents.iter().map(document).chain(outcome.renders.iter().map(rendered)).collect()
}

fn applications(outcome: &Outcome) -> String {
    let all = outcome.documents.iter().filter(|it| it.key.kind == Kind::Application);
    let (gone, kept): (Vec<_>, Vec<_>) = all.partition(|it| it.result == ApplyResult::Deleted);
    let gone = gone.iter().map(|it| format!("{} deleted\n", qualified(it.key.namespace.as_ref(), &it.key.name)));
    let unchanged = match kept.len().saturating_sub(outcome.renders.len()) {
        0 => String::new(),
        1 => "1 application is unchanged\n".into(),
        count => format!("{count} applications are unchanged\n"),
    };
    outcome.renders.iter().map(rendered).chain(gone).chain([unchanged]).collect()
}

fn rendered(render: &AppliedRender) -> String {
    let effect = match (render.history_only, render.changed) {
        (true, _) => "history only",
        (false, true) => "new manifests",
        (false, false) => "same manifests",
    };
    format!("{} rendered (record {}, {effect})\n", application_name(render), render.number)
}
