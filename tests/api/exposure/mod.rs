//! With default settings, a secret reaches nobody who may only read or plan, though nobody marked it as one in time.

mod chart_files;
mod dry_runs;
mod paths;
mod sets;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::support::Client;
use crate::support::documents::SHOP;

const PASSWORD: &str = "zq7-marker-9xk-a1";

#[track_caller]
fn assert_clean(place: &str, text: &str) {
    let encoded = (0..3).map(|skipped| BASE64_STANDARD.encode(&PASSWORD[skipped..skipped + 12]));
    let mut disguises = encoded.chain([PASSWORD.to_owned(), PASSWORD.to_uppercase()]);
    assert!(!disguises.any(|disguise| text.contains(&disguise)), "{place} gives the password away: {text}");
}

/// All that a reader can ask about `shop` and its first `records`, and about `documents`, which are like `parametersets/prod`.
#[track_caller]
fn assert_reader_finds_nothing(reader: &Client, documents: &[&str], records: u32) {
    let mut urls = Vec::from(["/v1/renders", "/v1/events", "/v1/objects?since=2000-01-01T00:00:00Z"].map(String::from));
    for (collection, name) in documents.iter().chain(&["applications/shop"]).map(|it| it.split_once('/').unwrap()) {
        let (api, page) = (format!("/v1/namespaces/team/{collection}/{name}"), format!("/{collection}/team/{name}"));
        urls.extend([format!("{api}?format=json"), format!("{api}/revisions/1"), format!("{page}/revisions/1")]);
        urls.extend([api, page]);
    }
    for number in 1..=records {
        let tails = ["", "/diff", "/diff?from=0", "/explain", "/replay"];
        urls.extend(tails.map(|tail| format!("{SHOP}/renders/{number}{tail}")));
        let tails = [format!("records/{number}"), format!("diff?to={number}")];
        urls.extend(tails.map(|tail| format!("/applications/team/shop/{tail}")));
    }
    urls.iter().for_each(|url| assert_clean(url, &reader.get(url).expect(200).text()));
}
