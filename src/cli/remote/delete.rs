//! `manifestry delete`

use serde_json::json;
use ureq::http::{Method, header};

use super::client::ClientArgs;
use super::table::FormatArg;
use super::{AcceptArgs, ClaimArgs, NamespaceArg, parse_kind, path_of};
use crate::cli::diagnostics::printable;
use crate::cli::{Failure, print};
use manifestry_engine::model::{Diagnostic, Kind, Report};
use manifestry_value::Code;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Such as application (app), component (comp), parameterset (ps), configmap (cm) or crd
    #[arg(value_parser = parse_kind)]
    kind: Kind,
    #[arg(value_name = "[NAMESPACE/]NAME")]
    name: String,
    #[command(flatten)]
    namespace: NamespaceArg,
    /// Withdraw only this version of a component
    #[arg(long)]
    version: Option<String>,
    /// The repository that this version of a chart was fetched from, if several have it
    #[arg(long, requires = "version")]
    repository: Option<String>,
    #[command(flatten)]
    claims: ClaimArgs,
    #[command(flatten)]
    accepted: AcceptArgs,
    /// Say whether it could be deleted, and store nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: FormatArg,
    #[command(flatten)]
    client: ClientArgs,
}

pub(in crate::cli) fn run(args: &Args) -> Result<(), Failure> {
    let (client, key) = (args.client.client()?, args.namespace.key(args.kind, &args.name)?);
    let query = args.accepted.add_to(args.claims.query()).with("version", &args.version);
    let query = query.with("repository", &args.repository).flag("dryRun", args.dry_run);
    let answer = client.call(&Method::DELETE, &path_of(&key), &query, b"")?;

    let warnings = answer.headers.get_all(header::WARNING).iter().filter_map(|it| warning(it.to_str().ok()?));
    let warnings = Vec::from_iter(warnings);
    let is_refused = warnings.iter().any(|it| Code::HAZARDS.contains(&it.code));
    client.diagnostics.print(&Report { warnings, ..Report::default() })?;
    if args.output.is_data() {
        return args.output.print(&json!({"deleted": key, "version": args.version, "dryRun": args.dry_run}));
    }
    let version = args.version.as_ref().map(|it| format!(" {}", printable(it))).unwrap_or_default();
    let fate = match (is_refused, args.dry_run) {
        (true, _) => "would be deleted only if its hazards are accepted",
        (false, true) => "would be deleted",
        (false, false) => "deleted",
    };
    print(format!("{key}{version} {fate}\n").as_bytes())
}

/// Reads `299 - "CODE: MESSAGE"`.
fn warning(header: &str) -> Option<Diagnostic> {
    let (code, message) = header.strip_prefix("299 - \"")?.strip_suffix('"')?.split_once(": ")?;
    Some(Diagnostic::new(serde_json::from_value(code.into()).ok()?, message))
}
