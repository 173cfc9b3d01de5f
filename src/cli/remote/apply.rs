//! `manifestry apply`

use super::submit::{SubmitArgs, application_name, describe};
use super::table::FormatArg;
use crate::cli::{Failure, print};
use manifestry_server::service::AppliedDocument;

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
    let document = |it: &AppliedDocument| {
        let (what, result) = describe(it);
        format!("{what} {result} (revision {})\n", it.revision)
    };
    let renders = outcome.renders.iter().map(|render| {
        let effect = if render.changed { "new manifests" } else { "same manifests" };
        format!("{} rendered (record {}, {effect})\n", application_name(render), render.number)
    });
    match args.output.is_data() {
        true => args.output.print(&outcome)?,
        false => print(outcome.documents.iter().map(document).chain(renders).collect::<String>().as_bytes())?,
    }
    args.submit.refusal_of_holds(&outcome, false).map_or(Ok(()), |_| Err(Failure::Documents))
}
