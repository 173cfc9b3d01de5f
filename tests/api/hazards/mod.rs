//! Changes that cannot be undone are refused unless they are accepted, and harmless ones never are.

mod accepting;
mod immutable;
mod live;
mod losses;
mod passwords;
mod republished;

use serde_json::Value;

use crate::support::documents::application;
use crate::support::{Answer, TestApp};

const PODS: &str = "selector: {matchLabels: {app: one}}, \
    template: {metadata: {labels: {app: one}}, spec: {containers: [{name: a, image: 'web:1'}]}}";
const CLAIM: &str =
    "spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 2Gi}}}";
const DISKS: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
    metadata: {name: disks.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Disk, plural: disks}, \
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {\
    spec: {type: object, properties: {size: {type: integer}, \
    zone: {type: string, default: east, x-kubernetes-validations: [{rule: self == oldSelf, message: it stays put}]}}}}}}}]}}";

/// Each object is in flow style, on line 6 and those after it.
fn component(name: &str, objects: &[&str]) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: {name}}}\nspec:\n  resources:\n  - {}\n",
        objects.join("\n  - ")
    )
}

fn install(app: &TestApp, name: &str, objects: &[&str]) -> Value {
    app.apply(&[&component(name, objects), &application(name, &format!("componentName: {name}"))])
}

fn dry_run(app: &TestApp, name: &str, objects: &[&str]) -> Value {
    app.try_apply("&dryRun=true", &[&component(name, objects)]).expect(200).json()
}

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}, {rest}}}")
}

/// One field of each diagnostic with this code, among a dry run's `hazards`, a refusal's `errors` or the like.
fn fields(list: &Value, code: &str, field: &str) -> Vec<String> {
    let found = list.as_array().into_iter().flatten().filter(|it| it["code"] == code);
    found.map(|it| it[field].as_str().unwrap().to_owned()).collect()
}

impl Answer {
    /// The whole of a refusal whose first error is this hazard.
    #[track_caller]
    fn hazard(self, code: &str) -> Value {
        let whole = self.json();
        self.problem(409, code);
        whole
    }
}
