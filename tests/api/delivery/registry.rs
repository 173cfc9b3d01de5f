use std::io::Read;

use manifestry_engine::model::Digest;
use serde_json::{Value, json};

use crate::support::documents::*;
use crate::support::{Answer, Backend, Client, TestApp};

on_both_databases!(
    an_artifact_holds_exactly_its_records_bytes,
    an_artifact_stays_as_first_served_on_every_server,
    tags_come_in_lexical_pages_and_outlive_their_application,
    an_erased_records_artifact_is_gone_from_every_server,
    a_get_of_a_manifest_is_a_fetch_and_a_head_is_not,
    every_refusal_is_in_the_form_that_oci_clients_read,
    nothing_refers_to_an_artifact,
);

const REPOSITORY: &str = "/v2/team/shop";

/// A manifest or blob, whose `HEAD` and headers must agree with its bytes.
#[track_caller]
fn content(client: &Client, path: &str) -> Answer {
    let (client, path) = (client.with_header("Accept-Encoding", "gzip"), format!("{REPOSITORY}/{path}"));
    let (head, got) = (client.send("HEAD", &path, b"").expect(200), client.get(&path).expect(200));
    for answer in [&head, &got] {
        assert_eq!(answer.header("docker-content-digest"), Digest::of(&got.body).to_string());
        assert_eq!(answer.header("content-length"), got.body.len().to_string());
        assert_eq!(answer.header("docker-distribution-api-version"), "registry/2.0");
        assert!(!answer.headers.contains_key("content-encoding"));
    }
    got
}

fn blob_path(descriptor: &Value) -> String {
    format!("blobs/{}", descriptor["digest"].as_str().unwrap())
}

#[track_caller]
fn refused(answer: Answer, status: u16, code: &str) -> Answer {
    let answer = answer.expect(status);
    let error = answer.json()["errors"][0].take();
    assert!(error["code"] == code && error["message"].is_string(), "{}: {error}", answer.request);
    assert_eq!(answer.header("docker-distribution-api-version"), "registry/2.0");
    answer
}

fn an_artifact_holds_exactly_its_records_bytes(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.try_apply("&source=https://git.example/c/1", &[&set("prod", "version: 2")]).expect(200);
    let sources = [format!("{SHOP}/renders/1"), "https://git.example/c/1".into()];
    for ((tag, number), source) in [("1.0.0", 1), ("latest", 2)].into_iter().zip(sources) {
        let answer = content(&app, &format!("manifests/{tag}"));
        let (manifest, record) = (answer.json(), app.json(&format!("{SHOP}/renders/{number}")));
        assert_eq!(manifest["mediaType"], answer.header("content-type"));
        assert_eq!(content(&app, &format!("manifests/{}", Digest::of(&answer.body))).body, answer.body);
        assert_eq!(content(&app, &blob_path(&manifest["config"])).text(), "{}");
        let annotations = json!({
            "org.opencontainers.image.created": record["createdAt"],
            "org.opencontainers.image.source": source,
            "org.opencontainers.image.revision": format!("{number}.0.0@{}", record["digest"].as_str().unwrap()),
        });
        assert_eq!(manifest["annotations"], annotations);
        assert_eq!(column(&manifest["layers"], "mediaType"), json!(["application/vnd.oci.image.layer.v1.tar+gzip"]));

        let layer = content(&app, &blob_path(&manifest["layers"][0])).body;
        assert_eq!(manifest["layers"][0]["size"], layer.len());
        let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&layer[..]));
        let files = Vec::from_iter(archive.entries().unwrap().map(Result::unwrap).map(|mut entry| {
            let mut text = String::new();
            entry.read_to_string(&mut text).unwrap();
            (entry.path().unwrap().into_owned(), entry.header().mode().unwrap(), text)
        }));
        let yaml = app.get(&format!("{SHOP}/renders/{number}/manifests")).text();
        assert_eq!(files, [("manifests.yaml".into(), 0o644, yaml)]);
    }
}

fn an_artifact_stays_as_first_served_on_every_server(backend: Backend) {
    let app = TestApp::start(backend);
    let second = app.second_server();
    shop(&app);
    let [first, racing] = std::thread::scope(|scope| {
        [&*app, &*second].map(|it| scope.spawn(|| content(it, "manifests/latest").body)).map(|it| it.join().unwrap())
    });
    assert_eq!(first, racing);

    // Whatever a later version would build, here another time, is not what is served.
    app.database.execute("UPDATE events SET at = '2001-01-01T00:00:00.000000Z'");
    let app = app.restart();
    assert_eq!(content(&app, &format!("manifests/{}", Digest::of(&first))).body, first);
    assert_eq!(content(&app, "manifests/1.0.0").body, first);
}

