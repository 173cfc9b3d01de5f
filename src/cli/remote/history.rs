//! `manifestry history`

use serde_json::{Value, json};

use super::client::ClientArgs;
use super::records::RecordArgs;
use super::table::{Column, TableArgs, age, text};
use super::{NamespaceArg, path_of};
use crate::cli::{Failure, print};
use manifestry_engine::model::Kind;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[arg(value_name = "[NAMESPACE/]APPLICATION")]
    application: String,
    #[command(flatten)]
    namespace: NamespaceArg,
    #[command(flatten)]
    record: RecordArgs,
    /// How many of the newest records to show
    #[arg(long, default_value_t = 50, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    max: u16,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    client: ClientArgs,
}

const RECORDS: [Column; 7] = [
    ("RECORD", |it| text(&it["number"])),
    ("AGE", |it| age(&it["createdAt"])),
    ("BY", writer),
    ("MANIFESTS", |it| {
        if it["erased"] == true {
            "erased"
        } else if it["historyOnly"] == true {
            "history only"
        } else if it["changed"] == true {
            "changed"
        } else {
            "same"
        }
        .into()
    }),
    ("FETCHED BY", |it| text(&it["fetchedBy"])),
    ("INPUTS", inputs),
    ("MESSAGE", |it| if it["claimsWithheld"] == true { "(withheld)".into() } else { text(&it["message"]) }),
];

const WAITING: [Column; 4] = [
    ("WAITING", change),
    ("AGE", |it| age(&it["at"])),
    ("BY", |it| writer(&it["by"])),
    ("MESSAGE", |it| text(&it["by"]["message"])),
];

pub(in crate::cli) fn run(args: &Args) -> Result<(), Failure> {
    let (client, key) = (args.client.client()?, args.namespace.key(Kind::Application, &args.application)?);
    let query = args.record.query().with("record", &args.record.record).with("limit", &Some(args.max));
    let history: Value = client.get(&format!("{}/history", path_of(&key)), &query)?;
    if args.table.output.is_data() {
        return args.table.output.print(&history);
    }
    let list = |name: &str| history[name].as_array().map_or(&[][..], Vec::as_slice);
    args.table.print(&RECORDS, list("items"), "No records found.")?;
    if !history["next"].is_null() {
        client.diagnostics.note("there are older records; --max shows more");
    }
    if history["deleted"] == true {
        client.diagnostics.note("the application has been deleted");
    } else if let Some(newest) = list("items").first().filter(|it| it["historyOnly"] == true) {
        let delivered = newest["delivered"].as_u64().map_or("nothing".into(), |number| format!("record {number}"));
        let note = format!("record {} has faults, so routes deliver {delivered} in its place", text(&newest["number"]));
        client.diagnostics.note(&note);
    }
    if let Some(record) = history["hold"]["record"].as_u64() {
        let cause = if history["hold"]["reason"] == "force" { "a forced write" } else { "a rollback" };
        print(format!("\nHeld on the inputs of record {record} by {cause}, until `manifestry release`.\n").as_bytes())?;
        let writes = Vec::from_iter(list("waiting").iter().flat_map(write_by_write));
        args.table.print(&WAITING, &writes, "Nothing waits behind the hold.")?;
    }
    Ok(())
}

/// A change that waits, as one for each of its writes if those are known.
fn write_by_write(change: &Value) -> Vec<Value> {
    let Some(writes) = change["writes"].as_array().filter(|writes| !writes.is_empty()) else {
        return vec![change.clone()];
    };
    let starts = [&change["from"]].into_iter().chain(writes.iter().map(|write| &write["revision"]));
    let step = |(from, write): (&Value, &Value)| {
        let (kind, name) = (&change["kind"], &change["name"]);
        json!({"kind": kind, "name": name, "from": from, "to": write["revision"], "at": write["at"], "by": write})
    };
    starts.zip(writes).map(step).collect()
}

/// The token, and whom it named.
fn writer(attribution: &Value) -> String {
    let actor = text(&attribution["actor"]);
    attribution["author"].as_str().map_or(actor.clone(), |author| format!("{author} ({actor})"))
}

fn inputs(row: &Value) -> String {
    const LISTED: usize = 3;
    let changes = row["inputs"].as_array().map_or(&[][..], Vec::as_slice);
    let more = (changes.len() > LISTED).then(|| format!("{} more", changes.len() - LISTED));
    if row["number"] == 1 {
        "created".into()
    } else {
        Vec::from_iter(changes.iter().take(LISTED).map(change).chain(more)).join(", ")
    }
}

/// `ParameterSet/prod 3→4`
fn change(input: &Value) -> String {
    let revisions = match (input["from"].as_u64(), input["to"].as_u64()) {
        (Some(from), Some(to)) => format!("{from}→{to}"),
        (None, _) => "added".into(),
        (_, None) => "removed".into(),
    };
    format!(
        "{}/{} {revisions}",
        text(&input["kind"]).replace("ApplicationConfiguration", "Application"),
        text(&input["name"])
    )
}
