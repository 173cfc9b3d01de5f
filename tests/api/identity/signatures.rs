//! Signed artifacts, provenance and checkpoints, checked with another library than the one that signs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ring::rand::SystemRandom;
use ring::signature::{
    ECDSA_P256_SHA256_ASN1, ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair, UnparsedPublicKey,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{bearer, ci, job, refusal_to_start};
use crate::support::documents::*;
use crate::support::history::run;
use crate::support::issuer::Issuer;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    every_server_with_the_key_signs_an_older_artifact_alike,
    provenance_names_the_origin_but_no_digest_of_a_secret_and_goes_with_an_erasure,
    provenance_keeps_back_what_a_write_in_another_namespace_attests,
    a_signed_checkpoint_shows_that_the_history_was_cut,
);

const REPOSITORY: &str = "/v2/team/shop";
/// What stands before the point in the DER of a public P-256 key.
const KEY_INFO: &str = "3059301306072a8648ce3d020106082a8648ce3d030107034200";

struct Key {
    pem: String,
    public: Vec<u8>,
}

fn pem(label: &str, der: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", BASE64_STANDARD.encode(der))
}

fn decode(text: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap()
}

impl Key {
    fn new() -> Key {
        let (algorithm, random) = (&ECDSA_P256_SHA256_ASN1_SIGNING, SystemRandom::new());
        let der = EcdsaKeyPair::generate_pkcs8(algorithm, &random).unwrap();
        let pair = EcdsaKeyPair::from_pkcs8(algorithm, der.as_ref(), &random).unwrap();
        Key { pem: pem("PRIVATE KEY", der.as_ref()), public: pair.public_key().as_ref().into() }
    }

    fn signed(&self, message: &[u8], signature: &Value) -> bool {
        UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, &self.public).verify(message, &decode(signature)).is_ok()
    }

    fn statement_in(&self, envelope: &Value) -> Option<Value> {
        let payload = String::from_utf8(decode(&envelope["payload"])).unwrap();
        let message = format!("DSSEv1 28 application/vnd.in-toto+json {} {payload}", payload.len());
        self.signed(message.as_bytes(), &envelope["signatures"][0]["sig"])
            .then(|| serde_json::from_str(&payload).unwrap())
    }
}

fn fetch(client: &Client, kind: &str, descriptor: &Value) -> Vec<u8> {
    let body = client.get(&format!("{REPOSITORY}/{kind}/{}", descriptor["digest"].as_str().unwrap())).expect(200).body;
    assert_eq!(descriptor["digest"], format!("sha256:{}", hex::encode(Sha256::digest(&body))));
    assert_eq!(descriptor["size"], body.len());
    body
}

fn fetch_json(client: &Client, kind: &str, descriptor: &Value) -> Value {
    serde_json::from_slice(&fetch(client, kind, descriptor)).unwrap()
}

fn latest(client: &Client) -> String {
    client.get(&format!("{REPOSITORY}/manifests/latest")).expect(200).header("docker-content-digest").into()
}

fn tag(digest: &str, suffix: &str) -> String {
    format!("{REPOSITORY}/manifests/{}.{suffix}", digest.replace(':', "-"))
}

