//! What pages show of versions, charts and kustomizations.

use maud::{Markup, html};

use super::{clip, more, time};
use crate::http::pages::links;
use crate::service::{ListedFile, Visibility};
use manifestry_engine::model::{GeneratedField, Revision};

const MOST_ROWS: usize = 500;

pub fn version(revision: &Revision) -> Markup {
    let provides = revision.provides();
    if provides.kustomization {
        return html! { span.tag { "kustomization" } };
    }
    html! { @if let Some(version) = provides.version { span.tag { @if provides.chart { "chart " } (version) @if let Some(from) = provides.repository { " from " (clip(from, 200)) } } } }
}

/// `entry` is the folder that a kustomization builds.
pub fn files(revision: &Revision, files: &[ListedFile], entry: Option<&str>) -> Markup {
    let (mut sorted, own) = (Vec::from_iter(files), entry.map(|it| format!("{it}/")));
    // Its own come before those of its subcharts or bases, and what was fetched comes last.
    sorted.sort_by_key(|file| match &own {
        Some(own) => (file.path.starts_with(".remote/"), !file.path.starts_with(own)),
        None => (file.path.starts_with("charts/"), false),
    });
    html! {
        @if let Some(entry) = entry.filter(|it| !it.is_empty()) {
            p.spaced { "It builds " code { (clip(entry, 300)) } " from these files." }
        }
        div.card {
            table {
                thead { tr { th { "File" } th { "Digest" } } }
                tbody {
                    @for ListedFile { path, visibility, digest } in sorted.into_iter().take(MOST_ROWS) {
                        @let (link, name) = (links::line(&revision.key, revision.revision, Some(path), 1), html! { code { (clip(path, 300)) } });
                        @match visibility {
                            Visibility::Open => tr { td { a href=(link) { (name) } } td { (super::digest(*digest)) } },
                            Visibility::Masked => tr { td { a href=(link) { (name) } } td { span.quiet { "shown with its secrets masked" } } },
                            Visibility::Closed => tr { td { (name) } td { span.quiet { "not shown, since it may hold secrets" } } },
                        }
                    }
                }
            }
        }
        (more(files.len(), MOST_ROWS))
    }
}

pub fn generated(fields: &[GeneratedField]) -> Markup {
    html! {
        @if !fields.is_empty() {
            div.card {
                table {
                    thead { tr { th { "Generated value" } th { "By" } th { "Made" } th { "Expires" } } }
                    tbody { @for field in fields.iter().take(MOST_ROWS) { (row(field)) } }
                }
            }
            (more(fields.len(), MOST_ROWS))
        }
    }
}

fn row(field: &GeneratedField) -> Markup {
    html! {
        tr {
            td data-label="Generated" { (clip(&field.object, 300)) " " code { (clip(&field.path, 300)) } }
            td data-label="By" { code { (field.function) } }
            td data-label="Made" { (time(field.created_at)) }
            td data-label="Expires" {
                @if let Some(end) = field.expires_at {
                    (time(end)) @if end.timestamp() < jiff::Timestamp::now() { " " span.tag.bad { "expired" } }
                } @else {
                    span.quiet { "never" }
                }
            }
        }
    }
}
