//! Small documents to build tests from. None names a namespace.

use serde_json::Value;

use super::Client;

/// Where [`shop`] puts its application.
pub const SHOP: &str = "/v1/namespaces/team/applications/shop";

/// The component `web`: a ConfigMap of the values `version` and `password`.
pub const WEB: &str = "\
apiVersion: manifestry/v1
kind: Component
metadata: {name: web}
spec:
  parameters:
    - {name: version, fieldPaths: [data.version], required: true}
    - {name: password, fieldPaths: [data.password]}
  workload:
    apiVersion: v1
    kind: ConfigMap
";

/// `values` is the inside of a flow map.
pub fn set(name: &str, values: &str) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: ParameterSet\nmetadata: {{name: {name}}}\nspec:\n  values: {{{values}}}\n"
    )
}

pub fn sensitive_set(name: &str, values: &str) -> String {
    set(name, values) + "  sensitive: true\n"
}

/// `instance` is the inside of a flow map.
pub fn application(name: &str, instance: &str) -> String {
    format!(
        "apiVersion: manifestry/v1\nkind: ApplicationConfiguration\nmetadata: {{name: {name}}}\nspec:\n  components:\n    - {{{instance}}}\n"
    )
}

/// The application `shop`: `web`, with the set `prod` and, if it exists, the set `secrets`.
pub fn shop_application() -> String {
    application(
        "shop",
        "componentName: web, valuesFrom: [{parameterSet: prod}, {parameterSet: secrets, optional: true}]",
    )
}

/// Applies `web`, `prod` with version 1.10, and `shop`.
pub fn shop(client: &Client) -> Value {
    client.apply(&[WEB, &set("prod", "version: 1.10"), &shop_application()])
}

/// The `data` of the ConfigMap that an application currently renders.
pub fn live_data(client: &Client, application: &str) -> Value {
    client.json(&format!("{application}/manifests?format=json"))["items"][0]["data"].take()
}

/// One field of each item of a list or page.
pub fn column(list: &Value, field: &str) -> Value {
    list.get("items").unwrap_or(list).as_array().expect("a list").iter().map(|item| item[field].clone()).collect()
}

pub fn in_namespace(namespace: &str, document: &str) -> String {
    document.replacen("metadata: {", &format!("metadata: {{namespace: {namespace}, "), 1)
}
