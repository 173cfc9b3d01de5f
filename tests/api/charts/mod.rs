//! Helm charts as components.

mod commands;
mod generated;
mod lifecycle;
mod model;
mod pins;
mod rendering;
mod secrecy;
mod storing;
mod upgrades;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::Client;
use crate::support::charts::Chart;
use crate::support::documents::{SHOP, application, column};

const WEB: &str = "/v1/namespaces/team/components/web";

/// The chart `web`, with each of `templates` in a file of its own, in the order in which Helm runs them.
fn web(version: &str, templates: &[&str]) -> Chart {
    let named = templates.iter().enumerate().map(|(index, text)| (format!("templates/{}.yaml", 9 - index), text));
    named.fold(Chart::new("web", version), |chart, (path, text)| chart.with(&path, text))
}

/// The application `shop` of the chart `web`. `values` is the inside of a flow map.
fn shop(values: &str) -> String {
    application("shop", &format!("componentName: web, values: {{{values}}}"))
}

/// The data of `shop`'s ConfigMaps and Secrets, by `name.key`.
fn fields(client: &Client) -> BTreeMap<String, String> {
    let (manifests, mut fields) = (client.json(&format!("{SHOP}/manifests?format=json")), BTreeMap::new());
    for object in manifests["items"].as_array().unwrap() {
        for (key, value) in ["data", "stringData"].iter().filter_map(|part| object[part].as_object()).flatten() {
            let name = object["metadata"]["name"].as_str().unwrap();
            fields.insert(format!("{name}.{key}"), value.as_str().unwrap().to_owned());
        }
    }
    fields
}

fn warnings(answer: &Value) -> Value {
    column(&answer["warnings"], "code")
}
