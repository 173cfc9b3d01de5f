//! `manifestry delete`

use serde_json::json;
use ureq::http::{Method, header};

use super::client::ClientArgs;
use super::table::FormatArg;
use super::{ClaimArgs, NamespaceArg, parse_kind, path_of};
use crate::cli::diagnostics::printable;
use crate::cli::{Failure, print};
use manifestry_engine::model::{Diagnostic, Kind, Report};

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
    #[command(flatten)]
    claims: ClaimArgs,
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
    let query = args.claims.query().with("version", &args.version).flag("dryRun", args.dry_run);
    let answer = client.call(&Method::DELETE, &path_of(&key), &query, b"")?;

    let warnings = answer.headers.get_all(header::WARNING).iter().filter_map(|it| warning(it.to_str().ok()?)).collect();
    client.diagnostics.print(&Report { warnings, ..Report::default() })?;
    if args.output.is_data() {
        return args.output.print(&json!({"deleted": key, "version": args.version, "dryRun": args.dry_run}));
    }
    let version = args.version.as_ref().map(|it| format!(" {}", printable(it))).unwrap_or_default();
    print(format!("{key}{version} {}deleted\n", if args.dry_run { "would be " } else { "" }).as_bytes())
}

/// Reads `299 - "CODE: MESSAGE"`.
fn warning(header: &str) -> Option<Diagnostic> {
    let (code, message) = header.strip_prefix("299 - \"")?.strip_suffix('"')?.split_once(": ")?;
    Some(Diagnostic::new(serde_json::from_value(code.into()).ok()?, message))
}
