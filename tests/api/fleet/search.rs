use serde_json::{Value, json};

use super::POD;
use crate::support::documents::*;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    an_image_is_found_by_any_of_its_names_in_any_pod_template,
    a_built_in_kind_is_found_by_its_plural_and_its_short_name,
    the_past_is_searched_at_a_time_and_within_a_span,
    what_is_secret_erased_or_unreadable_is_not_found,
    two_applications_are_compared_object_by_object,
);

fn running(name: &str, image: &str) -> String {
    application(name, &format!("componentName: pod, values: {{image: '{image}'}}"))
}

/// Page by page, each item as `application:number`.
fn found(client: &Client, query: &str) -> Vec<String> {
    let (mut all, mut cursor) = (Vec::new(), String::new());
    loop {
        let page = client.json(&format!("/v1/objects?limit=2&{query}&cursor={cursor}"));
        all.extend(
            page["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!("{}:{}", it["application"].as_str().unwrap(), it["number"])),
        );
        let Some(next) = page["next"].as_str() else { return all };
        cursor = next.into();
    }
}

fn an_image_is_found_by_any_of_its_names_in_any_pod_template(backend: Backend) {
    let app = TestApp::start(backend);
    let custom = "traits: [{trait: {apiVersion: example.com/v1, kind: Rollout, spec: {deep: [{spec: {initContainers: [{image: 'localhost:5000/tool:2'}]}}]}}}]";
    let labelled =
        running("c", "docker.io/library/nginx:1.27@sha256:ab").replace("{name: c}", "{name: c, labels: {env: prod}}");
    app.apply(&[
        POD,
        &running("a", "nginx"),
        &running("b", "nginx:1.27"),
        &labelled,
        &running("d", "other/nginx"),
        &application("e", &format!("componentName: pod, values: {{image: nginx-plus}}, {custom}")),
    ]);
    for (query, expected) in [
        ("image=nginx", &["a:1", "b:1", "c:1"][..]),
        ("image=docker.io/nginx:1.27", &["b:1", "c:1"]),
        ("image=nginx:latest", &["a:1"]),
        ("image=nginx@sha256:ab", &["c:1"]),
        ("image=nginx:1.2", &[]),
        ("image=localhost:5000/tool", &["e:1"]),
        ("kind=rollout", &["e:1"]),
        ("kind=Service&image=nginx", &[]),
        ("name=d", &["d:1"]),
        ("image=nginx&labelSelector=env%3Dprod", &["c:1"]),
        ("namespace=tea", &[]),
        ("namespace=team", &["a:1", "b:1", "c:1", "d:1", "e:1", "e:1"]),
    ] {
        assert_eq!(found(&app, query), expected, "{query}");
    }
    let item = &app.json("/v1/objects?name=b")["items"][0];
    assert_eq!(
        [&item["object"], &item["images"], &item["to"]],
        [&json!("Deployment/b"), &json!(["nginx:1.27"]), &Value::Null]
    );

    app.database.verify(&["--replay"]).unwrap();
    app.database.execute("DELETE FROM spans WHERE name = 'b'");
    assert!(app.database.verify(&["--replay"]).unwrap_err().contains("a search would miss it"));
}

fn a_built_in_kind_is_found_by_its_plural_and_its_short_name(backend: Backend) {
    let app = TestApp::start(backend);
    app.apply(&[POD, &running("pods", "nginx")]);
    shop(&app);
    for (kinds, expected) in [
        (&["Deployment", "deployment", "deployments", "Deployments", "deploy"][..], &["pods:1"][..]),
        (&["ConfigMap", "configmaps", "cm", "CM"], &["shop:1"]),
        (&["svc", "pods", "deplo"], &[]),
    ] {
        for kind in kinds {
            assert_eq!(found(&app, &format!("kind={kind}")), expected, "{kind}");
        }
    }
    assert_eq!(found(&app, "kind=deploy&image=nginx"), ["pods:1"]);
    assert!(found(&app, "kind=cm&image=nginx").is_empty());
}

fn the_past_is_searched_at_a_time_and_within_a_span(backend: Backend) {
    let app = TestApp::start(backend);
    let now = || app.json("/v1/events?order=desc&limit=1")["items"][0]["at"].as_str().unwrap().to_owned();
    let mut times = Vec::new();
    for (step, image) in ["bad:1", "bad:2", "good", "bad:1"].into_iter().enumerate() {
        app.apply(&[POD, &running("shop", image)]);
        times.push(now());
        // The index is filled in steps of several sizes.
        if step == 0 {
            assert_eq!(found(&app.second_server(), "image=bad"), ["shop:1"]);
        }
    }
    app.delete(SHOP).expect(204);
    let deleted = now();
    assert!(found(&app, "image=bad").is_empty());
    app.apply(&[&running("shop", "bad:1")]);

    for (query, expected) in [
        (String::new(), &["shop:5"][..]),
        (format!("at={}", times[1]), &["shop:2"]),
        (format!("at={}", times[2]), &[]),
        (format!("at={deleted}"), &[]),
        ("at=2000-01-01T00:00:00Z".into(), &[]),
        (format!("since={}&until={}", times[1], times[3]), &["shop:2", "shop:4"]),
        (format!("until={}", times[2]), &["shop:1", "shop:2"]),
        (format!("since={}", times[0]), &["shop:1", "shop:2", "shop:4", "shop:5"]),
    ] {
        assert_eq!(found(&app, &format!("image=bad&{query}")), expected, "{query}");
    }
    let all = app.json(&format!("/v1/objects?image=bad:1&since={}", times[0]));
    assert_eq!(column(&all, "to"), json!([times[1], deleted, null]));
    app.get(&format!("/v1/objects?at={deleted}&since={deleted}")).problem(400, "invalid-request");
    app.get("/v1/objects?cursor=a/b").problem(400, "invalid-request");
}

fn what_is_secret_erased_or_unreadable_is_not_found(backend: Backend) {
    let app = TestApp::start(backend);
    let from = |name: &str| application(name, &format!("componentName: pod, valuesFrom: [{{parameterSet: {name}}}]"));
    app.apply(&[
        POD,
        &sensitive_set("hidden", "image: private"),
        &from("hidden"),
        &set("leak", "image: leaked"),
        &from("leak"),
    ]);
    app.apply(&[&set("leak", "image: fine")]);
    assert!(found(&app, "image=private").is_empty());
    assert_eq!(app.json("/v1/objects?name=hidden")["items"][0]["images"], json!([]));

    let ever = "image=leaked&since=2000-01-01T00:00:00Z";
    assert_eq!(found(&app, ever), ["leak:1"]);
    app.delete("/v1/namespaces/team/parametersets/leak/revisions/1").expect(204);
    assert!(found(&app, ever).is_empty());
    assert!(found(&app.token("stranger", "other", "read"), "").is_empty());
}

fn two_applications_are_compared_object_by_object(backend: Backend) {
    let app = TestApp::start(backend);
    let environment = |namespace: &str, image: &str, password: &str| {
        let instances = format!(
            "componentName: team/pod, values: {{image: {image}}}}}\n    - {{componentName: team/web, values: {{version: 1}}, valuesFrom: [{{parameterSet: secrets}}]"
        );
        [
            application(&format!("shop-{namespace}"), &instances),
            sensitive_set("secrets", &format!("password: {password}")),
        ]
        .map(|it| in_namespace(namespace, &it))
        .join("---\n")
    };
    app.apply(&[POD, WEB, &environment("staging", "new", "one"), &environment("prod", "old", "two")]);
    let path = "/v1/namespaces/staging/applications/shop-staging/renders/latest/diff?against=prod/shop-prod";

    let diff = app.json(path);
    assert_eq!(column(&diff["objects"], "change"), json!(["changed", "changed"]));
    assert_eq!(column(&diff["objects"][0]["fields"], "from"), json!(["shop-prod", "old"]));
    assert_eq!(column(&app.token("reader", "*", "read").json(path)["objects"], "kind"), json!(["Deployment"]));
    app.token("half", "staging", "read").get(path).problem(403, "forbidden");
    app.get(&format!("{path}x")).problem(404, "not-found");
    app.get(&format!("{path}/x")).problem(400, "invalid-request");
}
