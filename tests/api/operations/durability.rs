//! The quick forms of `scripts/drills/crashes.py` and `scripts/drills/writers.py`.

use std::sync::mpsc;
use std::thread;

use serde_json::{Value, json};

use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_killed_server_loses_no_acknowledged_write_and_keeps_no_half_of_one,
    concurrent_writers_on_two_servers_leave_no_gap_and_no_stale_record,
    a_queued_write_sees_what_those_before_it_changed,
    a_second_server_sees_each_write_and_revocation_at_once,
);

/// Unlike a [`Client`], it expects the server to go away.
fn is_acknowledged(client: &Client, documents: &[String]) -> bool {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let request = agent.post(format!("{}/v1/apply?namespace=team", client.url));
    let request = request.header("Authorization", format!("Bearer {}", client.token.as_ref().unwrap()));
    request.send(documents.join("---\n")).is_ok()
}

fn a_killed_server_loses_no_acknowledged_write_and_keeps_no_half_of_one(backend: Backend) {
    let mut app = TestApp::start(backend);
    app.apply(&[WEB]);
    let mut acknowledged = Vec::new();
    for round in 0..3 {
        let (sender, names) = mpsc::channel();
        thread::scope(|scope| {
            for writer in 0..4 {
                let (client, sender): (&Client, _) = (&app, sender.clone());
                scope.spawn(move || {
                    for name in (0..).map(|number| format!("w{round}-{writer}-{number}")) {
                        let instance = format!("componentName: web, valuesFrom: [{{parameterSet: {name}}}]");
                        if !is_acknowledged(client, &[set(&name, "version: 1"), application(&name, &instance)]) {
                            break;
                        }
                        sender.send(name).unwrap();
                    }
                });
            }
            drop(sender);
            acknowledged.extend(names.iter().take(10));
            app.signal("KILL");
        });
        acknowledged.extend(names);
        app.database.verify(&[]).unwrap();
        app = app.second_server();
    }

    let names = |path: &str| column(&app.json(&format!("{path}?limit=1000")), "name");
    let stored = names("/v1/namespaces/team/applications");
    assert!(
        acknowledged.len() >= 30 && acknowledged.iter().all(|name| stored.as_array().unwrap().contains(&json!(name)))
    );
    assert_eq!([&names("/v1/namespaces/team/parametersets"), &names("/v1/renders")], [&stored; 2]);
}

fn concurrent_writers_on_two_servers_leave_no_gap_and_no_stale_record(backend: Backend) {
    const WRITERS: usize = 8;
    let first = TestApp::start(backend);
    let servers = [first.second_server(), first];
    let app = &servers[0];
    app.apply(&[WEB, &set("shared", "version: start")]);
    let write = |writer: usize| {
        let (client, name) = (&servers[writer % 2], format!("own-{writer}"));
        let instance = format!("componentName: web, valuesFrom: [{{parameterSet: shared}}, {{parameterSet: {name}}}]");
        Vec::from_iter((0..4).map(|round| {
            client.apply(&[&set(&name, &format!("password: p{round}")), &application(&name, &instance)]);
            let answer = client.apply(&[&set("shared", &format!("version: v{writer}-{round}"))]);
            answer["documents"][0]["revision"].as_u64().unwrap()
        }))
    };
    let mut revisions: Vec<_> = thread::scope(|scope| {
        let writers = Vec::from_iter((0..WRITERS).map(|writer| scope.spawn(move || write(writer))));
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    revisions.sort();
    assert_eq!(revisions, Vec::from_iter(2..=33));

    let shared: Value = app.json("/v1/namespaces/team/parametersets/shared?format=json");
    for writer in 0..WRITERS {
        let live = live_data(app, &format!("/v1/namespaces/team/applications/own-{writer}"));
        assert_eq!(live, json!({"version": shared["spec"]["values"]["version"], "password": "p3"}));
    }
    app.database.verify(&["--replay"]).unwrap();
}

fn a_queued_write_sees_what_those_before_it_changed(backend: Backend) {
    const APPLICATIONS: usize = 4;
    let app = TestApp::start(backend);
    let url = |number: usize| format!("/v1/namespaces/team/applications/a{number}");
    let following = |number: usize, round: usize| {
        let instance = format!("componentName: web, valuesFrom: [{{parameterSet: s{}}}]", (number + round) % 2);
        application(&format!("a{number}"), &instance)
    };
    app.apply(&[WEB, &set("s0", "version: start"), &set("s1", "version: start")]);
    (0..APPLICATIONS).for_each(|number| drop(app.apply(&[&following(number, 0)])));

    for round in 1..=10 {
        // At once: each application moves to the other set, both sets change twice, and one application is held.
        let (client, held) = (&*app, round % APPLICATIONS);
        let moves = (0..APPLICATIONS).map(|number| following(number, round));
        let changes = (0..4).map(|number| set(&format!("s{}", number % 2), &format!("version: v{round}-{number}")));
        let documents = Vec::from_iter(moves.zip(changes).flat_map(|(first, second)| [first, second]));
        thread::scope(|scope| {
            documents[..4].iter().for_each(|document| drop(scope.spawn(|| client.apply(&[document]))));
            scope.spawn(|| client.post(&format!("{}/rollback", url(held)), "to: 1").expect(200));
            documents[4..].iter().for_each(|document| drop(scope.spawn(|| client.apply(&[document]))));
        });

        assert_eq!(live_data(&app, &url(held))["version"], "start");
        app.delete(&format!("{}/rollback", url(held))).expect(200);
        for number in 0..APPLICATIONS {
            let set = app.json(&format!("/v1/namespaces/team/parametersets/s{}?format=json", (number + round) % 2));
            assert_eq!(live_data(&app, &url(number)), set["spec"]["values"], "a{number} in round {round}");
        }
    }
    app.database.verify(&["--replay"]).unwrap();
}

fn a_second_server_sees_each_write_and_revocation_at_once(backend: Backend) {
    let app = TestApp::start(backend);
    let other = app.second_server();
    shop(&app);
    let cluster = other.with_token(app.token("cluster", "team", "pull").token.as_deref());
    for version in ["a", "b", "c"] {
        app.apply(&[&set("prod", &format!("version: {version}"))]);
        assert_eq!(live_data(&cluster, SHOP)["version"], version);
    }
    app.delete("/v1/tokens/cluster").expect(204);
    cluster.get(&format!("{SHOP}/manifests")).expect(401);
}
