//! A server whose clock is wrong for a while. Its writes are made with the right clock, and then dated anew.

use jiff::{SignedDuration, Timestamp};
use manifestry_engine::model::Time;
use serde_json::{Value, json};

use crate::support::chain::hash_of;
use crate::support::documents::*;
use crate::support::{Backend, TestApp};

on_both_databases!(
    a_clock_that_was_ahead_misdates_only_its_own_writes,
    a_clock_that_was_behind_hides_no_earlier_record,
    a_clock_that_is_a_little_behind_dates_its_write_after_the_last,
);

const YEAR: SignedDuration = SignedDuration::from_hours(365 * 24);

fn from_now(offset: SignedDuration) -> Time {
    (Timestamp::now() + offset).into()
}

/// Makes the next record of `shop`, and gives a time at which it was current.
fn write(app: &TestApp, version: &str) -> Time {
    app.apply(&[WEB, &set("prod", &format!("version: {version}")), &shop_application()]);
    from_now(SignedDuration::ZERO)
}

/// The same, as by a server whose clock is off by `error`. Gives the time that the clock showed.
fn write_misdated(app: &TestApp, version: &str, error: SignedDuration) -> Time {
    let head = app.json("/v1/events/checkpoint");
    write(app, version);
    let (at, mut prev) = (from_now(error), head["hash"].as_str().unwrap().to_owned());
    let events = app.json("/v1/events")["items"].as_array().unwrap().clone();
    for mut event in events.into_iter().filter(|event| event["seq"].as_u64() > head["seq"].as_u64()) {
        (event["at"], event["prev"]) = (json!(at), json!(prev));
        let (seq, hash) = (&event["seq"], hash_of(&event));
        app.database
            .execute(&format!("UPDATE events SET at = '{at}', prev = '{prev}', hash = '{hash}' WHERE seq = {seq}"));
        prev = hash;
    }
    at
}

/// The number of the record that was current, on which the routes must agree.
#[track_caller]
fn current_at(app: &TestApp, time: Time) -> Value {
    let number = app.json(&format!("/v1/renders?at={time}"))["items"][0]["number"].clone();
    assert_eq!(app.get(&format!("{SHOP}/renders/latest?at={time}")).json()["number"], number);
    number
}

fn created_at(app: &TestApp, number: u32) -> Time {
    app.json(&format!("{SHOP}/renders/{number}"))["createdAt"].as_str().unwrap().parse().unwrap()
}

fn a_clock_that_was_ahead_misdates_only_its_own_writes(backend: Backend) {
    for error in [SignedDuration::from_hours(1), YEAR] {
        let app = TestApp::start(backend);
        let (empty, first) = (from_now(SignedDuration::ZERO), write(&app, "before"));
        let ahead = write_misdated(&app, "ahead", error);
        let (third, fourth) = (write(&app, "after"), write(&app, "later"));

        let times = [empty, first, third, fourth, ahead, from_now(YEAR * 2)];
        assert_eq!(Value::from_iter(times.map(|time| current_at(&app, time))), json!([null, 1, 3, 4, 4, 4]));
        assert!(first < created_at(&app, 3) && created_at(&app, 3) <= third);
        let since = app.json(&format!("/v1/events?since={third}&until={fourth}"));
        assert_eq!(column(&since, "number"), json!([4, 4]));
        assert_eq!(column(&app.json("/v1/events?subject=Clock"), "action"), json!(["clock.set-back"]));
        app.database.verify(&["--replay"]).unwrap();
    }
}

fn a_clock_that_was_behind_hides_no_earlier_record(backend: Backend) {
    let app = TestApp::start(backend);
    let (empty, first, second) = (from_now(SignedDuration::ZERO), write(&app, "one"), write(&app, "two"));
    write_misdated(&app, "behind", -YEAR);
    let times = [empty, first, from_now(SignedDuration::ZERO)];
    assert_eq!(Value::from_iter(times.map(|time| current_at(&app, time))), json!([null, 1, 3]));
    let times = [empty, first, write(&app, "after")];
    assert_eq!(Value::from_iter(times.map(|time| current_at(&app, time))), json!([null, 1, 4]));
    assert!(second < created_at(&app, 4));

    // No server did this, or it would have said that its clock was behind.
    let flaws = app.database.verify(&[]).unwrap_err();
    assert!(flaws.starts_with("events seq 7: it is dated before the event that it follows"), "{flaws}");
}

fn a_clock_that_is_a_little_behind_dates_its_write_after_the_last(backend: Backend) {
    let app = TestApp::start(backend);
    let ahead = write_misdated(&app, "ahead", SignedDuration::from_secs(55));
    write(&app, "after");
    assert!(created_at(&app, 2) > ahead);
    assert_eq!(app.json("/v1/events?subject=Clock")["items"], json!([]));
    app.database.verify(&[]).unwrap();
}
