//! Aligned tables, as kubectl prints them, or the same items as JSON.

use std::io::Write;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};
use tabwriter::TabWriter;

use crate::cli::diagnostics::printable;
use crate::cli::{Failure, print};
use manifestry_engine::model::Time;
use manifestry_value::{Extent, Source};

/// A heading, and an item's cell under it.
pub(super) type Column = (&'static str, fn(&Value) -> String);

#[derive(clap::Args)]
pub(super) struct FormatArg {
    /// For people, or for scripts
    #[arg(long, short = 'o', visible_alias = "output", value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Json,
    Yaml,
}

#[derive(clap::Args)]
pub(super) struct TableArgs {
    #[command(flatten)]
    pub output: FormatArg,
    /// Leave out the table's first line
    #[arg(long)]
    no_headers: bool,
}

impl FormatArg {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Whether it is not for people.
    pub fn is_data(&self) -> bool {
        self.format != Format::Text
    }

    pub fn print(&self, value: &impl Serialize) -> Result<(), Failure> {
        if self.format != Format::Yaml {
            return print_json(value);
        }
        let tree = manifestry_value::parse(&Source::of(json!(value).to_string()), &mut Extent::default());
        print(tree.and_then(|tree| tree.to_yaml()).map_err(|fault| Failure::Other(fault.message))?.as_bytes())
    }
}

impl TableArgs {
    /// `absence` goes to stderr if there are no items, so that a pipe gets nothing.
    pub fn print(&self, columns: &[Column], items: &[Value], absence: &str) -> Result<(), Failure> {
        if self.output.is_data() {
            return self.output.print(&json!({"items": items}));
        }
        if items.is_empty() {
            writeln!(std::io::stderr(), "{absence}").ok();
            return Ok(());
        }
        let headings =
            (!self.no_headers).then(|| Vec::from_iter(columns.iter().map(|(heading, _)| heading.to_string())));
        let row = |item| Vec::from_iter(columns.iter().map(|(_, cell)| tidy(&cell(item))));
        let mut table = TabWriter::new(Vec::new()).padding(3);
        for cells in headings.into_iter().chain(items.iter().map(row)) {
            writeln!(table, "{}", cells.join("\t")).ok();
        }
        print(&table.into_inner().unwrap_or_default())
    }
}

/// One line, and never empty, so that `awk` can count the columns.
fn tidy(cell: &str) -> String {
    let line = cell.trim().lines().next().unwrap_or("-");
    printable(line).replace('\t', " ")
}

pub(super) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(format!("{:#}\n", json!(value)).as_bytes())
}

/// A string, a number, or a list of them.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(","),
        other => other.to_string(),
    }
}

/// To the second.
pub(super) fn time(value: &Value) -> String {
    timestamp(value).map(|time| format!("{time:.0}")).unwrap_or_default()
}

/// `90s`, `45m`, `30h` or `12d`.
pub(super) fn age(value: &Value) -> String {
    let Some(time) = timestamp(value) else { return String::new() };
    let seconds = Timestamp::now().duration_since(time).as_secs().max(0);
    let units = [(86_400, 'd'), (3600, 'h'), (60, 'm')];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2 * size).unwrap_or((1, 's'));
    format!("{}{unit}", seconds / size)
}

fn timestamp(value: &Value) -> Option<Timestamp> {
    Some(value.as_str()?.parse::<Time>().ok()?.timestamp())
}

/// For a flag: an RFC 3339 time, a day, or how long ago, such as `90m` or `7d`.
pub(super) fn parse_time(text: &str) -> Result<Time, String> {
    let ago = || Some(Timestamp::now().checked_sub(parse_duration(text)?).ok()?.into());
    let day = || format!("{text}T00:00:00Z").parse().ok();
    text.parse().or_else(|why| day().or_else(ago).ok_or(format!("{why}, a day, or an age such as 90m or 7d")))
}

/// The same, but a day counts up to its end.
pub(super) fn parse_end(text: &str) -> Result<Time, String> {
    format!("{text}T23:59:59.999999Z").parse().or_else(|_| parse_time(text))
}

pub(super) fn parse_duration(text: &str) -> Option<jiff::SignedDuration> {
    text.parse::<jiff::Span>().ok()?.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()
}
