//! The stored credits: they save the walk through the revisions, can be checked, and go with an erasure.

use super::{prod, set_by, write_as};
use crate::support::documents::*;
use crate::support::history::{eventually, run};
use crate::support::{Backend, TestApp, TestDatabase};

on_both_databases!(
    stored_credits_are_used_checked_copied_and_made_again,
    an_erasure_leaves_no_credit_that_follows_from_its_text,
);

fn wait_for_rows(app: &TestApp, count: usize) {
    eventually(|| (app.database.texts("SELECT credits FROM credits").len() == count).then_some(()));
}

fn stored_credits_are_used_checked_copied_and_made_again(backend: Backend) {
    let app = TestApp::start(backend);
    write_as(&app, "Zoe", &[WEB, &prod(&["version: one"]), &shop_application()]);
    for comment in ["# a", "# b", "# c"] {
        write_as(&app, "Ada", &[&prod(&[comment, "version: one"])]);
    }
    assert_eq!(set_by(&app, "data.version")["author"], "Zoe");
    wait_for_rows(&app, 3);
    let copy = TestDatabase::new(Backend::Sqlite);
    run(&["copy", "--from", &app.database.url, "--to", &copy.url]).unwrap();
    assert_eq!(copy.checkpoint(), app.database.checkpoint());

    // An explanation reads the last row and no earlier revision, so `verify` must notice a changed one.
    app.database.execute("UPDATE credits SET credits = '[[[0,2,0,false]]]' WHERE seq = (SELECT max(seq) FROM credits)");
    assert_eq!(set_by(&app, "data.version")["author"], "Ada");
    assert!(app.database.verify(&[]).unwrap_err().contains("credits seq"));
    app.database.execute("DELETE FROM credits");
    app.database.verify(&[]).unwrap();
    assert_eq!(set_by(&app, "data.version")["author"], "Zoe");
    wait_for_rows(&app, 3);
    app.database.execute("INSERT INTO credits VALUES (1000, '[]')");
    assert!(app.database.verify(&[]).unwrap_err().contains("credits seq 1000"));
}

fn an_erasure_leaves_no_credit_that_follows_from_its_text(backend: Backend) {
    let app = TestApp::start(backend);
    write_as(&app, "Zoe", &[WEB, &prod(&["version: one", "password: a"]), &shop_application()]);
    write_as(&app, "Ada", &[&prod(&["version: one", "password: b", "# A leak."])]);
    write_as(&app, "Bob", &[&prod(&["version: one", "password: b"])]);
    assert_eq!(set_by(&app, "data.password")["author"], "Ada");
    wait_for_rows(&app, 2);

    app.delete("/v1/namespaces/team/parametersets/prod/revisions/2").expect(204);
    wait_for_rows(&app, 0);
    let [kept, changed] = ["data.version", "data.password"].map(|path| set_by(&app, path));
    assert!(kept["author"] == "Zoe" && kept["uncertain"].is_null(), "{kept}");
    assert!(changed["author"] == "Bob" && changed["uncertain"] == true, "{changed}");
    wait_for_rows(&app, 1);
    app.database.verify(&["--replay"]).unwrap();
}
