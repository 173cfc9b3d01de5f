//! A database that is full, gone, silent or read-only.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use sqlx::postgres::PgConnectOptions;

use crate::support::documents::*;
use crate::support::receiver::eventually;
use crate::support::{Answer, Backend, TestApp, TestDatabase};

on_both_databases!(a_full_disk_refuses_writes_with_its_cause_and_still_serves);

#[track_caller]
fn assert_unavailable(answer: Answer, cause: &str) {
    assert_eq!(answer.header("retry-after"), "1");
    let error = answer.problem(503, "unavailable");
    assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
}

/// Each database is made to raise its own error for a full disk. `scripts/drills/outages.py` fills a real one.
fn a_full_disk_refuses_writes_with_its_cause_and_still_serves(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let (fill, free) = match backend {
        Backend::Sqlite => (
            "CREATE TABLE used_up (id INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO used_up VALUES (9223372036854775807);
             CREATE TRIGGER no_room AFTER INSERT ON records BEGIN INSERT INTO used_up VALUES (NULL); END",
            "DROP TRIGGER no_room",
        ),
        Backend::Postgres(_) => (
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
             CREATE TRIGGER no_room AFTER INSERT ON records EXECUTE FUNCTION no_room()",
            "DROP FUNCTION no_room CASCADE",
        ),
    };
    app.database.execute(fill);
    assert_unavailable(app.try_apply("", &[&set("prod", "version: 2")]), "disk is full");
    assert_eq!(live_data(&app, SHOP)["version"], "1.10");
    app.database.execute(free);
    assert_eq!(app.apply(&[&set("prod", "version: 2")])["documents"][0]["revision"], 2);
    app.database.verify(&[]).unwrap();
}

#[derive(Clone, Copy, PartialEq)]
enum Network {
    Working,
    Cut,
    /// Bytes vanish, and connections stay open.
    Silent,
    /// It works until Postgres has answered a commit.
    SilentAfterCommit,
}

/// A server that reaches Postgres through a relay, and the state of that relay.
fn behind_a_relay(backend: Backend) -> (TestApp, Arc<Mutex<Network>>) {
    let database = Arc::new(TestDatabase::new(backend));
    let postgres: PgConnectOptions = database.url.parse().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("{}&host=127.0.0.1&port={}", database.url, listener.local_addr().unwrap().port());
    let network = Arc::new(Mutex::new(Network::Working));
    let state = network.clone();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let far = TcpStream::connect((postgres.get_host(), postgres.get_port())).unwrap();
            for (from, to) in [(&near, &far), (&far, &near)] {
                let (from, to, state) = (from.try_clone().unwrap(), to.try_clone().unwrap(), state.clone());
                thread::spawn(move || relay(from, to, &state));
            }
        }
    });
    (TestApp::with_flags(database, &["--database", &url]), network)
}

fn relay(mut from: TcpStream, mut to: TcpStream, network: &Mutex<Network>) {
    let mut buffer = [0; 8192];
    to.set_nodelay(true).unwrap();
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let state = *network.lock().unwrap();
        if state == Network::SilentAfterCommit && buffer.starts_with(b"C\0\0\0\x0bCOMMIT") {
            *network.lock().unwrap() = Network::Silent;
        }
        if state == Network::Cut || (state != Network::Silent && to.write_all(&buffer[..count]).is_err()) {
            break;
        }
    }
    let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
}

fn assert_outage_passes(outage: Network) {
    let Some(backend) = Backend::postgres() else { return };
    let (app, network) = behind_a_relay(backend);
    shop(&app);
    *network.lock().unwrap() = outage;
    if outage == Network::SilentAfterCommit {
        app.apply(&[&set("prod", "version: last")]);
    }
    assert_unavailable(app.get("/readyz"), "the database is unavailable");
    if outage == Network::Cut {
        assert_unavailable(app.get(&format!("{SHOP}/manifests")), "the database is unavailable");
        assert_unavailable(app.try_apply("", &[&set("prod", "version: lost")]), "the database is unavailable");
    }
    app.get("/healthz").expect(200);

    *network.lock().unwrap() = Network::Working;
    assert!((0..5).any(|_| app.try_apply("", &[&set("prod", "version: back")]).status == 200));
    app.get("/readyz").expect(200);
    assert_eq!(live_data(&app, SHOP)["version"], "back");
}

#[test]
fn a_lost_postgres_is_a_503_until_it_is_back() {
    assert_outage_passes(Network::Cut);
}

#[test]
fn a_silent_postgres_is_a_503_until_it_is_back() {
    assert_outage_passes(Network::Silent);
}

#[test]
fn a_connection_that_falls_silent_on_its_way_back_to_the_pool_is_replaced() {
    assert_outage_passes(Network::SilentAfterCommit);
}

#[test]
fn sessions_that_began_while_postgres_was_read_only_are_replaced() {
    let Some(backend) = Backend::postgres() else { return };
    let app = TestApp::start(backend);
    shop(&app);
    let name = app.database.texts("SELECT current_database()::text").remove(0);
    let others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
        AND backend_type = 'client backend'";
    app.database.execute(&format!("ALTER DATABASE {name} SET default_transaction_read_only = on"));
    app.database.execute(&format!("SELECT pg_terminate_backend(pid, 10000)::text {others}"));
    eventually(|| app.try_apply("", &[&set("prod", "version: 2")]).text().contains("read-only").then_some(()));
    assert_eq!(live_data(&app, SHOP)["version"], "1.10");

    app.database.execute(&format!("BEGIN READ WRITE; ALTER DATABASE {name} RESET ALL; COMMIT"));
    app.apply(&[&set("prod", "version: 2")]);
    assert_eq!(live_data(&app, SHOP)["version"], "2");
}
