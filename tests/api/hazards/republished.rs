//! A version that gets other content, and an object that gets a namespace.

use super::*;
use crate::support::Backend;
use crate::support::charts::{Chart, config_map};

on_both_databases!(an_exact_pin_does_not_change_unseen);

#[test]
fn a_namespace_that_nobody_wrote_is_a_move() {
    let app = TestApp::start(Backend::Sqlite);
    let claim = object("v1", "PersistentVolumeClaim", CLAIM);
    install(&app, "shop", &[&claim]);
    let (chart, shop) =
        (Chart::new("db", "1.0.0").with("templates/db.yaml", &claim), application("shop", "componentName: db"));
    let refusal = app.post_form("/v1/apply?namespace=team", &[&chart], &[&shop]).hazard("moved");
    assert_eq!(refusal["errors"].as_array().unwrap().len(), 1, "{refusal}");
    app.install(&[&chart], &[&(shop + "  targetNamespace: prod\n")]);
}

fn an_exact_pin_does_not_change_unseen(backend: Backend) {
    let app = TestApp::start(backend);
    let chart = |key: &str| {
        Chart::new("db", "1.0.0").with("templates/db.yaml", &config_map("db", &format!("{key}: {{{{ .Values.v }}}}")))
    };
    let pinned =
        |name, version, v| application(name, &format!("componentName: db, version: '{version}', values: {{v: {v}}}"));
    app.install(
        &[&chart("a")],
        &[&pinned("exact", "1.0.0", "x"), &pinned("range", "^1", "x"), &pinned("minor", "1.0", "x")],
    );

    // The manifests change, but not through the chart.
    app.install(&[&chart("a").with("README.md", "A database.")], &[&pinned("exact", "1.0.0", "z")]);

    let refusal = app.post_form("/v1/apply?namespace=team", &[&chart("b")], &[]).hazard("republished");
    assert_eq!(fields(&refusal["errors"], "republished", "application"), ["team/exact"]);
    app.post_form("/v1/apply?namespace=team&accept=republished", &[&chart("b")], &[]).expect(200);
    app.post("/v1/namespaces/team/applications/exact/rollback", "to: 1").expect(200);
}
