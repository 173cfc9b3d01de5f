//! The text of one revision, with the line that an origin points at highlighted.

use actix_web::http::StatusCode;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::View;
use super::links::{self, Here};
use super::parts::heading::{Tab, document_view};
use super::parts::listing::{Wanted, Window};
use super::parts::{self, history, state, yaml};
use super::{Visitor, standing};
use crate::http::extract::path::{PathKey, RevisionNumber};
use crate::http::extract::query::Query;
use crate::service::{Caller, DocumentLine, DocumentLines, Result, Service};
use manifestry_engine::model::{DocumentKey, Revision};

#[derive(Deserialize)]
struct Marked {
    /// As origins count it, in the stored text.
    line: Option<u32>,
    /// Within a chart or kustomization.
    file: Option<String>,
}

pub async fn last(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
) -> Result<View> {
    view(&request, &service, &visitor, &key, None).await
}

pub async fn numbered(
    request: HttpRequest,
    visitor: Visitor,
    service: Data<Service>,
    PathKey(key): PathKey,
    RevisionNumber(number): RevisionNumber,
) -> Result<View> {
    view(&request, &service, &visitor, &key, Some(number)).await
}

async fn view(
    request: &HttpRequest,
    service: &Service,
    caller: &Caller,
    key: &DocumentKey,
    number: Option<u32>,
) -> Result<View> {
    let Query(wanted) = Query::<Wanted>::extract(request).await?;
    let Query(Marked { line, file }) = Query::extract(request).await?;
    let mut standing = standing::of(request, caller, key).await?;
    standing.chosen = number.or(standing.chosen);
    let revision = service.revision_in(caller, &standing, standing.chosen).await?;
    let (number, current) = (revision.revision, links::revision(key, standing.revision.revision));
    let top = html! { (state::revision(&standing, &revision, &current)) (summary(&revision)) };
    let tab = if revision.provides().has_files() { Tab::Files } else { Tab::Source };
    let page = |below: Markup| document_view(caller, &standing, tab, html! { (top) (below) });
    let DocumentLines { lines, is_masked } = match &file {
        _ if revision.erased => return Ok(page(html! {}).with_status(StatusCode::GONE)),
        Some(path) => service.file_lines(caller, key, number, path).await?,
        None if revision.provides().has_files() => {
            let (files, entry) = service.files(caller, key, number).await?;
            return Ok(page(parts::charts::files(&revision, &files, entry.as_deref())));
        }
        None => service.document_lines(caller, key, number).await?,
    };
    let here = Here::of(request).at(links::revision(key, number));
    let content = service.lay_out(caller, move || {
        html! {
            @if let Some(path) = file {
                p.spaced { a href=(links::revision(&revision.key, number)) { "Files" } " / " code { (path) } }
            }
            @if is_masked && revision.provides().kustomization {
                p.notice { "Values that belong to a Secret are masked, and comments are left out." }
            } @else if is_masked && !revision.sensitive {
                p.notice {
                    "Values that have reached a Secret, or are in a set that was once sensitive, are masked. "
                    "Comments and annotations are left out."
                }
            }
            (listing(&lines, line, &wanted, &here, |line| here.line(line)))
        }
    });
    Ok(page(content.await?))
}

fn summary(revision: &Revision) -> Markup {
    html! {
        section.card.record {
            div {
                h2 { span.quiet { "r" (revision.revision) } " " (parts::charts::version(revision)) " " (history::message(&revision.attribution)) }
                (history::credit(&revision.attribution, revision.created_at))
            }
            div.actions { (parts::digest(revision.shown_digest)) }
        }
        @if revision.sensitive {
            p.notice { "This set is sensitive, so its values are masked, and its comments and annotations left out." }
        }
    }
}

/// `link` makes the address of one line.
pub fn listing(
    lines: &[DocumentLine],
    marked: Option<u32>,
    wanted: &Wanted,
    here: &Here,
    link: impl Fn(u32) -> String,
) -> Markup {
    let is_marked = |line: &DocumentLine| line.number.is_some() && line.number == marked;
    let first_marked = lines.iter().position(is_marked);
    let index = wanted.index().or(first_marked).unwrap_or(0);
    let window = Window::around(index, lines.iter().map(|line| line.text.len()));
    let (shown, pager) = (window.range(), window.pager(here));
    // A masked text is written anew, and several of its lines may then have one number.
    let is_rewritten = lines.iter().zip(1..).any(|(line, number)| line.number != Some(number));
    let mut blocks = yaml::Blocks::default();
    let rows = lines[..shown.end].iter().enumerate().map(|(index, line)| (index, line, blocks.holds(&line.text)));
    html! {
        (pager)
        div.card.lines {
            @for (index, line, in_block) in rows.filter(|(index, ..)| shown.contains(index)) {
                @let anchor = line.number.filter(|_| !is_rewritten || first_marked == Some(index));
                div.line.marked[is_marked(line)] id=[anchor.map(|number| format!("L{number}"))] {
                    @match line.number {
                        Some(number) => a.number tabindex="-1" href=(link(number)) { (number) },
                        None => span.number {},
                    }
                    (yaml::line(&line.text, in_block))
                }
            }
        }
        (pager)
    }
}
