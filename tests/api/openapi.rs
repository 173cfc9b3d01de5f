use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::issuer::Issuer;
use crate::support::spec::{Operation, Spec};
use crate::support::{Backend, TestApp};

on_both_databases!(
    every_example_works_and_answers_as_the_spec_says,
    every_operation_admits_exactly_the_tokens_that_it_should,
);

#[test]
fn the_copy_in_the_repository_is_the_spec_that_is_served() {
    let served = TestApp::start(Backend::Sqlite).get("/openapi.json").expect(200).text();
    let copy = Path::new(env!("CARGO_MANIFEST_DIR")).join("openapi/openapi.json");
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(&copy, &served).unwrap();
    }
    let is_current = std::fs::read_to_string(copy).is_ok_and(|copy| copy == served);
    assert!(is_current, "openapi/openapi.json is stale; run `UPDATE_OPENAPI=1 cargo test --test api openapi`");
}

#[test]
fn every_reference_resolves_and_every_operation_has_its_own_id() {
    fn check(spec: &Value, node: &Value) {
        if let Some(target) = node["$ref"].as_str() {
            assert!(spec.pointer(&target[1..]).is_some(), "{target} leads nowhere");
        }
        let children = node.as_object().into_iter().flat_map(|map| map.values());
        children.chain(node.as_array().into_iter().flatten()).for_each(|child| check(spec, child));
    }
    let spec = Spec::of(&TestApp::start(Backend::Sqlite));
    check(&spec.0, &spec.0);
    let operations = spec.operations();
    assert_eq!(HashSet::<_>::from_iter(operations.iter().map(Operation::id)).len(), operations.len());
}

#[test]
fn the_browser_loads_nothing_from_elsewhere() {
    let app = TestApp::start(Backend::Sqlite);
    let browser = app.with_token(None);
    let page = browser.get("/docs/").expect(200).text();
    let links = regex::Regex::new(r#"(?:src|href)="([^"]+)""#).unwrap();
    let files = Vec::from_iter(links.captures_iter(&page).map(|link| link[1].trim_start_matches("./").to_owned()));
    assert!(files.contains(&"swagger-ui-bundle.js".into()), "{page}");
    for file in files {
        browser.get(&format!("/docs/{file}")).expect(200);
    }
    let settings = browser.get("/docs/swagger-initializer.js").text();
    assert!(settings.contains("../openapi.json") && !settings.contains("://"), "{settings}");
}

#[test]
fn the_document_schemas_accept_the_examples_and_refuse_an_unknown_field() {
    let spec = Spec::of(&TestApp::start(Backend::Sqlite));
    let schema = json!({"$ref": "#/components/schemas/Document"});
    let is_stored = |document: &Value| document["apiVersion"] == "manifestry/v1" && document["kind"] != "Repository";
    let mut checked = 0;
    for folder in ["examples", "crates/server/src/http/openapi/examples"] {
        let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter();
        let files = files.filter_entry(|entry| !entry.path().join("Chart.yaml").exists()).map(Result::unwrap);
        for file in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "yaml")) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let documents =
                yaml_serde::Deserializer::from_str(&text).map(|document| Value::deserialize(document).unwrap());
            for mut document in documents.filter(is_stored) {
                assert_eq!(spec.violations(&schema, &document), [""; 0], "{}", file.path().display());
                document["spec"]["unknown"] = true.into();
                assert!(!spec.violations(&schema, &document).is_empty());
                checked += 1;
            }
        }
    }
    assert!(checked > 10);
}

fn every_example_works_and_answers_as_the_spec_says(backend: Backend) {
    for media_type in ["application/yaml", "application/json"] {
        let app = TestApp::start(backend);
        app.install_example();
        let spec = Spec::of(&app);
        for operation in spec.operations() {
            let answer = operation.try_out(&app, media_type);
            assert!((200..300).contains(&answer.status), "{} answered {}", answer.request, answer.text());
            spec.check(&operation, &answer);
            let json = &operation.described["requestBody"]["content"]["application/json"];
            if json.is_object() {
                assert_eq!(spec.violations(&json["schema"], &json["example"]), [""; 0], "{}", answer.request);
            }
        }
    }
}

