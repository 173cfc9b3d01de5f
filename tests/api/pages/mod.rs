//! The web pages, as HTML over HTTP. What only a browser can show is in `browser`.

mod audit;
mod components;
mod content;
mod fleet;
mod holds;
pub mod outage;
mod playground;
#[cfg(unix)]
pub mod repositories;
mod safety;
pub mod scenes;
mod searches;
mod sessions;
mod states;
pub mod violations;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::{Answer, Client};

/// Every page that links lead to from the front page, by address. Links to single lines count as their page.
pub fn crawl(client: &Client) -> BTreeMap<String, Answer> {
    let (mut pages, mut pending) = (BTreeMap::new(), vec!["/".to_owned()]);
    while let Some(path) = pending.pop() {
        pages.entry(path).or_insert_with_key(|path| {
            let page = client.get(path);
            let own = links(&page.text()).into_iter().filter(|link| link.starts_with('/'));
            let own = own.filter(|link| !link.starts_with("/docs/") && !link.starts_with("/assets/"));
            pending.extend(own.map(|link| link.split("?line=").next().unwrap().to_owned()));
            page
        });
    }
    pages
}

fn links(html: &str) -> Vec<String> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" href="([^"]*)""#).unwrap());
    LINK.captures_iter(html).map(|link| link[1].replace("&amp;", "&")).collect()
}

/// What a reader would see of some HTML, with single spaces.
fn words(html: &str) -> String {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| Regex::new("</?(div|td|dt|dd|p|h2|li|time)( [^>]*)?>").unwrap());
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").unwrap());
    let text = TAG.replace_all(&BLOCK.replace_all(html, " "), "").replace("&quot;", "\"");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The HTML of a page that must exist and read as having each of `expected`, in that order.
#[track_caller]
fn page_with(client: &Client, path: &str, expected: &[&str]) -> String {
    let html = client.get(path).expect(200).text();
    assert_reads(&html, expected);
    html
}

#[track_caller]
fn assert_reads(html: &str, expected: &[&str]) {
    let text = words(html);
    expected.iter().fold(text.as_str(), |rest, part| match rest.split_once(part) {
        Some((_, rest)) => rest,
        None => panic!("{part:?} is missing or out of order in: {text}"),
    });
}
