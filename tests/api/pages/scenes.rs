//! Histories for the pages to show.

use serde_json::json;

use crate::support::documents::*;
use crate::support::{Client, TestApp};

pub const CHECKOUT: &str = "/applications/shop/checkout";
/// Every secret of these scenes has it.
pub const SECRET: &str = "hunter2";
/// It would run if it left an element's text, an attribute or a textarea.
pub const SCRIPT: &str = r#""></textarea><script>window.injected=1</script><img src=x onerror=window.injected=1>"#;

pub fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

fn apply(client: &Client, message: &str, commit: &str, documents: &[&str]) {
    let query =
        format!("namespace=shop&message={}&source=https://git.example.com/deploy/commit/{commit}", encoded(message));
    client.post(&format!("/v1/apply?{query}"), documents.join("---\n")).expect(200);
}

/// A few days of a small shop: releases, a change to the shared component, and a rollback.
pub fn believable(app: &TestApp) {
    let (ci, pipeline) = (app.token("ci", "*", "write"), app.token("release-pipeline", "*", "write"));
    let web = include_str!("web.yaml");
    let service = |name: &str, version: &str, more: &str| {
        format!(
            "apiVersion: manifestry/v1\nkind: ApplicationConfiguration\nmetadata:\n  name: {name}\n  labels: {{env: production}}\n\
             spec:\n  components:\n    - componentName: platform/web\n      valuesFrom: [{{parameterSet: production}}{more}]\n      \
             values:\n        image: registry.example.com/{name}\n        version: {version}\n"
        )
    };
    let checkout = |version| service("checkout", version, ", {parameterSet: payment-keys}");
    let keys = |round| sensitive_set("payment-keys", &format!("apiKey: {SECRET}-{round}"));
    let production = |values| set("production", values);

    let others = [service("catalog", "3.2.0", ""), service("search", "0.18.4", ""), service("storefront", "7.0.1", "")];
    let first = [web, &production("replicas: 2"), &keys(1), &checkout("1.9"), &others.join("---\n")];
    apply(&ci, "Move the shop onto the web component", "4f1c9e2", &first);
    apply(
        &pipeline,
        "Release checkout 1.10, with more capacity",
        "b83d07a",
        &[&checkout("1.10"), &production("replicas: 6, memory: 512Mi")],
    );
    apply(&ci, "Rotate the payment key", "19ae5c4", &[&keys(2)]);
    apply(&ci, "Log only warnings by default", "e6702bd", &[&web.replace("logLevel: info", "logLevel: warn")]);
    apply(&pipeline, "Release storefront 7.1.0", "72c5f10", &[&service("storefront", "7.1.0", "")]);
    apply(&pipeline, "Release search 0.19.0", "c0d94e8", &[&service("search", "0.19.0", "")]);
    let rollback = "/v1/namespaces/shop/applications/search/rollback?message=Roll+back:+queries+time+out";
    pipeline.post(rollback, "to: 3").expect(200);
}

/// [`SCRIPT`] wherever a user's text can go, and [`SECRET`] wherever a secret can, in every kind of document.
pub fn hostile(app: &TestApp) {
    let text = json!(SCRIPT);
    let component = format!(
        "# {SCRIPT}\napiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: web, labels: {{{text}: {text}}}}}\nspec:\n  \
         description: {text}\n  parameters:\n    \
         - {{name: {text}, description: {text}, default: {text}, fieldPaths: [spec.text], schema: {{enum: [{text}, b]}}}}\n    \
         - {{name: password, fieldPaths: [spec.password]}}\n    - {{name: version, fieldPaths: [spec.version]}}\n  \
         workload: {{apiVersion: example.com/v1, kind: Odd, metadata: {{name: odd}}, spec: {{{text}: {text}}}}}\n  resources:\n    \
         - {{apiVersion: v1, kind: Secret, metadata: {{name: key}}, stringData: {{key: 'is ${{{{ values.password }}}}'}}}}\n    \
         - {{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {{name: '<script>window.injected=1'}}}}\n"
    );
    let secrets = |round| format!("# {SECRET}\n{}", sensitive_set("secrets", &format!("password: {SECRET}-{round}")));
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: evens.example.com}\n\
        spec:\n  group: example.com\n  names: {kind: Even, plural: evens}\n  scope: Namespaced\n  \
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n";
    let facts = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: facts}}\ndata: {{a: {text}}}\n");
    let claims = |source: &str| format!("&message={0}&author={0}&source={1}", encoded(SCRIPT), encoded(source));

    let first = [&component, &set("prod", "version: 1"), &secrets(1), &shop_application(), definition, &facts];
    app.try_apply(&claims("javascript://%0Awindow.injected=1"), &first).expect(200);
    let second = [&set("prod", &format!("version: {text}, {text}: b")), &secrets(2)].map(String::clone);
    app.try_apply(&claims(&format!("https://example.com/{SCRIPT}")), &[&second[0], &second[1]]).expect(200);
    app.post("/v1/namespaces/team/components/web/render", format!("values: {{password: open, version: {text}}}"))
        .expect(200);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
}

/// The application `large`, whose record has 5 MB in 50 objects. The last line is `last: the-end`.
pub fn large(client: &Client) {
    let entries =
        String::from_iter((0..250).map(|entry| format!("      key-{entry}: {}\n", "some text ".repeat(40).trim())));
    let objects = String::from_iter((0..50).map(|object| {
        format!("  - apiVersion: v1\n    kind: ConfigMap\n    metadata: {{name: part-{object}}}\n    data:\n{entries}")
    }));
    let component = format!(
        "apiVersion: manifestry/v1\nkind: Component\nmetadata: {{name: large}}\nspec:\n  resources:\n{objects}      last: the-end\n"
    );
    client.apply(&[&component, &application("large", "componentName: large")]);
    assert!(client.get("/v1/namespaces/team/applications/large/manifests").body.len() > 5_000_000);
}
