//! What pages show of versions and charts.

use maud::{Markup, html};

use super::{clip, more, time};
use crate::http::pages::links;
use manifestry_engine::model::{FileList, GeneratedField, Revision};

const MOST_ROWS: usize = 500;

pub fn version(revision: &Revision) -> Markup {
    let provides = revision.provides();
    html! { @if let Some(version) = provides.version { span.tag { @if provides.chart { "chart " } (version) @if let Some(from) = provides.repository { " from " (clip(from, 200)) } } } }
}

pub fn files(revision: &Revision, list: &FileList) -> Markup {
    let mut files = Vec::from_iter(&list.files);
    // Its own come before those of its subcharts.
    files.sort_by_key(|(path, _)| path.starts_with("charts/"));
    html! {
        div.card {
            table {
                thead { tr { th { "File" } th { "Digest" } } }
                tbody {
                    @for (path, digest) in files.into_iter().take(MOST_ROWS) {
                        @let link = links::line(&revision.key, revision.revision, Some(path), 1);
                        @if FileList::is_open(path) {
                            tr { td { a href=(link) { code { (clip(path, 300)) } } } td { (super::digest(Some(*digest))) } }
                        } @else {
                            tr { td { code { (clip(path, 300)) } } td { span.quiet { "not shown, since it may hold secrets" } } }
                        }
                    }
                }
            }
        }
        (more(list.files.len(), MOST_ROWS))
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
