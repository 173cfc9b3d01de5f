use crate::support::chain::{checked_events, hash_of};
use crate::support::documents::*;
use crate::support::history::{run, varied_history};
use crate::support::{Backend, TestApp, TestDatabase};

on_both_databases!(
    an_untouched_history_verifies_and_is_left_as_it_was,
    editing_any_column_of_any_table_is_found,
    dropping_forging_or_reordering_rows_is_found,
    a_cut_tail_or_a_rewritten_chain_is_found_by_a_checkpoint,
    bytes_that_come_back_after_an_erasure_are_found,
    an_erasure_destroys_salts_and_leaves_nothing_unchecked,
    a_history_of_many_pages_is_checked_to_its_end,
    verify_neither_creates_nor_migrates_a_database,
);

/// They log and queue deliveries or list keys, and decide nothing about what is served. The search index and the
/// secret paths are checked by `--replay` alone. Credits and lists of policies have tests of their own.
const OUTSIDE_THE_CHAIN: [&str; 9] =
    ["credits", "fetches", "outbox", "policy_lists", "sealing_keys", "secret_paths", "spans", "watermarks", "webhooks"];

/// Expects `tampering` to be blamed on `place`, which starts with its table, and undoes it.
#[track_caller]
fn assert_found(database: &TestDatabase, place: &str, tampering: &str) {
    assert_blamed(database, place.split(' ').next().unwrap(), place, tampering);
}

/// The same where `place` is not in the `table` that is changed.
#[track_caller]
fn assert_blamed(database: &TestDatabase, table: &str, place: &str, tampering: &str) {
    database.execute(&format!("CREATE TABLE saved AS SELECT * FROM {table}; {tampering}"));
    let flaws = database.verify(&[]).expect_err(tampering);
    assert!(flaws.lines().any(|flaw| flaw.starts_with(place)), "{tampering} is not blamed on {place}:\n{flaws}");
    database.execute(&format!("DELETE FROM {table}; INSERT INTO {table} SELECT * FROM saved; DROP TABLE saved"));
}

fn checked_tables(database: &TestDatabase) -> Vec<Vec<[String; 3]>> {
    let columns = database.columns();
    let tables = columns.chunk_by(|left, right| left[0] == right[0]);
    tables.filter(|columns| !OUTSIDE_THE_CHAIN.contains(&columns[0][0].as_str())).map(Vec::from).collect()
}

/// The condition that picks a table's first row, and the place by which verify should name it.
fn first_row(database: &TestDatabase, [table, key, _]: &[String; 3]) -> (String, String) {
    let value = database.texts(&format!("SELECT CAST(min({key}) AS TEXT) FROM {table}")).remove(0);
    (format!("{key} = '{value}'"), if key == "seq" { format!("{table} seq {value}:") } else { format!("{table} ") })
}

fn edited(database: &TestDatabase, [_, name, kind]: &[String; 3]) -> String {
    match (kind.as_str(), database.backend) {
        ("int", _) => format!("coalesce({name}, 0) + 1000"),
        ("text", _) => format!("coalesce({name}, '') || 'x'"),
        (_, Backend::Sqlite) => format!("unhex(substr(hex({name}), 1, 2 * length({name}) - 2) || '7F')"),
        _ => format!("set_byte({name}, length({name}) - 1, 127)"),
    }
}

fn an_untouched_history_verifies_and_is_left_as_it_was(backend: Backend) {
    let database = varied_history(backend);
    let before = database.rows();
    let report = database.verify(&["--replay"]).unwrap();
    assert!(report.contains("replayed 7 records"), "{report}");
    assert_eq!(database.rows(), before);

    let app = TestApp::with_flags(database.clone(), &["--database", &database.url]);
    let head = app.json("/v1/events/checkpoint");
    assert_eq!(database.checkpoint(), format!("{}:{}", head["seq"], head["hash"].as_str().unwrap()));
}

fn editing_any_column_of_any_table_is_found(backend: Backend) {
    let database = varied_history(backend);
    for columns in checked_tables(&database) {
        let (row, place) = first_row(&database, &columns[0]);
        for column @ [table, name, _] in &columns {
            let edit = format!("UPDATE {table} SET {name} = {} WHERE {row}", edited(&database, column));
            // Nothing tells a changed salt from a change to the row that it was hashed with.
            assert_blamed(&database, table, if name == "entry_salt" { "revisions seq 1:" } else { &place }, &edit);
        }
    }
    database.verify(&[]).unwrap();
}