fn every_server_with_the_key_signs_an_older_artifact_alike(backend: Backend) {
    let unsigned = TestApp::start(backend);
    shop(&unsigned);
    let digest = latest(&unsigned);
    unsigned.get(&tag(&digest, "sig")).expect(404);
    let (keys, stranger) = ([Key::new(), Key::new()], Key::new());
    let files =
        [("--signing-key", "old.pem", keys[0].pem.as_str()), ("--signing-key", "new.pem", keys[1].pem.as_str())];
    let [first, second] = [(); 2].map(|()| TestApp::on_with_files(unsigned.database.clone(), &files));
    assert_eq!(latest(&first), digest);
    assert_eq!(first.json(&format!("{REPOSITORY}/tags/list"))["tags"], json!(["1.0.0", "latest"]));

    // Each part is asked of the server that did not name it.
    let signatures = first.json(&tag(&digest, "sig"));
    assert_eq!(signatures["layers"].as_array().unwrap().len(), 2);
    for (layer, key) in signatures["layers"].as_array().unwrap().iter().zip(&keys) {
        let (claim, signature) =
            (fetch(&second, "blobs", layer), &layer["annotations"]["dev.cosignproject.cosign/signature"]);
        assert!(
            key.signed(&claim, signature) && !stranger.signed(&claim, signature) && claim == decode(&layer["data"])
        );
        assert_eq!(
            serde_json::from_slice::<Value>(&claim).unwrap()["critical"]["image"]["docker-manifest-digest"],
            digest
        );
    }
    let referrers = first.json(&format!("{REPOSITORY}/referrers/{digest}"))["manifests"].take();
    assert_eq!(referrers.as_array().unwrap().len(), 4);
    let manifest = fetch_json(&second, "manifests", &referrers[3]);
    assert_eq!(
        fetch_json(&first, "manifests", &manifest["subject"])["artifactType"],
        "application/vnd.manifestry.manifests.v1"
    );
    let envelope = fetch_json(&first, "blobs", &manifest["layers"][0])["dsseEnvelope"].take();
    assert_eq!(fetch_json(&first, "blobs", &second.json(&tag(&digest, "att"))["layers"][1]), envelope);
    let statement = keys[1].statement_in(&envelope).unwrap();
    assert_eq!(statement["predicateType"], "https://slsa.dev/provenance/v1");
    assert_eq!(statement["subject"], json!([{"name": "team/shop", "digest": {"sha256": digest[7..]}}]));
    assert!(keys[0].statement_in(&envelope).is_none());

    first.apply(&[&application("other", "componentName: web, values: {version: 1}")]);
    let bundle = format!("{REPOSITORY}/manifests/{}", referrers[3]["digest"].as_str().unwrap());
    for path in [tag(&digest, "att"), bundle] {
        first.get(&path.replace("shop", "other")).expect(404);
        first.token(&format!("reader-{}", path.len()), "team", "read").get(&path).expect(403);
    }
    first.get(&tag(&digest, "sbom")).expect(404);
}

fn provenance_names_the_origin_but_no_digest_of_a_secret_and_goes_with_an_erasure(backend: Backend) {
    let (key, issuer) = (Key::new(), Issuer::start());
    let identity = format!("issuers:\n{}", ci(&issuer));
    let app =
        TestApp::with_files(backend, &[("--signing-key", "key.pem", &key.pem), ("--identity", "id.yaml", &identity)]);
    let pipeline = bearer(&app, &issuer.token(&job(json!({"sha": "c0ffee", "pipeline_id": "7"}))));
    let shop = application("shop", "componentName: web, values: {version: 1}, valuesFrom: [{parameterSet: keys}]");
    let claims = "&source=https://git.example/1&message=Private&author=Private";
    pipeline.try_apply(claims, &[WEB, &sensitive_set("keys", "password: leaked"), &shop]).expect(200);
    let (record, head) = (app.json(&format!("{SHOP}/renders/1")), app.json("/v1/events/checkpoint"));

    let puller = app.token("flux", "team", "pull");
    let digest = latest(&puller);
    let layer = puller.json(&tag(&digest, "att"))["layers"][0].take();
    let predicate = key.statement_in(&fetch_json(&puller, "blobs", &layer)).unwrap()["predicate"].take();
    let build = &predicate["buildDefinition"];
    assert_eq!(build["externalParameters"], json!({"application": "team/shop", "source": "https://git.example/1"}));
    let checkpoint = format!("{}:{}", head["seq"], head["hash"].as_str().unwrap());
    assert_eq!(
        build["internalParameters"],
        json!({"record": 1, "actor": "ci:acme/deploy@main", "issuer": issuer.url, "commit": "c0ffee", "run": "7", "checkpoint": checkpoint})
    );
    assert_eq!(predicate["runDetails"]["builder"]["version"]["engine"], record["engine"]);
    let inputs = build["resolvedDependencies"].as_array().unwrap();
    let open =
        json!({"uri": "urn:manifestry:Component/team/web@1", "digest": {"sha256": hex::encode(Sha256::digest(WEB))}});
    assert!(
        inputs.contains(&open) && inputs.contains(&json!({"uri": "urn:manifestry:ParameterSet/team/keys@1"})),
        "{build}"
    );
    assert!(!predicate.to_string().contains("Private"));

    app.apply(&[&sensitive_set("keys", "password: fresh")]);
    app.delete("/v1/namespaces/team/parametersets/keys/revisions/1").expect(204);
    puller.get(&tag(&digest, "att")).expect(404);
    puller.get(&format!("{REPOSITORY}/blobs/{}", layer["digest"].as_str().unwrap())).expect(404);
}

