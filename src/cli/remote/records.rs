//! `manifestry manifests`, and what `explain` asks of a stored record.

use serde_json::Value;
use ureq::http::Method;

use super::client::{Client, ClientArgs, Query};
use super::table::parse_time;
use super::{NamespaceArg, path_of};
use crate::cli::render::Format;
use crate::cli::{Failure, print};
use manifestry_engine::model::{Attribution, Byline, DocumentKey, Kind, Time};
use manifestry_engine::render::ExplainFilter;

// Which of an application's records: its current one, unless a flag says.
#[derive(clap::Args)]
pub(in crate::cli) struct RecordArgs {
    /// The record of this number
    #[arg(long, value_name = "N", conflicts_with = "at")]
    pub(super) record: Option<u32>,
    /// The record that was current at this time, such as 2026-03-17T09:30:00Z, or this long ago, such as 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    at: Option<Time>,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[arg(value_name = "[NAMESPACE/]APPLICATION")]
    application: String,
    #[command(flatten)]
    namespace: NamespaceArg,
    #[command(flatten)]
    record: RecordArgs,
    /// Multi-document YAML, or a JSON List
    #[arg(long, short = 'o', visible_alias = "output", value_enum, default_value = "yaml")]
    format: Format,
    #[command(flatten)]
    client: ClientArgs,
}

impl RecordArgs {
    pub fn is_given(&self) -> bool {
        self.record.is_some() || self.at.is_some()
    }

    pub(super) fn path(&self, application: &DocumentKey) -> String {
        format!("{}/renders/{}", path_of(application), self.record.map_or("latest".into(), |number| number.to_string()))
    }

    pub(super) fn query(&self) -> Query {
        Query::default().with("at", &self.at)
    }

    /// The server's whole answer.
    pub fn explain(
        &self,
        client: &Client<'_>,
        application: &DocumentKey,
        filter: &ExplainFilter,
    ) -> Result<Value, Failure> {
        let query = self.query().with("object", &filter.object).with("path", &filter.path);
        client.get(&format!("{}/explain", self.path(application)), &query)
    }
}

/// `by Ada (ci) at 2026-03-17T09:30:00.000000Z: Upgrade nginx`
pub(in crate::cli) fn byline(Byline { at, attribution: Attribution { actor, claims } }: &Byline) -> String {
    let who = claims.author.as_ref().map_or(actor.clone(), |author| format!("{author} ({actor})"));
    format!("by {who} at {at}{}", claims.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default())
}

pub(in crate::cli) fn run(args: &Args) -> Result<(), Failure> {
    let key = args.namespace.key(Kind::Application, &args.application)?;
    // Not `latest`, which outlives a deletion.
    let path = if args.record.record.is_some() { args.record.path(&key) } else { path_of(&key) };
    let query = args.record.query().with("format", &matches!(args.format, Format::Json).then_some("json"));
    print(&args.client.client()?.call(&Method::GET, &format!("{path}/manifests"), &query, b"")?.body)
}
