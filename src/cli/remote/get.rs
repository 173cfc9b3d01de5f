//! `manifestry get`

use serde_json::Value;
use ureq::http::Method;

use super::client::{Client, ClientArgs, Query};
use super::table::{Column, TableArgs, age, print_json, text};
use super::{NamespaceArg, collection_path, parse_kind, path_of};
use crate::cli::{Failure, print};
use manifestry_engine::model::{DocumentKey, Kind, Name};
use manifestry_server::http::collection_name;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Such as applications (app), components (comp), parametersets (ps), configmaps (cm) or crds
    #[arg(value_parser = parse_kind)]
    kind: Kind,
    /// Print this document, as it was written
    #[arg(value_name = "[NAMESPACE/]NAME", conflicts_with_all = ["all_namespaces", "selector", "owner"])]
    name: Option<String>,
    #[command(flatten)]
    namespace: NamespaceArg,
    /// List every namespace that the token can read
    #[arg(long, short = 'A')]
    all_namespaces: bool,
    /// Only those with these labels, such as `env=prod,tier in (web,api)`
    #[arg(long, short = 'l')]
    selector: Option<String>,
    /// Only those of this owner
    #[arg(long, value_parser = Name::parse)]
    owner: Option<Name>,
    /// With a name: this revision, instead of the current one
    #[arg(long, requires = "name", value_name = "N")]
    revision: Option<u32>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    client: ClientArgs,
}

pub(in crate::cli) fn run(args: &Args) -> Result<(), Failure> {
    let (client, kind) = (args.client.client()?, args.kind);
    if let Some(name) = &args.name {
        return document(args, &client, &args.namespace.key(kind, name)?);
    }
    let spans_namespaces = args.all_namespaces && kind.is_namespaced();
    let own = args.namespace.namespace.clone().unwrap_or_else(Name::default_namespace);
    let namespaces = match spans_namespaces {
        true => client
            .list("/v1/namespaces", &Query::default())?
            .iter()
            .filter_map(|it| text(&it["name"]).parse().ok())
            .collect(),
        false => vec![own.clone()],
    };
    let (query, mut items) =
        (Query::default().with("labelSelector", &args.selector).with("owner", &args.owner), Vec::new());
    for namespace in &namespaces {
        items.extend(client.list(&collection_path(kind, Some(namespace)), &query)?);
    }

    let columns: [(bool, Column); 8] = [
        (spans_namespaces, ("NAMESPACE", |it| text(&it["namespace"]))),
        (true, ("NAME", |it| text(&it["name"]))),
        (kind == Kind::Component, ("VERSION", |it| text(&it["version"]))),
        (true, ("REVISION", |it| text(&it["revision"]))),
        (kind == Kind::ParameterSet, ("SENSITIVE", |it| text(&it["sensitive"]))),
        (kind == Kind::Application, ("HOLD", hold)),
        (true, ("OWNER", |it| text(&it["owner"]))),
        (true, ("AGE", |it| age(&it["createdAt"]))),
    ];
    let columns = Vec::from_iter(columns.into_iter().filter_map(|(applies, column)| applies.then_some(column)));
    let place =
        if spans_namespaces || !kind.is_namespaced() { String::new() } else { format!(" in the namespace {own}") };
    args.table.print(&columns, &items, &format!("No {} found{place}.", collection_name(kind)))
}

fn hold(item: &Value) -> String {
    item.get("hold").map(|hold| format!("{}:{}", text(&hold["reason"]), hold["record"])).unwrap_or_default()
}

fn document(args: &Args, client: &Client<'_>, key: &DocumentKey) -> Result<(), Failure> {
    let path = path_of(key) + &args.revision.map(|number| format!("/revisions/{number}")).unwrap_or_default();
    if !args.table.output.is_json() {
        // A chart or kustomization comes as an archive, which a reader may not have, so its files are listed.
        if key.kind == Kind::Component {
            let listing = client.get::<Value>(&path, &Query::default().with("format", &Some("json")))?;
            if listing.get("apiVersion").is_none() {
                return print_json(&listing);
            }
        }
        return print(&client.call(&Method::GET, &path, &Query::default(), b"")?.body);
    }
    // As the server wrote it, since parsing would turn `1.10` into `1.1`.
    print(&client.call(&Method::GET, &path, &Query::default().with("format", &Some("json")), b"")?.body)
}