/// Who may use an operation, said again here so that the test does not take the server's word for it.
#[derive(Debug, PartialEq)]
enum Need {
    Nothing,
    AnyToken,
    /// In the namespace of the examples.
    Here(&'static str),
    Anywhere(&'static str),
    Everywhere(&'static str),
}

fn need(operation: &Operation<'_>) -> Need {
    let under = |prefix| operation.path.starts_with(prefix);
    let is_erasure = operation.id().ends_with("erase_revision");
    let is_policy = under("/v1/policies") || under("/v1/policybindings");
    match (operation.method.as_str(), operation.path) {
        (_, "/healthz" | "/readyz") => Need::Nothing,
        (_, "/v1/preview" | "/metrics" | "/v2/") => Need::AnyToken,
        _ if under("/v2/") || under("/api/v1/getparams.execute") => Need::Here("pull"),
        // Its example holds a CustomResourceDefinition.
        (_, "/v1/apply") => Need::Everywhere("write"),
        _ if under("/v1/tokens") || under("/v1/webhooks") => Need::Everywhere("admin"),
        ("GET", "/v1/namespaces" | "/v1/objects" | "/v1/renders" | "/v1/events" | "/v1/events/checkpoint") => {
            Need::Anywhere("read")
        }
        ("GET", _) if under("/v1/crds") => Need::Anywhere("read"),
        _ if under("/v1/crds") => Need::Everywhere(if is_erasure { "admin" } else { "write" }),
        ("GET", _) if is_policy => Need::Anywhere("read"),
        _ if is_policy => Need::Everywhere("admin"),
        (_, path) if !under("/v1/namespaces/") => panic!("say here who may use {path}"),
        ("GET", path) if path.ends_with("/manifests") => Need::Here("pull"),
        ("GET", path) if path.ends_with("/request") => Need::Here("write"),
        ("GET", _) => Need::Here("read"),
        _ => Need::Here(if is_erasure { "admin" } else { "write" }),
    }
}

fn admits(need: &Need, namespace: &str, held: &str) -> bool {
    let has = |needed: &str| {
        held == needed
            || held == "admin"
            || (held == "write" && needed != "admin")
            || (held, needed) == ("plan", "read")
    };
    match need {
        Need::Nothing | Need::AnyToken => true,
        Need::Here(needed) => has(needed) && namespace != "other",
        Need::Anywhere(needed) => has(needed),
        Need::Everywhere(needed) => has(needed) && namespace == "*",
    }
}

fn every_operation_admits_exactly_the_tokens_that_it_should(backend: Backend) {
    const PERMISSIONS: [&str; 5] = ["read", "plan", "pull", "write", "admin"];
    let issuer = Issuer::start();
    let rule = |it| json!({"when": format!("claims.sub == '{it}'"), "grants": [{"namespaces": ["demo"], "permissions": [it]}]});
    let mut rules = Vec::from(PERMISSIONS.map(rule));
    rules.push(json!({"when": "claims.sub == 'root'", "grants": [{"namespaces": ["*"], "permissions": ["admin"]}]}));
    let trusted = json!({"name": "ci", "url": issuer.url, "audience": "manifestry", "rules": rules});
    let app =
        TestApp::with_files(backend, &[("--identity", "identity.json", &json!({"issuers": [trusted]}).to_string())]);
    let identity = |subject| app.with_token(Some(&issuer.token(&json!({"sub": subject}))));
    let without_rule = identity("nobody");
    let spec = Spec::of(&app);
    let mut tokens = Vec::from(PERMISSIONS.map(|permission| ("demo", permission, identity(permission))));
    tokens.push(("*", "admin", identity("root")));
    app.install_example();
    for namespace in ["other", "demo", "*"] {
        for permission in PERMISSIONS {
            tokens.push((namespace, permission, app.token(&format!("t{}", tokens.len()), namespace, permission)));
        }
    }

    for operation in spec.operations() {
        let need = need(&operation);
        assert_eq!(operation.described["security"] == json!([]), need == Need::Nothing, "{}", operation.id());
        for stranger in [None, Some("mfy_guessed")] {
            let answer = operation.try_out(&app.with_token(stranger), "application/yaml");
            assert_eq!(answer.status, if need == Need::Nothing { 200 } else { 401 }, "{}", answer.request);
        }
        let answer = operation.try_out(&without_rule, "application/yaml");
        assert_eq!(answer.status, if need == Need::Nothing { 200 } else { 403 }, "{}", answer.request);
        // A dry run takes only `plan`, unless it is of an erasure.
        let parameters = operation.described["parameters"].as_array().unwrap();
        if parameters.iter().any(|it| it["name"] == "dryRun") {
            let need = match need {
                Need::Here("write") => &Need::Here("plan"),
                Need::Everywhere("write") => &Need::Everywhere("plan"),
                Need::Everywhere("admin") if !operation.id().ends_with("erase_revision") => &Need::Everywhere("plan"),
                _ => &need,
            };
            let dry_run = Operation {
                path: &format!("{}?dryRun=true", operation.path),
                method: operation.method.clone(),
                ..operation
            };
            for (namespace, permission, client) in &tokens {
                let answer = dry_run.try_out(client, "application/yaml");
                assert_eq!(
                    answer.status != 403,
                    admits(need, namespace, permission),
                    "{} with {permission} on {namespace}",
                    answer.request
                );
            }
        }
        let mut succeeded = false;
        for (namespace, permission, client) in &tokens {
            let answer = operation.try_out(client, "application/yaml");
            let context = format!("{} with {permission} on {namespace}: {}", answer.request, answer.text());
            assert_eq!(answer.status != 403, admits(&need, namespace, permission), "{context}");
            assert!(operation.described["responses"].get(answer.status.to_string()).is_some(), "{context}");
            succeeded |= answer.status < 300;
        }
        assert!(succeeded, "no token could use {}", operation.id());
    }
}

#[test]
fn every_array_says_what_its_items_are() {
    fn count_arrays(node: &Value) -> usize {
        let is_array =
            node["type"] == "array" || node["type"].as_array().is_some_and(|it| it.contains(&json!("array")));
        assert!(!is_array || node.get("items").is_some(), "generators of clients cannot read {node}");
        let children = node.as_object().into_iter().flat_map(|map| map.values());
        usize::from(is_array) + children.chain(node.as_array().into_iter().flatten()).map(count_arrays).sum::<usize>()
    }
    assert!(count_arrays(&Spec::of(&TestApp::start(Backend::Sqlite)).0) > 20);
}

#[test]
fn every_read_refuses_a_misspelling_of_each_of_its_parameters_and_ignores_others() {
    let app = TestApp::start(Backend::Sqlite);
    let (spec, mut refused) = (Spec::of(&app), 0);
    app.install_example();
    for operation in spec.operations().into_iter().filter(|it| it.method != "DELETE") {
        assert!(operation.try_out(&app, "application/yaml").status < 300);
        if operation.method != "GET" && operation.path != "/v1/preview" {
            continue;
        }
        let with = |query: &str| {
            Operation { path: &format!("{}?{query}", operation.path), method: operation.method.clone(), ..operation }
                .try_out(&app, "application/yaml")
        };
        with("_=1&t=1&v=1&ns=mirror&timeout=32s").expect(200);
        for parameter in operation.described["parameters"].as_array().unwrap().iter().filter(|it| it["in"] == "query") {
            let wrong = parameter["name"].as_str().unwrap().to_uppercase();
            let answer = with(&format!("{wrong}=1")).expect(400);
            assert!(answer.text().contains(&wrong), "{}", answer.text());
            refused += 1;
        }
    }
    assert!(refused > 50);
    app.with_token(None).get("/v1/renders?namespce=a").expect(401);
}
