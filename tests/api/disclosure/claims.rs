use serde_json::json;

use super::all_answers;
use crate::support::chain::checked_events;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(a_message_for_another_namespace_is_withheld_and_the_chain_can_still_be_checked);

fn a_message_for_another_namespace_is_withheld_and_the_chain_can_still_be_checked(backend: Backend) {
    let app = TestApp::start(backend);
    let shop = application("shop", "componentName: platform/web, values: {version: 1}");
    app.try_apply("&message=For+both", &[&in_namespace("platform", WEB), &shop]).expect(200);
    let changed = in_namespace("platform", WEB) + "    immutable: false\n";
    app.try_apply("&message=Private&author=Private&source=https://example.com/Private", &[&changed]).expect(200);

    let writer = app.token("writer", "team", "write");
    for answer in all_answers(&writer, &["shop"]) {
        assert!(!answer.contains("Private"), "{answer}");
    }
    // With no hold to end, it answers with the record that there is.
    assert_eq!(writer.delete(&format!("{SHOP}/rollback")).expect(200).json()["claimsWithheld"], true);
    for list in ["renders", "history"] {
        let records = writer.json(&format!("{SHOP}/{list}"));
        assert_eq!(column(&records, "message"), json!([null, "For both"]));
        assert_eq!(column(&records, "claimsWithheld"), json!([true, null]));
        assert_eq!(column(&app.json(&format!("{SHOP}/{list}")), "message"), json!(["Private", "For both"]));
    }
    assert_eq!(column(&json!(checked_events(&writer)), "message"), json!(["For both", "For both", null]));
}