fn provenance_keeps_back_what_a_write_in_another_namespace_attests(backend: Backend) {
    let (key, issuer) = (Key::new(), Issuer::start());
    let identity = format!("issuers:\n{}", ci(&issuer).replace("[team]", "[platform]"));
    let app =
        TestApp::with_files(backend, &[("--signing-key", "key.pem", &key.pem), ("--identity", "id.yaml", &identity)]);
    let web = in_namespace("platform", WEB);
    app.apply(&[&web, &application("shop", "componentName: platform/web, values: {version: 1}")]);
    let pipeline = bearer(&app, &issuer.token(&job(json!({"sha": "c0ffee", "run_id": "7"}))));
    pipeline.try_apply("&source=https://git.example/1", &[&web.replace("data.password", "data.moved")]).expect(200);

    let layer = app.json(&tag(&latest(&app), "att"))["layers"][0].take();
    let build = key.statement_in(&fetch_json(&app, "blobs", &layer)).unwrap()["predicate"]["buildDefinition"].take();
    let told = Vec::from_iter(build["internalParameters"].as_object().unwrap().keys());
    assert_eq!(told, ["record", "actor", "checkpoint"]);
    // The artifact has it too.
    assert_eq!(build["externalParameters"]["source"], "https://git.example/1");
}

fn a_signed_checkpoint_shows_that_the_history_was_cut(backend: Backend) {
    let key = Key::new();
    let as_notepad_saves_it = format!("\u{feff}{}", key.pem.replace('\n', "\r\n"));
    let app = TestApp::with_files(backend, &[("--signing-key", "key.pem", &as_notepad_saves_it)]);
    app.post("/v1/webhooks", "{name: idle, url: 'http://webhook.invalid/', secret: s, namespaces: [idle]}").expect(201);
    app.delete("/v1/webhooks/idle").expect(204);
    let saved = app.json("/v1/events/checkpoint");
    let statement = saved["statement"].as_str().unwrap();
    assert!(statement.starts_with(&format!("manifestry checkpoint 2:{} at ", saved["hash"].as_str().unwrap())));
    assert!(key.signed(statement.as_bytes(), &saved["signatures"][0]["signature"]));

    let folder = app.database.folder.path();
    let [file, key_file] = ["saved.json", "key.pub"].map(|name| folder.join(name).display().to_string());
    let flags = ["verify", "--database", &app.database.url, "--signed-checkpoint", &file, "--public-key", &key_file];
    let write = |checkpoint: &str, key: &Key| {
        std::fs::write(&file, checkpoint).unwrap();
        std::fs::write(&key_file, pem("PUBLIC KEY", &[hex::decode(KEY_INFO).unwrap(), key.public.clone()].concat()))
            .unwrap();
    };
    let text = saved.to_string();
    for (checkpoint, key) in [(&text, &Key::new()), (&text.replace(r#""seq":2"#, r#""seq":1"#), &key)] {
        write(checkpoint, key);
        let said = String::from_utf8(TestApp::command().args(flags).output().unwrap().stderr).unwrap();
        assert!(said.contains("is not signed by"), "{said}");
    }
    write(&text, &key);
    run(&flags).unwrap();
    // As PowerShell's `>` saves it.
    std::fs::write(&file, Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    app.database.execute("DELETE FROM events WHERE seq = 2");
    assert!(run(&flags).unwrap_err().contains("the chain ends at seq 1"));
    assert!(refusal_to_start(folder, &["--signing-key=key.pub"]).contains("key.pub must hold a private P-256 key"));
}
