//! `manifestry search`

use super::client::{ClientArgs, Query};
use super::table::{Column, TableArgs, parse_end, parse_time, text, time};
use crate::cli::Failure;
use manifestry_engine::model::{Name, Time};

#[derive(clap::Args)]
#[command(after_help = "A TIME is such as 2026-03-17T09:30:00Z or 2026-03-17, or how long ago, such as 90m or 7d.")]
pub(in crate::cli) struct Args {
    /// A whole reference, or a repository for any tag or digest
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    image: Option<String>,
    /// The object's kind
    #[arg(long)]
    kind: Option<String>,
    /// The object's name
    #[arg(long)]
    name: Option<String>,
    /// Only the applications of this namespace
    #[arg(long, short, value_parser = Name::parse_namespace)]
    namespace: Option<Name>,
    /// Every namespace that the token can read, which is also the default
    #[arg(long, short = 'A')]
    all_namespaces: bool,
    /// Only the applications with these labels
    #[arg(long, short = 'l')]
    selector: Option<String>,
    /// Search what was current then
    #[arg(long, value_name = "TIME", value_parser = parse_time, conflicts_with_all = ["since", "until"])]
    at: Option<Time>,
    /// Search all that was current at any time from then on
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Time>,
    /// Search all that was current at any time up to then
    #[arg(long, value_name = "TIME", value_parser = parse_end)]
    until: Option<Time>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    client: ClientArgs,
}

const COLUMNS: [Column; 8] = [
    ("NAMESPACE", |it| text(&it["namespace"])),
    ("APPLICATION", |it| text(&it["application"])),
    ("RECORD", |it| text(&it["number"])),
    ("OBJECT", |it| text(&it["object"])),
    ("FROM", |it| time(&it["from"])),
    ("TO", |it| if it["to"].is_null() { "now".into() } else { time(&it["to"]) }),
    ("IMAGES", |it| text(&it["images"])),
    ("SINCE", |it| time(&it["since"])),
];

pub(in crate::cli) fn run(args: &Args) -> Result<(), Failure> {
    let query = Query::default().with("image", &args.image).with("kind", &args.kind).with("name", &args.name);
    let query = query
        .with("namespace", &args.namespace.as_ref().filter(|_| !args.all_namespaces))
        .with("labelSelector", &args.selector);
    let query = query.with("at", &args.at).with("since", &args.since).with("until", &args.until);
    args.table.print(&COLUMNS, &args.client.client()?.list("/v1/objects", &query)?, "No objects found.")
}
