//! Who set a field, who changed it, and since when.

mod fields;
mod history;
mod model;
mod storage;

use serde_json::Value;

use crate::support::Client;
use crate::support::documents::SHOP;

#[track_caller]
fn write_as(client: &Client, author: &str, documents: &[&str]) {
    client.try_apply(&format!("&author={author}&message=by+{author}"), documents).expect(200);
}

/// The `setBy` of a field of `shop`.
#[track_caller]
fn set_by(client: &Client, path: &str) -> Value {
    let mut explained = client.json(&format!("{SHOP}/renders/latest/explain?path={path}"));
    assert_eq!(explained["items"].as_array().unwrap().len(), 1, "{path}");
    explained["items"][0]["setBy"].take()
}

/// The set `prod`, with each of `lines` under `values`, from line 6 on.
fn prod(lines: &[&str]) -> String {
    let start = "apiVersion: manifestry/v1\nkind: ParameterSet\nmetadata: {name: prod}\nspec:\n  values:\n";
    lines.iter().fold(start.to_owned(), |text, line| format!("{text}    {line}\n"))
}

/// The component `web`: a ConfigMap with these `data`.
fn web(data: &str) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: web}}\nspec:\n  \
         values: {{a: null, b: null, c: null, d: null, e: null, gone: null, new: null}}\n  resources:\n    \
         - apiVersion: v1\n      kind: ConfigMap\n      metadata: {{name: web}}\n      data: {data}\n"
    )
}
