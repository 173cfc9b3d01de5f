//! The history of a GitOps repository: records with faults, prerendered applications, and `apply` of a checkout.

#[cfg(unix)]
pub mod checkout;
mod faults;
mod prerendered;

use serde_json::{Value, json};

use crate::support::Client;

const RECORDING: &str = "&recordFaults=true";
const CLAIM: &str = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, \
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";

fn path_of(name: &str) -> String {
    let (namespace, name) = name.split_once('/').unwrap_or(("team", name));
    format!("/v1/namespaces/{namespace}/applications/{name}")
}

/// The number of the record that the URL to poll answers with.
#[track_caller]
fn delivered(client: &Client, name: &str) -> u32 {
    let answer = client.get(&format!("{}/manifests", path_of(name))).expect(200);
    answer.header("content-location").rsplit('/').nth(1).unwrap().parse().unwrap()
}

/// Of the latest record: its number, and the codes of its faults.
#[track_caller]
fn latest(client: &Client, name: &str) -> Value {
    let record = client.json(&format!("{}/renders/latest", path_of(name)));
    let codes = Vec::from_iter(record["faults"].as_array().into_iter().flatten().map(|it| &it["code"]));
    assert_eq!(record["historyOnly"] == true, !codes.is_empty(), "{record}");
    json!([record["number"], codes])
}
