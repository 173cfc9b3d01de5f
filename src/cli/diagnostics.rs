//! Prints errors and warnings to stderr.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use manifestry_engine::model::{Diagnostic, Location, Report};

use super::Failure;

#[derive(clap::Args)]
pub(super) struct DiagnosticsArgs {
    /// How errors and warnings are printed to stderr
    #[arg(long, value_enum, default_value = "text")]
    diagnostics: Form,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// With the source line
    Text,
    /// One object with `errors` and `warnings`
    Json,
}

impl DiagnosticsArgs {
    pub fn is_for_people(&self) -> bool {
        matches!(self.diagnostics, Form::Text)
    }

    /// For a person who is waiting. JSON stays one object.
    pub fn note(&self, text: &str) {
        if self.is_for_people() {
            writeln!(anstream::stderr(), "note: {text}").ok();
        }
    }

    /// Fails if the report has errors.
    pub fn print(&self, report: &Report) -> Result<(), Failure> {
        let text: String = match self.diagnostics {
            Form::Json => format!("{}\n", serde_json::json!({"errors": report.errors, "warnings": report.warnings})),
            Form::Text => {
                let warnings = report.warnings.iter().map(|each| show(Level::WARNING, each));
                warnings.chain(report.errors.iter().map(|each| show(Level::ERROR, each))).collect()
            }
        };
        if !text.is_empty() {
            anstream::stderr().write_all(text.as_bytes()).ok();
        }
        if report.failed() { Err(Failure::Documents) } else { Ok(()) }
    }
}

pub(super) fn show(level: Level<'_>, diagnostic: &Diagnostic) -> String {
    let mut lines = diagnostic.message.lines();
    let mut group = Group::with_title(
        level.primary_title(printable(lines.next().unwrap_or_default())).id(diagnostic.code.to_string()),
    );
    if let Some(source) = &diagnostic.source {
        let file = printable(source.file.as_deref().unwrap_or(&source.document));
        let origin = Origin::path(file.clone()).line(source.line as usize).char_column(source.column as usize);
        group = match source.text.as_deref().map(printable) {
            None => group.element(origin),
            Some(text) => {
                let span = token(&text, source);
                let snippet = Snippet::source(text)
                    .line_start(source.line as usize)
                    .annotation(AnnotationKind::Primary.span(span));
                // The snippet would count columns from the start of the excerpt.
                if source.text_column.is_some() {
                    group.element(origin).element(snippet)
                } else {
                    group.element(snippet.path(file))
                }
            }
        };
    }
    let subject = match (&diagnostic.object, &diagnostic.path) {
        (Some(object), Some(path)) => Some(format!("in {object}, at {path}")),
        (Some(object), None) => Some(format!("in {object}")),
        (None, path) => path.as_ref().map(|path| format!("at {path}")),
    };
    let application = diagnostic.application.as_ref().map(|name| format!("for the application {name}"));
    let group = group.elements(
        lines.map(str::to_owned).chain(application).chain(subject).map(|note| Level::NOTE.message(printable(&note))),
    );
    format!("{}\n\n", Renderer::styled().render(&[group]))
}

/// The bytes of the word at the location's column.
fn token(text: &str, source: &Location) -> std::ops::Range<usize> {
    let before = source.column.saturating_sub(source.text_column.unwrap_or(1));
    let start = text.char_indices().nth(before as usize).map_or(text.len(), |(at, _)| at);
    let rest = &text[start..];
    let length = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => rest[1..].find(quote).map(|at| at + 2),
        Some('$') => rest.find("}}").map(|at| at + 2),
        _ => [", ", "}", "]", ": ", " #"].iter().filter_map(|end| rest.find(end)).min(),
    };
    start..start + length.unwrap_or(rest.trim_end().len())
}

/// Users' text must not steer the terminal.
pub(super) fn printable(text: &str) -> String {
    text.chars()
        .map(|char| if char.is_control() && char != '\t' { char::REPLACEMENT_CHARACTER } else { char })
        .collect()
}
