use std::sync::Arc;

use crate::support::documents::*;
use crate::support::history::{run, varied_history};
use crate::support::{Backend, TestApp, TestDatabase};

on_both_databases!(
    a_copy_there_and_back_has_every_row_and_goes_on_working,
    a_target_with_any_row_is_refused,
    a_copy_that_fails_midway_leaves_the_target_empty,
);

fn copy(from: &TestDatabase, to: &TestDatabase) -> Result<String, String> {
    run(&["copy", "--from", &from.url, "--to", &to.url])
}

fn a_copy_there_and_back_has_every_row_and_goes_on_working(backend: Backend) {
    let original = varied_history(Backend::Sqlite);
    let (there, back) = (Arc::new(TestDatabase::new(backend)), TestDatabase::new(Backend::Sqlite));
    // A delivery that waits, for a webhook that no server will send to.
    original.execute("INSERT INTO outbox VALUES ('nobody', 4, 0, '2026-01-01T00:00:00.000000Z')");
    original.execute("INSERT INTO secret_paths VALUES ('ParameterSet', 'team', 'unused', 4611686018427387905)");
    let rows = original.rows();
    let is_filled = |table: &str| rows.iter().any(|row| row.starts_with(table));
    assert!(original.columns().iter().all(|[table, ..]| is_filled(table) || table == "sealing_keys"));
    let checkpoint = original.checkpoint();
    assert!(copy(&original, &there).unwrap().ends_with(&format!("checkpoint {checkpoint}\n")));
    copy(&there, &back).unwrap();
    assert_eq!(there.rows(), rows);
    assert_eq!(back.rows(), rows);

    let app = TestApp::with_flags(there.clone(), &["--database", &there.url]);
    app.apply(&[&set("prod", "version: moved")]);
    assert_eq!(live_data(&app, SHOP)["version"], "moved");
    there.verify(&["--checkpoint", &checkpoint, "--replay"]).unwrap();
}

fn a_target_with_any_row_is_refused(backend: Backend) {
    let (source, target) = (varied_history(Backend::Sqlite), TestApp::start(backend));
    target.token("first", "*", "admin");
    let before = target.database.rows();
    assert!(copy(&source, &target.database).unwrap_err().contains("the target is not empty"));
    assert_eq!(target.database.rows(), before);
    assert!(copy(&target.database, &target.database).unwrap_err().contains("the target is not empty"));
}

fn a_copy_that_fails_midway_leaves_the_target_empty(backend: Backend) {
    let (source, target) = (varied_history(Backend::Sqlite), TestApp::start(backend).database.clone());
    target.execute("CREATE UNIQUE INDEX obstacle ON revisions (namespace)");
    assert!(copy(&source, &target).unwrap_err().contains("nothing was copied"));
    assert_eq!(target.rows(), [""; 0]);
}
