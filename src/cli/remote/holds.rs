//! `manifestry rollback`, `release` and `rotate`: a new record of an application, though no document has changed.

use serde::Deserialize;
use serde_json::{Value, json};
use ureq::http::Method;

use super::client::ClientArgs;
use super::diff::{advice_in, print_unified, unified_in};
use super::table::FormatArg;
use super::{AcceptArgs, ClaimArgs, NamespaceArg, path_of, qualified};
use crate::cli::report::WarningArgs;
use crate::cli::{Failure, print};
use manifestry_engine::model::{Diagnostic, Kind};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[arg(value_name = "[NAMESPACE/]APPLICATION")]
    application: String,
    #[command(flatten)]
    namespace: NamespaceArg,
    #[command(flatten)]
    claims: ClaimArgs,
    #[command(flatten)]
    accepted: AcceptArgs,
    /// Show what would change, and store nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    warnings: WarningArgs,
    #[command(flatten)]
    output: FormatArg,
    #[command(flatten)]
    client: ClientArgs,
}

#[derive(clap::Args)]
pub(in crate::cli) struct RollbackArgs {
    /// The record whose inputs to go back to
    #[arg(long, value_name = "N")]
    to: u32,
    /// Go back to its sensitive sets and generated values too
    #[arg(long)]
    secrets: bool,
    #[command(flatten)]
    common: Args,
}

#[derive(clap::Args)]
pub(in crate::cli) struct RotateArgs {
    /// Only the values of this object
    #[arg(long, value_name = "KIND/NAME")]
    object: Option<String>,
    /// Only the values at or below this path
    #[arg(long)]
    path: Option<String>,
    #[command(flatten)]
    common: Args,
}

pub(in crate::cli) fn roll_back(RollbackArgs { to, secrets, common }: &RollbackArgs) -> Result<(), Failure> {
    let done = format!("rolled back to record {to}, and held until `manifestry release`");
    common.send(&Method::POST, "rollback", &json!({"to": to, "secrets": secrets}), &done)
}

pub(in crate::cli) fn release(args: &Args) -> Result<(), Failure> {
    args.send(&Method::DELETE, "rollback", &Value::Null, "released")
}

pub(in crate::cli) fn rotate(RotateArgs { object, path, common }: &RotateArgs) -> Result<(), Failure> {
    common.send(&Method::POST, "rotate", &json!({"object": object, "path": path}), "rotated")
}

impl Args {
    fn send(&self, method: &Method, operation: &str, body: &Value, done: &str) -> Result<(), Failure> {
        let (client, key) = (self.client.client()?, self.namespace.key(Kind::Application, &self.application)?);
        let (path, query) = (
            format!("{}/{operation}", path_of(&key)),
            self.accepted.add_to(self.claims.query()).flag("dryRun", self.dry_run),
        );
        let record: Value = client.json(method, &path, &query, body.to_string().as_bytes())?;
        if self.output.is_data() {
            return self.output.print(&record);
        }
        let warnings = Vec::<Diagnostic>::deserialize(&record["warnings"]).unwrap_or_default();
        let hazards = Vec::<Diagnostic>::deserialize(&record["hazards"]).unwrap_or_default();
        let done = if hazards.is_empty() { done } else { "refused, unless its hazards are accepted" };
        self.warnings.print(client.diagnostics, &[hazards, warnings].concat(), Vec::new());
        let (name, mood) = (qualified(key.namespace.as_ref(), &key.name), if self.dry_run { "would be " } else { "" });
        print(format!("{name} {mood}{done} (record {})\n", record["number"].as_u64().unwrap_or_default()).as_bytes())?;
        print_unified(&(advice_in(&record["diff"], &name) + &unified_in(&record["diff"])))
    }
}