fn dropping_forging_or_reordering_rows_is_found(backend: Backend) {
    let database = varied_history(backend);
    for columns in checked_tables(&database) {
        let [table, key, _] = &columns[0];
        let (row, place) = first_row(&database, &columns[0]);
        // An artifact is made again, with the same digests, when it is next asked for.
        if table != "artifacts" {
            assert_found(&database, &place, &format!("DELETE FROM {table} WHERE {row}"));
        }

        let forged = Vec::from_iter(columns.iter().map(|column| edited(&database, column))).join(", ");
        let forgery = format!("INSERT INTO {table} SELECT {forged} FROM {table} WHERE {row}");
        assert_found(&database, &format!("{table} "), &forgery);

        if key == "seq" {
            let (first, last) = ("(SELECT min(seq) FROM saved)", "(SELECT max(seq) FROM saved)");
            let swap = format!(
                "UPDATE {table} SET seq = -seq WHERE seq IN ({first}, {last});
                 UPDATE {table} SET seq = {first} + {last} + seq WHERE seq < 0"
            );
            assert_found(&database, &place, &swap);
        }
    }
    let other_bytes = "UPDATE blobs SET bytes = (SELECT bytes FROM saved ORDER BY digest LIMIT 1)";
    assert_found(&database, "blobs sha256:", other_bytes);
    let other_artifact = "UPDATE artifacts SET (manifest_digest, layer_digest, manifest, layer) =
        (SELECT manifest_digest, layer_digest, manifest, layer FROM saved ORDER BY record LIMIT 1)";
    assert_found(&database, "artifacts of records seq", other_artifact);
    let older_revision = "UPDATE documents SET revision = 1 WHERE name = 'prod'";
    assert_found(&database, "documents ParameterSet/team/prod", older_revision);
    database.verify(&[]).unwrap();
}

fn a_cut_tail_or_a_rewritten_chain_is_found_by_a_checkpoint(backend: Backend) {
    let (app, rewritten) = (TestApp::start(backend), TestApp::start(backend));
    shop(&app);
    let early = app.database.checkpoint();
    app.token("intruder", "*", "admin");
    let late = app.database.checkpoint();
    app.database.verify(&["--checkpoint", &early, "--checkpoint", &late]).unwrap();

    app.database.execute("DELETE FROM events WHERE seq = 5; DELETE FROM tokens");
    app.database.verify(&["--checkpoint", &early]).unwrap();
    let flaws = app.database.verify(&["--checkpoint", &late]).unwrap_err();
    assert!(flaws.starts_with("events seq 5: the checkpoint names it, but the chain ends at seq 4"), "{flaws}");

    rewritten.apply(&[WEB, &set("prod", "version: forged"), &shop_application()]);
    rewritten.database.verify(&[]).unwrap();
    let flaws = rewritten.database.verify(&["--checkpoint", &early]).unwrap_err();
    assert!(flaws.starts_with("events seq 4: its hash is not the checkpoint's"), "{flaws}");
}

fn bytes_that_come_back_after_an_erasure_are_found(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[&set("prod", "version: leaked")]);
    app.database.execute("CREATE TABLE kept AS SELECT * FROM blobs");
    app.apply(&[&set("prod", "version: 2")]);
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/1").expect(204);
    app.database.verify(&[]).unwrap();
    assert_found(&app.database, "blobs sha256:", "INSERT INTO blobs SELECT * FROM kept");
}

fn an_erasure_destroys_salts_and_leaves_nothing_unchecked(backend: Backend) {
    let app = TestApp::start(backend);
    app.try_apply("&owner=repo", &[WEB, &set("prod", "version: leaked"), &shop_application()]).expect(200);
    app.apply(&[&set("other", "version: 1")]);
    app.try_apply("&owner=repo", &[&set("prod", "version: 2")]).expect(200);
    let (database, checkpoint, before) = (&app.database, app.database.checkpoint(), checked_events(&app));
    database.execute("CREATE TABLE kept AS SELECT * FROM events");
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/1").expect(204);
    database.verify(&["--checkpoint", &checkpoint, "--replay"]).unwrap();

    let after = checked_events(&app);
    let changed = before.iter().zip(&after).filter(|(before, after)| before != after).map(|(_, after)| after);
    let changed = Vec::from_iter(changed);
    let mut actions = Vec::from_iter(changed.iter().map(|it| it["action"].as_str().unwrap()));
    actions.sort_unstable();
    assert_eq!(actions, ["document.created", "document.owned", "record.created"]);
    for event in &changed {
        let (seq, place) = (&event["seq"], format!("events seq {}:", event["seq"]));
        assert!(["digest", "digestSalt", "entrySalt"].iter().all(|field| event[field].is_null()), "{event}");
        for columns in ["digest", "digest_salt"] {
            let back = format!("UPDATE events SET {columns} = (SELECT {columns} FROM kept WHERE seq = {seq})");
            assert_found(database, &place, &format!("{back} WHERE seq = {seq}"));
        }
    }
    for (table, column) in [("revisions", "digest"), ("records", "digest"), ("records", "details")] {
        let erased =
            database.texts(&format!("SELECT CAST(erased AS TEXT) FROM erasures JOIN {table} t ON t.seq = erased"));
        let edit = format!("UPDATE {table} SET {column} = 'sha256:{}' WHERE seq = {}", "0".repeat(64), erased[0]);
        assert_found(database, &format!("{table} seq {}:", erased[0]), &edit);
    }
    assert_found(database, "events seq 1:", "UPDATE events SET digest = NULL, digest_salt = NULL WHERE seq = 1");
    let as_format_1 = "UPDATE events SET format = NULL, salted_digest = NULL, digest_salt = NULL, claims_salt = NULL";
    assert_found(database, "events seq 1:", &format!("{as_format_1}, entry_salt = NULL WHERE seq = 1"));
}

