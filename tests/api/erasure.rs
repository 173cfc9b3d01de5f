use serde_json::json;

use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    erasing_removes_the_text_and_the_records_made_from_it,
    a_revision_in_use_cannot_be_erased,
    bytes_that_another_record_shares_survive_an_erasure,
    changed_bytes_are_never_served,
);

const PROD: &str = "/v1/namespaces/team/parametersets/prod";

fn erasing_removes_the_text_and_the_records_made_from_it(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let before = app.json(&format!("{SHOP}/renders/1"));
    app.get(&format!("{SHOP}/renders/1/manifests")).expect(200);
    app.apply(&[&set("prod", "version: two")]);
    app.delete(&format!("{PROD}/revisions/1?message=leak")).expect(204);

    app.get(&format!("{PROD}/revisions/1")).problem(410, "erased");
    app.delete(&format!("{PROD}/revisions/1")).problem(410, "erased");
    for part in ["1/manifests", "1/explain", "1/replay", "1/diff", "2/diff"] {
        app.get(&format!("{SHOP}/renders/{part}")).problem(410, "erased");
    }
    app.post(&format!("{SHOP}/rollback"), "to: 1").problem(410, "erased");
    let after = app.json(&format!("{SHOP}/renders/1"));
    assert_eq!(
        [&after["digest"], &after["erased"], &after["conversions"]],
        [&before["digest"], &json!(true), &json!([])]
    );
    assert_eq!(
        column(&app.json("/v1/events?order=desc&limit=2"), "action"),
        json!(["record.erased", "revision.erased"])
    );

    let pinned =
        application("blog", "componentName: web, valuesFrom: [{parameterSet: prod, revision: 1, optional: true}]");
    app.try_apply("", &[&pinned]).problem(422, "erased");
}

fn a_revision_in_use_cannot_be_erased(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.delete(&format!("{PROD}/revisions/1")).problem(409, "in-use");
    app.apply(&[&set("prod", "version: 2")]);
    app.post(&format!("{SHOP}/rollback"), "to: 1").expect(200);
    app.delete(&format!("{PROD}/revisions/1")).problem(409, "in-use");
    app.delete(&format!("{SHOP}/rollback")).expect(200);
    app.delete(&format!("{PROD}/revisions/1")).expect(204);
    assert_eq!(column(&app.json(&format!("{SHOP}/renders")), "erased"), json!([false, true, false, true]));
}

fn bytes_that_another_record_shares_survive_an_erasure(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[WEB, &format!("# leaked\n{}", set("prod", "version: 1")), &shop_application()]);
    app.apply(&[&set("prod", "version: 1")]);
    app.delete(&format!("{PROD}/revisions/1")).expect(204);
    let app = app.restart();
    app.get(&format!("{SHOP}/renders/1/manifests")).problem(410, "erased");
    assert_eq!(live_data(&app, SHOP), json!({"version": "1"}));
}

fn changed_bytes_are_never_served(backend: Backend) {
    let app = TestApp::start(backend);
    let digest = shop(&app)["renders"][0]["digest"].take();
    let other_bytes = "SELECT b.bytes FROM blobs b JOIN revisions r ON r.digest = b.digest WHERE r.name = 'prod'";
    app.database
        .execute(&format!("UPDATE blobs SET bytes = ({other_bytes}) WHERE digest = '{}'", digest.as_str().unwrap()));
    app.get(&format!("{SHOP}/manifests")).problem(500, "internal");
}

#[test]
fn erased_bytes_leave_the_files_of_sqlite() {
    // Too short and too irregular to compress, so it is stored as it is.
    const LEAK: &str = "Zq8Xv3Kj7Wp";
    let app = TestApp::start(Backend::Sqlite);
    let is_on_disk = || {
        let files = std::fs::read_dir(app.database.folder.path())
            .unwrap()
            .map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.into_iter().any(|bytes| memchr::memmem::find(&bytes, LEAK.as_bytes()).is_some())
    };
    app.apply(&[WEB, &set("prod", &format!("version: {LEAK}")), &shop_application()]);
    app.apply(&[&set("prod", "version: 2")]);
    assert!(is_on_disk());
    app.delete(&format!("{PROD}/revisions/1")).expect(204);
    assert!(!is_on_disk());
}
