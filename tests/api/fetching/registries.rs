//! OCI registries.

use super::*;

const BASE: &str = "/v2/team/web";

/// Gives the manifest's digest.
fn push(mock: &Mock, version: &str) -> String {
    let bytes = archive("web", version);
    let digest = format!("sha256:{}", sha256(&bytes));
    let layers = json!([
        {"mediaType": "application/vnd.cncf.helm.chart.provenance.v1.prov", "digest": "sha256:00", "size": 1},
        {"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": digest, "size": bytes.len()},
    ]);
    let manifest = Reply::ok(json!({"schemaVersion": 2, "layers": layers}).to_string());
    let own = format!("sha256:{}", sha256(&manifest.body));
    mock.put(&format!("{BASE}/blobs/{digest}"), Reply::ok(bytes));
    mock.put(&format!("{BASE}/manifests/{}", version.replace('+', "_")), manifest.clone());
    mock.put(&format!("{BASE}/manifests/{own}"), manifest);
    own
}

fn web(mock: &Mock, rest: &str) -> String {
    format!("--plain-http oci://{}/team/web{rest}", mock.host())
}

fn blob(version: &str) -> String {
    format!("{BASE}/blobs/sha256:{}", sha256(&archive("web", version)))
}

#[test]
fn a_tag_range_or_digest_picks_a_manifest() {
    let (user, mock) = (User::new(), Mock::start());
    let [old, _, _] = ["1.2.0", "1.10.0+a", "2.0.0-rc.1"].map(|version| push(&mock, version));
    let first_page = format!("200 OK\r\nLink: <{BASE}/tags/list?last=3>; rel=\"next\"");
    mock.put(&format!("{BASE}/tags/list"), Reply::new(&first_page, r#"{"tags": ["1.2.0", "latest", "3"]}"#));
    mock.put(
        &format!("{BASE}/tags/list?last=3"),
        Reply::ok(r#"{"tags": ["1.10.0_a", "2.0.0-rc.1", "v2.0.0", "02.0.0"]}"#),
    );
    for (rest, version) in [
        ("", "1.10.0+a"),
        (" --devel", "2.0.0-rc.1"),
        (" --version ~1.2", "1.2.0"),
        (" --version 1.10.0+a", "1.10.0+a"),
        (":1.10.0_a --version 1.10.0+a", "1.10.0+a"),
        (":1.2.0 --devel", "1.2.0"),
        (&format!("@{old}"), "1.2.0"),
        (&format!(":1.2.0@{old}"), "1.2.0"),
        (&format!(":9.9.9@{old}"), "1.2.0"),
    ] {
        user.gets(&web(&mock, rest), &format!("web {version}"));
    }
    mock.asked();
    user.gets(&web(&mock, &format!("@{old}")), "web 1.2.0");
    assert_eq!(mock.targets(), [""; 0]);
    user.gets(&format!("web --plain-http --repo oci://{}/team/ --version 1.2.0", mock.host()), "web 1.2.0");
    user.is_told(&web(&mock, " --version 1.2"), "manifests/1.2 answered 404");
    user.is_told(&web(&mock, ":1.2.0 --version 1.3.0"), "another tag than the version");
    user.is_told(&web(&mock, &format!(":2.0.0-rc.1@{old}")), "should have the digest");
    for rest in ["@sha256:12", ":", "/../other", ":1.2.0?a"] {
        user.is_told(&web(&mock, rest), "an oci:// reference is");
    }
}

#[test]
fn what_has_another_digest_or_is_no_chart_is_refused() {
    let (user, mock) = (User::new(), Mock::start());
    let own = push(&mock, "1.0.0");
    let mut bytes = archive("web", "1.0.0");
    bytes[4] ^= 1;
    mock.put(&blob("1.0.0"), Reply::ok(bytes));
    user.is_told(&web(&mock, ":1.0.0"), "should have the digest");
    mock.put(&blob("1.0.0"), Reply::ok(vec![0; 10_000]));
    user.is_told(&web(&mock, ":1.0.0"), "larger than the limit");
    mock.put(&format!("{BASE}/manifests/{own}"), Reply::ok("{}"));
    user.is_told(&web(&mock, &format!("@{own}")), "should have the digest");
    mock.put(&format!("{BASE}/manifests/1.0.0"), Reply::new(&format!("200 OK\r\nDocker-Content-Digest: {own}"), "{}"));
    user.is_told(&web(&mock, ":1.0.0"), "should have the digest");
    mock.put(&format!("{BASE}/manifests/latest"), Reply::ok(r#"{"manifests": []}"#));
    user.is_told(&web(&mock, ":latest"), "is not a Helm chart");
}

#[test]
fn a_token_is_got_once_and_stays_with_the_registry() {
    let (mock, tokens, storage) = (Mock::start(), Mock::start(), Mock::start());
    push(&mock, "1.0.0");
    mock.require("Bearer t", &format!(r#"Bearer realm="{}/token",service="the registry""#, tokens.url));
    mock.put(&blob("1.0.0"), Reply::redirect(&format!("{}/blob?signature=s3cret", storage.url)));
    tokens.put("/token", Reply::ok(r#"{"access_token": "t"}"#));
    storage.put("/blob", Reply::ok(archive("web", "1.0.0")));

    User::new().gets(&web(&mock, ":1.0.0"), "web 1.0.0");
    assert_eq!(tokens.targets(), ["/token?scope=repository%3Ateam%2Fweb%3Apull&service=the+registry"]);
    assert_eq!(storage.authorizations(), [None]);

    let user = User::new();
    user.write("docker/config.json", json!({"auths": {mock.host(): {"identitytoken": "s3cret"}}}).to_string());
    user.gets(&web(&mock, ":1.0.0"), "web 1.0.0");
    assert!(tokens.asked()[0].body.ends_with("grant_type=refresh_token&client_id=manifestry&refresh_token=s3cret"));

    tokens.require(BASIC, "Basic");
    User::new().is_told(&web(&mock, ":1.0.0"), "helm registry login");
    User::new().gets(&web(&mock, &format!(":1.0.0 {LOGIN}")), "web 1.0.0");

    storage.asked();
    storage.require(BASIC, &format!(r#"Bearer realm="{}/token""#, storage.url));
    User::new().is_told(&web(&mock, &format!(":1.0.0 {LOGIN}")), "/blob answered 401");
    assert_eq!(storage.authorizations(), [None]);
}

#[test]
fn a_tag_with_a_v_is_found_only_by_its_name() {
    let (user, mock) = (User::new(), Mock::start());
    push(&mock, "v2.0.0");
    mock.put(&format!("{BASE}/tags/list"), Reply::ok(r#"{"tags": ["v2.0.0"]}"#));
    user.is_told(&web(&mock, " --version ^2"), "name a tag like v1.2.0 in full");
    user.gets(&web(&mock, " --version v2.0.0"), "web v2.0.0");
}

#[test]
fn an_image_index_leads_to_its_one_chart() {
    let (user, mock) = (User::new(), Mock::start());
    let publish = |tag: &str, manifest: serde_json::Value| {
        let (reply, digest) = (Reply::ok(manifest.to_string()), sha256(manifest.to_string().as_bytes()));
        mock.put(&format!("{BASE}/manifests/{tag}"), reply.clone());
        mock.put(&format!("{BASE}/manifests/sha256:{digest}"), reply);
        format!("sha256:{digest}")
    };
    let index_of = |kind: &str, digests: &[&str]| {
        let media_type = format!("application/vnd.oci.image.{kind}.v1+json");
        let entries = digests.iter().map(|digest| json!({"mediaType": media_type, "digest": digest, "size": 1}));
        json!({"manifests": Vec::from_iter(entries)})
    };
    let (one, two, image) = (push(&mock, "1.0.0"), push(&mock, "2.0.0"), publish("image", json!({"layers": []})));
    let index = publish("index", index_of("manifest", &[&image, &one]));
    publish("nested", index_of("index", &[&index]));
    publish("both", index_of("manifest", &[&one, &two]));
    publish("many", index_of("manifest", &[image.as_str(); 101]));
    for rest in [":index", ":nested", &format!("@{index}")] {
        user.gets(&web(&mock, rest), "web 1.0.0");
    }
    user.is_told(&web(&mock, ":both"), "an index of several charts");
    user.is_told(&web(&mock, ":many"), "more than 100 manifests");
}

#[test]
fn a_failure_that_may_pass_is_tried_again() {
    let (user, mock) = (User::new(), Mock::start());
    push(&mock, "1.0.0");
    let at_once = "429 Busy\r\nRetry-After: 0";
    mock.fail_with(&["408 Timeout", "500 Broken\r\nRetry-After: 86400", at_once, at_once, at_once]);
    user.gets(&web(&mock, ":1.0.0"), "web 1.0.0");
    mock.fail_with(&[at_once; 6]);
    user.is_told(&web(&mock, ":2.0.0"), "answered 429");
    mock.fail_with(&["400 Bad"]);
    user.is_told(&web(&mock, ":1.0.0"), "answered 400");
}

#[test]
fn a_token_is_asked_for_the_scope_of_the_challenge() {
    let (mock, tokens) = (Mock::start(), Mock::start());
    push(&mock, "1.0.0");
    tokens.put("/t", Reply::ok(r#"{"token": "t"}"#));
    for (scope, query) in [
        ("aws other", "scope=aws&scope=other&scope=repository%3Ateam%2Fweb%3Apull"),
        ("repository:team/web:*", "scope=repository%3Ateam%2Fweb%3A*"),
    ] {
        mock.require("Bearer t", &format!(r#"Bearer realm="{}/t",scope="{scope}""#, tokens.url));
        User::new().gets(&web(&mock, ":1.0.0"), "web 1.0.0");
        assert_eq!(tokens.targets(), [format!("/t?{query}")]);
    }
}

#[test]
fn helms_saved_login_comes_before_dockers() {
    let (user, mock) = (User::new(), Mock::start());
    push(&mock, "1.0.0");
    mock.require(BASIC, "Basic realm=\"registry\"");
    let (chart, saved) = (web(&mock, ":1.0.0"), |key: &str, entry| json!({"auths": {key: entry}}).to_string());
    user.write("helm/registry/config.json", saved("127.0.0.1", json!({"auth": "bWU6czNjcmV0"})));
    user.is_told(&chart, "answered 401");
    user.write("docker/config.json", saved(&format!("{}/v2/", mock.url), json!({"auth": "bWU6czNjcmV0"})));
    user.gets(&chart, "web 1.0.0");
    user.write("helm/registry/config.json", saved(mock.host(), json!({"username": "me", "password": "old"})));
    user.is_told(&chart, "answered 401");
    user.write("mine.json", saved(mock.host(), json!({"username": "me", "password": "s3cret"})));
    user.gets(&format!("{chart} --registry-config mine.json"), "web 1.0.0");
}

#[cfg(unix)]
#[test]
fn a_credential_helper_is_asked() {
    let (user, mock) = (User::new(), Mock::start());
    push(&mock, "1.0.0");
    mock.require(BASIC, "Basic");
    user.write("docker/config.json", json!({"credsStore": "other", "credHelpers": {mock.host(): "own"}}).to_string());
    user.is_told(&web(&mock, ":1.0.0"), "cannot run docker-credential-own");
    // The helper is the shell, which runs the file `get`. A script just written could still be open in a fork.
    fs::create_dir(user.path("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", user.path("bin/docker-credential-own")).unwrap();
    let answer = r#"{"Username": "me", "Secret": "s3cret"}"#;
    user.write("get", format!("read host; [ $host = {} ] && echo '{answer}'", mock.host()));
    user.gets(&web(&mock, ":1.0.0"), "web 1.0.0");
}