fn tags_come_in_lexical_pages_and_outlive_their_application(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    (2..=10).for_each(|version| drop(app.apply(&[&set("prod", &format!("version: {version}"))])));
    let (mut next, mut pages) = (Some(format!("{REPOSITORY}/tags/list?n=4")), Vec::new());
    while let Some(path) = next {
        let page = app.get(&path).expect(200);
        pages.push(page.json()["tags"].take());
        next = page.headers.get("link").map(|link| link.to_str().unwrap().split(['<', '>']).nth(1).unwrap().into());
    }
    let expected = json!([
        ["1.0.0", "10.0.0", "2.0.0", "3.0.0"],
        ["4.0.0", "5.0.0", "6.0.0", "7.0.0"],
        ["8.0.0", "9.0.0", "latest"]
    ]);
    assert_eq!(json!(pages), expected);
    assert_eq!(app.json(&format!("{REPOSITORY}/tags/list?n=0")), json!({"name": "team/shop", "tags": []}));

    app.delete(SHOP).expect(204);
    assert_eq!(app.json(&format!("{REPOSITORY}/tags/list?last=8.0.0"))["tags"], json!(["9.0.0"]));
    refused(app.get(&format!("{REPOSITORY}/manifests/latest")), 404, "MANIFEST_UNKNOWN");
    content(&app, "manifests/10.0.0");
}

fn an_erased_records_artifact_is_gone_from_every_server(backend: Backend) {
    let app = TestApp::start(backend);
    let second = app.second_server();
    shop(&app);
    let manifest = content(&second, "manifests/latest");
    app.apply(&[&set("prod", "version: 2")]);
    app.delete("/v1/namespaces/team/parametersets/prod/revisions/1").expect(204);

    let get = |path: &str| second.get(&format!("{REPOSITORY}/{path}"));
    refused(get("manifests/1.0.0"), 410, "MANIFEST_UNKNOWN");
    refused(get(&format!("manifests/{}", Digest::of(&manifest.body))), 404, "MANIFEST_UNKNOWN");
    refused(get(&blob_path(&manifest.json()["layers"][0])), 404, "BLOB_UNKNOWN");
    assert_eq!(get("tags/list").json()["tags"], json!(["2.0.0", "latest"]));
}

fn a_get_of_a_manifest_is_a_fetch_and_a_head_is_not(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let head = app.token("looker", "team", "pull").send("HEAD", &format!("{REPOSITORY}/manifests/latest"), b"");
    content(&app.token("by-digest", "team", "pull"), &format!("manifests/{}", head.header("docker-content-digest")));
    content(&app.token("by-tag", "team", "pull"), "manifests/1.0.0");
    assert_eq!(column(&app.json(&format!("{SHOP}/renders/1/fetches")), "actor"), json!(["by-digest", "by-tag"]));
}

fn every_refusal_is_in_the_form_that_oci_clients_read(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&application("other", "componentName: web, values: {version: 9}")]);
    let manifest = content(&app, "manifests/latest");
    for (method, path) in [("GET", "/v2/"), ("HEAD", "/v2/team/shop/manifests/latest"), ("PUT", "/v2/a/b/manifests/c")]
    {
        let answer = app.with_token(None).send(method, path, b"").expect(401);
        assert_eq!(Vec::from_iter(answer.headers.get_all("www-authenticate")), [r#"Basic realm="manifestry""#]);
    }
    refused(app.with_token(Some("guessed")).get("/v2/"), 401, "UNAUTHORIZED");
    refused(app.token("reader", "team", "read").get("/v2/team/shop/tags/list"), 403, "DENIED");
    refused(app.get("/v2/team/shop/tags/list?n=-1"), 400, "UNSUPPORTED");
    for (method, path) in [("POST", "blobs/uploads/"), ("PUT", "manifests/latest"), ("DELETE", "manifests/1.0.0")] {
        refused(app.send(method, &format!("{REPOSITORY}/{path}"), b""), 405, "UNSUPPORTED");
    }
    for tag in ["2.0.0", "0.0.0", "01.0.0", "+1.0.0", "1", "v1.0.0", "99999999999.0.0", "sha256:00", "%00"] {
        refused(app.get(&format!("{REPOSITORY}/manifests/{tag}")), 404, "MANIFEST_UNKNOWN");
    }
    for path in ["/v2/team/absent/tags/list", "/v2/team/web/tags/list", "/v2/a_b/%00/tags/list", "/v2/_catalog"] {
        refused(app.get(path), 404, "NAME_UNKNOWN");
    }
    // Knowing a digest gives nothing through another repository.
    refused(app.get(&format!("/v2/team/other/manifests/{}", Digest::of(&manifest.body))), 404, "MANIFEST_UNKNOWN");
    refused(app.get(&format!("/v2/team/other/{}", blob_path(&manifest.json()["layers"][0]))), 404, "BLOB_UNKNOWN");
}

fn nothing_refers_to_an_artifact(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let own = Digest::of(content(&app, "manifests/latest").body).to_string();
    let index = "application/vnd.oci.image.index.v1+json";
    for digest in [format!("{own}?artifactType=signature"), Digest::of("").to_string(), format!("sha512:{:0128}", 0)] {
        let answer = app.get(&format!("{REPOSITORY}/referrers/{digest}")).expect(200);
        assert_eq!(answer.header("content-type"), index);
        assert_eq!(answer.json(), json!({"schemaVersion": 2, "mediaType": index, "manifests": []}));
    }
    for digest in ["latest", "sha256:00", "sha512:", "a:b:c"] {
        refused(app.get(&format!("{REPOSITORY}/referrers/{digest}")), 400, "DIGEST_INVALID");
    }
    refused(app.get(&format!("/v2/team/absent/referrers/{own}")), 404, "NAME_UNKNOWN");
}
