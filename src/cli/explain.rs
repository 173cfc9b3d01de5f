//! `manifestry explain`

use std::fmt::Write;

use manifestry_engine::model::Location;
use manifestry_engine::render::{self, ExplainFilter, ExplainedField, Manifests};
use manifestry_value::Path;

use super::Failure;
use super::diagnostics::printable;
#[cfg(feature = "server")]
use super::remote;
use super::render::{Format, InputArgs};
use super::repository;

#[derive(clap::Args)]
#[cfg_attr(feature = "server", command(
    after_help = "With --application and no PATH, it explains a record on a server. In a repository, that takes --record, --at or --server.",
    mut_arg("paths", |it| it.conflicts_with_all(["record", "at"])),
    mut_arg("record", |it| it.requires("application")),
    mut_arg("at", |it| it.requires("application")),
    mut_arg("values", |it| it.requires("paths")),
    mut_arg("set", |it| it.requires("paths")),
))]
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
    #[cfg(feature = "server")]
    #[command(flatten)]
    record: remote::records::RecordArgs,
    #[cfg(feature = "server")]
    #[command(flatten)]
    server: remote::client::ServerArgs,
}

/// Comments line up here, unless the line is longer.
const COLUMN: usize = 48;

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let filter = ExplainFilter { object: args.object.clone(), path: args.path.clone() };
    #[cfg(feature = "server")]
    if let Some(application) = args.input.application.as_ref().filter(|_| is_for_a_server(args)) {
        return stored(args, application, &filter);
    }
    let Some(checkout) = repository::find(&args.input.paths)? else {
        return print(args.input.render()?, &filter, args.format);
    };
    if args.input.application.is_none() {
        return Err(Failure::Usage(
            "say which of the repository's applications to explain, with --application CLUSTER/NAME".into(),
        ));
    }
    let (chosen, verdict) = args.input.walk(&checkout, false)?;
    chosen.concealed().map_or(Ok(()), |manifests| print(&manifests, &filter, args.format)).and(verdict)
}

#[cfg(feature = "server")]
fn is_for_a_server(args: &Args) -> bool {
    // The parsed flag does not tell whether it came from the environment, where it is set for all commands.
    let is_named = std::env::args_os().any(|it| it.to_string_lossy().split('=').next() == Some("--server"));
    args.input.paths.paths.is_empty() && (is_named || args.record.is_given() || repository::nearest().is_none())
}

fn print(manifests: &Manifests, filter: &ExplainFilter, format: Format) -> Result<(), Failure> {
    let mut out = String::new();
    let mut line = |text: &str, field: Option<&ExplainedField>| match field {
        Some(field) => writeln!(out, "{text:COLUMN$} # {}", printable(&story(field))).ok(),
        None => writeln!(out, "{text}").ok(),
    };
    match format {
        Format::Json => {
            line(&serde_json::json!({"items": render::explain(manifests, filter)}).to_string(), None);
        }
        Format::Yaml if filter.object.is_none() && filter.path.is_none() => {
            for explained in render::explain_lines(manifests) {
                line(&explained.text, explained.field.as_ref());
            }
        }
        Format::Yaml => {
            for field in render::explain(manifests, filter) {
                line(&whole(&field), Some(&field));
            }
        }
    }
    super::print(out.as_bytes())
}

#[cfg(feature = "server")]
fn stored(args: &Args, application: &str, filter: &ExplainFilter) -> Result<(), Failure> {
    use serde::Deserialize;

    use manifestry_engine::model::{Kind, SetBy};

    let key = remote::key(Kind::Application, application, args.input.namespace.as_ref())?;
    let answer = args.record.explain(&args.server.client(&args.input.diagnostics)?, &key, filter)?;
    if let Format::Json = args.format {
        return super::print(format!("{answer}\n").as_bytes());
    }
    if answer["identical"] == false {
        let note = answer["note"].as_str().unwrap_or("this server renders the record's inputs differently");
        let shown = if answer["items"][0].is_null() { "" } else { ", and these are today's fields" };
        args.input.diagnostics.note(&format!("{}{shown}", printable(note)));
    }
    let fields =
        Vec::<ExplainedField>::deserialize(&answer["items"]).map_err(|error| Failure::Other(error.to_string()))?;
    let (mut out, mut writes) = (String::new(), indexmap::IndexMap::new());
    for field in &fields {
        let mut story = story(field);
        if let Some(SetBy { document, revision, file, line, by, uncertain }) = &field.set_by {
            let who = by.attribution.claims.author.as_ref().unwrap_or(&by.attribution.actor);
            let (place, doubt) =
                (file.as_ref().unwrap_or(document), if *uncertain { ", or in an erased one" } else { "" });
            write!(story, "; set by {who} at {place}:{line} in revision {revision}{doubt}").ok();
            writes.insert((document, revision), by);
        }
        writeln!(out, "{:COLUMN$} # {}", whole(field), printable(&story)).ok();
    }
    for ((document, revision), by) in writes {
        writeln!(out, "# {document}, revision {revision}, {}", printable(&remote::records::byline(by))).ok();
    }
    super::print(out.as_bytes())
}

fn whole(field: &ExplainedField) -> String {
    printable(&format!("{} {}: {}", field.object, field.path, field.value))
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
