//! Who is told a digest, and a write's message.

mod claims;
mod digests;

use crate::support::Client;
use crate::support::spec::Spec;

/// Each answer of the API about these names in the namespace `team`, and each page, with its headers and its address.
fn all_answers(client: &Client, names: &[&str]) -> Vec<String> {
    let answers = Vec::from_iter(Spec::of(client).readable_urls(names).iter().map(|url| client.get(url)));
    let all = answers.into_iter().chain(crate::pages::crawl(client).into_values());
    all.map(|answer| format!("{} {:?} {}", answer.request, answer.headers, answer.text())).collect()
}
