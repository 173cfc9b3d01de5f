//! `manifestry explain`

use std::fmt::Write;

use crate::model::Location;
use crate::render::{self, ExplainFilter, ExplainedField};
use crate::value::Path;

use super::Failure;
use super::diagnostics::printable;
use super::render::{Format, InputArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The manifests with a comment on each field, or a JSON list of fields
    #[arg(long, value_enum, default_value = "yaml")]
    format: Format,
    /// Only the fields of this object
    #[arg(long, value_name = "KIND[/NAME]")]
    object: Option<String>,
    /// Only the fields at or below this path
    #[arg(long, value_parser = |text: &str| Path::parse(text).map_err(|fault| fault.message))]
    path: Option<Path>,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    /// Comments line up here, unless the line is longer.
    const COLUMN: usize = 48;
    let manifests = args.input.render()?;
    let filter = ExplainFilter { object: args.object.clone(), path: args.path.clone() };
    let mut out = String::new();
    let mut line = |text: &str, field: Option<&ExplainedField>| match field {
        Some(field) => writeln!(out, "{text:COLUMN$} # {}", printable(&story(field))).ok(),
        None => writeln!(out, "{text}").ok(),
    };
    match args.format {
        Format::Json => {
            line(&serde_json::json!({"items": render::explain(manifests, &filter)}).to_string(), None);
        }
        Format::Yaml if filter.object.is_none() && filter.path.is_none() => {
            for explained in render::explain_lines(manifests) {
                line(&explained.text, explained.field.as_ref());
            }
        }
        Format::Yaml => {
            for field in render::explain(manifests, &filter) {
                line(&printable(&format!("{} {}: {}", field.object, field.path, field.value)), Some(&field));
            }
        }
    }
    super::print(out.as_bytes())
}

/// `prod.yaml:7, via web.yaml:31; overrides 1 at web.yaml:9`
fn story(field: &ExplainedField) -> String {
    let mut story = place(&field.source);
    if field.default {
        story.push_str(" (default)");
    }
    if !field.via.is_empty() {
        write!(story, ", via {}", field.via.iter().map(place).collect::<Vec<_>>().join(", ")).ok();
    }
    for conversion in &field.conversions {
        let value = if matches!(conversion.from.as_str(), "list" | "map" | "null") { "" } else { &conversion.value };
        write!(story, "; {} made {}", format!("{} {value}", conversion.from).trim_end(), conversion.to).ok();
    }
    for (index, old) in field.overrode.iter().rev().enumerate() {
        let value = old.value.to_string();
        let cut = value.floor_char_boundary(40);
        let (lead, more) = (if index == 0 { "; overrides" } else { "," }, if cut < value.len() { "…" } else { "" });
        write!(story, "{lead} {}{more} at {}", &value[..cut], place(&old.source)).ok();
    }
    story
}

fn place(location: &Location) -> String {
    format!("{}:{}", location.file.as_deref().unwrap_or(&location.document), location.line)
}
