//! What charts generate: passwords, keys, certificates and times.

mod changes;
mod keeping;
mod restarts;
mod restoring;
mod rotation;
mod takeover;

use serde_json::Value;

use super::{WEB, fields, shop, warnings, web};
use crate::support::charts::Chart;
use crate::support::{Answer, Client};

const VALUES: &str = "/v1/namespaces/team/generatedvalues/shop";
const ACCEPT: &str = "&accept=secret-changed";

/// `query` is empty or like [`ACCEPT`].
fn send(client: &Client, query: &str, charts: &[&Chart], documents: &[&str]) -> Answer {
    client.post_form(&format!("/v1/apply?namespace=team{query}"), charts, documents)
}

/// The object and path of each hazard that refused a write.
#[track_caller]
fn refused(answer: Answer) -> Vec<String> {
    if answer.status == 200 {
        return Vec::new();
    }
    let place = |error: &Value| {
        assert_eq!(error["code"], "secret-changed");
        ["object", "path"].map(|field| error[field].as_str().unwrap_or_default()).join(" ")
    };
    answer.expect(409).json()["errors"].as_array().unwrap().iter().map(place).collect()
}
