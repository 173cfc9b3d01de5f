//! `manifestry token`

use jiff::Timestamp;
use serde_json::{Value, json};
use ureq::http::Method;

use super::ClaimArgs;
use super::client::{ClientArgs, Query};
use super::table::{Column, FormatArg, TableArgs, age, parse_duration, text, time};
use crate::cli::diagnostics::printable;
use crate::cli::{Failure, print};
use manifestry_engine::model::{Name, Time};

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {
    /// Make a token, and print its secret, which is shown only this once
    Create(CreateArgs),
    /// List the tokens that have not been revoked
    List(ListArgs),
    /// Make a token stop working, on every server
    Revoke(RevokeArgs),
}

#[derive(clap::Args)]
pub(in crate::cli) struct CreateArgs {
    #[arg(value_parser = Name::parse)]
    name: Name,
    /// What it may do; may be repeated
    #[arg(long, short, value_delimiter = ',', value_parser = ["read", "plan", "pull", "write", "admin"], required_unless_present = "grant", requires = "place")]
    permission: Vec<String>,
    /// Where; may be repeated
    #[arg(long, short, value_delimiter = ',', group = "place", requires = "permission")]
    namespace: Vec<String>,
    /// In every namespace
    #[arg(long, short = 'A', group = "place", requires = "permission")]
    all_namespaces: bool,
    /// Other permissions in other namespaces, such as `platform,shared=read`; may be repeated
    #[arg(long, value_name = "NAMESPACES=PERMISSIONS", value_parser = parse_grant)]
    grant: Vec<Value>,
    /// When it stops working: a time, a day, or how long from now, such as 90d
    #[arg(long, value_name = "TIME", value_parser = parse_expiry)]
    expires: Option<Time>,
    #[command(flatten)]
    claims: ClaimArgs,
    #[command(flatten)]
    output: FormatArg,
    #[command(flatten)]
    client: ClientArgs,
}

#[derive(clap::Args)]
pub(in crate::cli) struct ListArgs {
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    client: ClientArgs,
}

#[derive(clap::Args)]
pub(in crate::cli) struct RevokeArgs {
    #[arg(value_parser = Name::parse)]
    name: Name,
    #[command(flatten)]
    claims: ClaimArgs,
    #[command(flatten)]
    client: ClientArgs,
}

const COLUMNS: [Column; 4] = [
    ("NAME", |it| text(&it["name"])),
    ("GRANTS", grants),
    ("EXPIRES", |it| time(&it["expiresAt"])),
    ("AGE", |it| age(&it["createdAt"])),
];

pub(in crate::cli) fn run(command: &Command) -> Result<(), Failure> {
    match command {
        Command::Create(args) => create(args),
        Command::List(ListArgs { table, client }) => {
            table.print(&COLUMNS, &client.client()?.list("/v1/tokens", &Query::default())?, "No tokens found.")
        }
        Command::Revoke(RevokeArgs { name, claims, client }) => {
            client.client()?.call(&Method::DELETE, &format!("/v1/tokens/{name}"), &claims.query(), b"")?;
            print(format!("token {name} revoked\n").as_bytes())
        }
    }
}

fn create(args: &CreateArgs) -> Result<(), Failure> {
    let namespaces = if args.all_namespaces { json!(["*"]) } else { json!(args.namespace) };
    let first =
        (!args.permission.is_empty()).then(|| json!({"namespaces": namespaces, "permissions": args.permission}));
    let body = json!({"name": args.name, "grants": Vec::from_iter(first.iter().chain(&args.grant)), "expiresAt": args.expires});
    let token: Value =
        args.client.client()?.json(&Method::POST, "/v1/tokens", &args.claims.query(), body.to_string().as_bytes())?;
    // Alone on stdout, for `TOKEN=$(manifestry token create …)`.
    if args.output.is_data() {
        args.output.print(&token)
    } else {
        print(format!("{}\n", printable(&text(&token["token"]))).as_bytes())
    }
}

fn grants(token: &Value) -> String {
    let grant = |it: &Value| format!("{}={}", text(&it["namespaces"]), text(&it["permissions"]));
    Vec::from_iter(token["grants"].as_array().into_iter().flatten().map(grant)).join(";")
}

fn parse_grant(text: &str) -> Result<Value, &'static str> {
    let (namespaces, permissions) = text.split_once('=').ok_or("expected NAMESPACES=PERMISSIONS")?;
    Ok(
        json!({"namespaces": Vec::from_iter(namespaces.split(',')), "permissions": Vec::from_iter(permissions.split(','))}),
    )
}

fn parse_expiry(text: &str) -> Result<Time, String> {
    let ahead = || Some(Timestamp::now().checked_add(parse_duration(text)?).ok()?.into());
    let day = || format!("{text}T00:00:00Z").parse().ok();
    text.parse().or_else(|why| day().or_else(ahead).ok_or(format!("{why}, a day, or a span such as 90d")))
}
