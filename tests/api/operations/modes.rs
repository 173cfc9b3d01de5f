//! The files that may hold secrets are for their owner alone.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::support::documents::*;
use crate::support::history::run;
use crate::support::{Backend, TestApp, TestDatabase};

on_both_databases!(a_copy_is_for_its_owner_alone);

#[track_caller]
pub fn assert_private(folder: &Path, at_least: usize) {
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file());
    let modes = Vec::from_iter(
        files.map(|file| (std::fs::metadata(file.path()).unwrap().mode() & 0o777, file.path().to_owned())),
    );
    assert!(modes.len() >= at_least && modes.iter().all(|(mode, _)| *mode == 0o600), "{modes:?}");
}

#[test]
fn a_database_and_its_log_are_for_their_owner_alone() {
    let app = TestApp::start(Backend::Sqlite);
    app.apply(&[&sensitive_set("secrets", "password: hunter2")]);
    assert_private(app.database.folder.path(), 3);
}

fn a_copy_is_for_its_owner_alone(backend: Backend) {
    let (app, copy) = (TestApp::start(backend), TestDatabase::new(Backend::Sqlite));
    shop(&app);
    run(&["copy", "--from", &app.database.url, "--to", &copy.url]).unwrap();
    assert_private(copy.folder.path(), 1);
}

#[test]
fn rendered_files_are_for_their_owner_alone() {
    let (folder, chart) = (tempfile::tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/chart"));
    run(&["template", "site", chart, "--output-dir", folder.path().to_str().unwrap()]).unwrap();
    assert_private(folder.path(), 1);
}