fn a_history_of_many_pages_is_checked_to_its_end(backend: Backend) {
    let app = TestApp::start(backend);
    let instance = "componentName: web, values: {version: 1}";
    let applications = Vec::from_iter((0..1100).map(|number| application(&format!("app-{number:04}"), instance)));
    app.apply(&[WEB, &applications.join("---\n")]);
    assert!(app.database.verify(&[]).unwrap().starts_with("verified 2201 events"));
    assert_found(&app.database, "records seq 2201:", "UPDATE records SET changed = 0 WHERE seq = 2201");
    let unlinking = "DELETE FROM dependencies WHERE application = 'app-1099'";
    assert_found(&app.database, "dependencies of team/app-1099:", unlinking);
}

fn verify_neither_creates_nor_migrates_a_database(backend: Backend) {
    let database = TestDatabase::new(backend);
    let refusal = database.verify(&[]).unwrap_err();
    if backend == Backend::Sqlite {
        assert!(refusal.contains("cannot open the database"), "{refusal}");
        assert_eq!(database.folder.path().read_dir().unwrap().count(), 0);
        std::fs::write(database.folder.path().join("manifestry.db"), "").unwrap();
    }
    assert!(database.verify(&[]).unwrap_err().contains("holds no Manifestry history"));
    assert!(database.columns().is_empty());

    let database = TestApp::start(backend).database.clone();
    for (version, verdict) in [(0, "older schema version 0"), (9999, "newer Manifestry")] {
        database.execute(&format!(
            "DELETE FROM _sqlx_migrations WHERE version > 1; UPDATE _sqlx_migrations SET version = {version}"
        ));
        assert!(database.verify(&[]).unwrap_err().contains(verdict));
    }
}

#[test]
fn an_artifact_with_sound_digests_around_other_manifests_is_found() {
    let database = varied_history(Backend::Sqlite);
    let layers = database.texts("SELECT layer_digest FROM artifacts ORDER BY record");
    let manifest = database.texts("SELECT CAST(manifest AS TEXT) FROM artifacts ORDER BY record").remove(1);
    let manifest = manifest.replace(&layers[1], &layers[0]);
    database.execute(&format!(
        "UPDATE artifacts SET manifest = CAST('{manifest}' AS BLOB), manifest_digest = '{}', layer_digest = '{}',
             layer = (SELECT layer FROM artifacts ORDER BY record LIMIT 1) WHERE layer_digest = '{}'",
        manifestry_engine::model::Digest::of(&manifest),
        layers[0],
        layers[1]
    ));
    assert!(database.verify(&[]).unwrap_err().contains("its layer holds something other than"));
}

#[test]
fn a_file_that_is_no_database_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [b'x'; 8192]).unwrap();
    let refusal = run(&["verify", "--database", &format!("sqlite://{}", file.path().display())]).unwrap_err();
    assert!(refusal.contains("not a database"), "{refusal}");
}

/// Forges what an engine that rendered differently would have left: a sound chain around other bytes.
#[test]
fn replay_finds_a_record_that_its_inputs_do_not_give() {
    let app = TestApp::start(Backend::Sqlite);
    shop(&app);
    app.apply(&[&set("prod", "version: 2")]);
    let database = &app.database;
    database.execute(
        "DELETE FROM blobs WHERE digest = (SELECT digest FROM records WHERE seq = 6);
         UPDATE records SET digest = (SELECT digest FROM records WHERE seq = 4) WHERE seq = 6",
    );
    let columns = database
        .columns()
        .into_iter()
        .filter(|[table, name, _]| table == "records" && !["delivered", "policies"].contains(&&**name));
    let columns = ["entry_salt".to_owned()].into_iter().chain(columns.map(|[_, name, _]| format!("r.{name}")));
    let cell = |name: String| format!("coalesce(octet_length({name}) || ':' || {name}, '-') || char(10)");
    let form = Vec::from_iter(columns.map(cell)).join(" || ");
    let form = database.texts(&format!("SELECT {form} FROM records r JOIN events e USING (seq) WHERE r.seq = 6"));
    let (mut event, entry) = (checked_events(&app).remove(5), manifestry_engine::model::Digest::of(&form[0]));
    event["entry"] = entry.to_string().into();
    database.execute(&format!("UPDATE events SET entry = '{entry}', hash = '{}' WHERE seq = 6", hash_of(&event)));
    database.verify(&[]).unwrap();
    let flaws = database.verify(&["--replay"]).unwrap_err();
    assert!(flaws.starts_with("records seq 6 (record 2 of") && flaws.contains("other bytes"), "{flaws}");
}
