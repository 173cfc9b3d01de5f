//! Lists, a page at a time. A cursor leads only forward, so the address keeps those of the pages before.

use maud::{Markup, html};
use serde::Deserialize;

use crate::http::pages::links::Here;
use crate::service::Paging;

const PAGE_SIZE: usize = 50;
/// How many pages Previous can go back. Beyond that, First is left.
const LONGEST_TRAIL: usize = 20;

/// Where in a list a page starts.
#[derive(Deserialize)]
pub struct Position {
    cursor: Option<String>,
}

impl Position {
    pub fn paging(self) -> Paging {
        Paging { limit: Some(PAGE_SIZE), cursor: self.cursor }
    }
}

/// For a list whose pages do not show all that they hold.
pub fn pager(here: &Here, next: Option<&str>) -> Markup {
    html! { @if next.is_some() || here.has("cursor") { (links(here, next, html! { "Page " (page(here)) })) } }
}

/// `total` is that of all pages, if it is known.
pub fn counted_pager(here: &Here, next: Option<&str>, shown: usize, total: Option<usize>) -> Markup {
    let before = (page(here) - 1) * PAGE_SIZE;
    let count = html! {
        @match total.or(next.is_none().then_some(before + shown)) {
            Some(total) if total == shown => { (total) " in all" }
            Some(total) => { (before + 1) "–" (before + shown) " of " (total) }
            None => { (before + 1) "–" (before + shown) ", and more" }
        }
    };
    html! { @if shown > 0 || here.has("cursor") { (links(here, next, count)) } }
}

fn page(here: &Here) -> usize {
    let said = here.get("page").and_then(|page| page.parse::<u16>().ok());
    if here.has("cursor") { said.unwrap_or(0).max(2).into() } else { 1 }
}

fn links(here: &Here, next: Option<&str>, count: Markup) -> Markup {
    let (page, trail, cursor) = (page(here), here.get("trail").unwrap_or_default(), here.get("cursor"));
    let mut trail = Vec::from_iter(trail.split_whitespace().filter(|_| page > 2));
    // `cursors` ends with that of the page itself.
    let link = |page: usize, cursors: &[&str]| {
        let (last, earlier) = cursors[cursors.len().saturating_sub(LONGEST_TRAIL)..].split_last().unzip();
        let trail = earlier.filter(|it| !it.is_empty()).map(|it| it.join(" "));
        let page = last.map(|_| page.to_string());
        here.with_all(&[("cursor", last.copied()), ("page", page.as_deref()), ("trail", trail.as_deref())])
    };
    let previous = (page == 2 || !trail.is_empty()).then(|| link(page - 1, &trail));
    trail.extend(cursor.as_deref().into_iter().chain(next));
    html! {
        nav.pager aria-label="Pages" {
            span.quiet { (count) }
            @if page > 2 { a.button href=(link(1, &[])) { "First" } }
            @if let Some(previous) = previous { a.button rel="prev" href=(previous) { "← Previous" } }
            @if next.is_some() { a.button rel="next" href=(link(page + 1, &trail)) { "Next →" } }
        }
    }
}
