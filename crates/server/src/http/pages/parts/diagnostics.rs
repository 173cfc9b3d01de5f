//! Errors, warnings and conversions, each with the line that it is about.

use maud::{Markup, html};

use super::origin::{self, Places};
use super::{clip, count, more, sentence};
use manifestry_engine::model::{Conversion, Diagnostic, Location};

const MOST: usize = 100;

pub fn errors(errors: &[Diagnostic], places: Places<'_>) -> Markup {
    list(errors, "bad", places)
}

pub fn warnings(warnings: &[Diagnostic], places: Places<'_>) -> Markup {
    html! {
        @if !warnings.is_empty() {
            details.findings.warn open[matches!(places, Places::Pasted)] {
                summary { (count(warnings.len(), "warning")) }
                (list(warnings, "warn", places))
            }
        }
    }
}

pub fn accepted(hazards: &[Diagnostic], places: Places<'_>) -> Markup {
    html! {
        @if !hazards.is_empty() {
            details.findings.warn open {
                summary { (count(hazards.len(), "accepted hazard")) }
                (list(hazards, "bad", places))
            }
        }
    }
}

pub fn faults(faults: &[Diagnostic], places: Places<'_>) -> Markup {
    html! {
        @if !faults.is_empty() {
            details.findings.warn open {
                summary { (count(faults.len(), "fault")) }
                (list(faults, "bad", places))
            }
        }
    }
}

pub fn conversions(conversions: &[Conversion], places: Places<'_>) -> Markup {
    html! {
        @if !conversions.is_empty() {
            details.findings {
                summary { (count(conversions.len(), "conversion")) }
                div.card {
                    table {
                        thead { tr { th { "Field" } th { "Written" } th { "Converted" } th { "At" } } }
                        tbody {
                            @for conversion in conversions.iter().take(MOST) {
                                tr {
                                    td { (field(conversion.object.as_deref(), Some(&conversion.path))) }
                                    td { code { (clip(&conversion.value, 200)) } }
                                    td { (conversion.from) " → " (conversion.to) }
                                    td { (origin::place(&conversion.source, places)) }
                                }
                            }
                        }
                    }
                }
                (more(conversions.len(), MOST))
            }
        }
    }
}

fn list(diagnostics: &[Diagnostic], tone: &str, places: Places<'_>) -> Markup {
    html! {
        @for diagnostic in diagnostics.iter().take(MOST) {
            div.diagnostic.(tone) {
                div.byline {
                    span.tag.(tone) { (diagnostic.code) }
                    @if let Some(source) = &diagnostic.source { (origin::place(source, places)) }
                    (field(diagnostic.object.as_deref(), diagnostic.path.as_deref()))
                }
                p { (sentence(&diagnostic.message)) }
                @if let Some(source) = &diagnostic.source { (excerpt(source)) }
            }
        }
        (more(diagnostics.len(), MOST))
    }
}

fn field(object: Option<&str>, path: Option<&str>) -> Markup {
    html! {
        span {
            @if let Some(object) = object { span.quiet { (clip(object, 300)) } " " }
            @if let Some(path) = path { code { (clip(path, 300)) } }
        }
    }
}

/// The source line, with the word at the column marked.
pub fn excerpt(location: &Location) -> Markup {
    let Some(text) = &location.text else { return html! {} };
    let column = location.column.saturating_sub(location.text_column.unwrap_or(1)) as usize;
    let (before, rest) = text.split_at(text.char_indices().nth(column).map_or(text.len(), |(at, _)| at));
    let (word, after) = rest.split_at(rest.find([' ', ',', '}', ']']).unwrap_or(rest.len()));
    html! { pre { span.number { (location.line) } (before) mark { (word) } (after) } }
}
