//! The two places in which cosign and Flux look for signatures.
//!
//! cosign 2 reads the tags `sha256-HEX.sig` and `sha256-HEX.att`. cosign 3 first asks for the artifact's referrers, and
//! expects Sigstore bundles there, of which one holds the provenance and one an empty statement as the signature.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::provenance;
use crate::service::SigningKey;
use crate::service::delivery::registry::RegistryContent;
use crate::service::delivery::registry::artifact::{CONFIG, CONFIG_TYPE, MANIFEST_TYPE};
use manifestry_engine::model::Digest;

const STATEMENT_TYPE: &str = "application/vnd.in-toto+json";
const BUNDLE_TYPE: &str = "application/vnd.dev.sigstore.bundle.v0.3+json";
const SIGNATURE_PREDICATE: &str = "https://sigstore.dev/cosign/sign/v1";
const SIGNATURE_ANNOTATION: &str = "dev.cosignproject.cosign/signature";

pub(super) struct Artifact {
    pub name: String,
    pub digest: Digest,
    pub size: usize,
}

/// All that the registry serves about one artifact.
#[derive(Default)]
pub(super) struct Signed {
    /// By the tag's suffix.
    pub tags: Vec<(&'static str, RegistryContent)>,
    pub referrers: Vec<Value>,
    pub manifests: Vec<RegistryContent>,
    pub blobs: Vec<RegistryContent>,
}

pub(super) fn sign(artifact: &Artifact, predicate: Value, keys: &[SigningKey]) -> Signed {
    let claim = content(&json!({
        "critical": {
            "identity": {"docker-reference": artifact.name},
            "image": {"docker-manifest-digest": artifact.digest},
            "type": "cosign container image signature",
        },
        "optional": null,
    }));
    let signature = statement(artifact, SIGNATURE_PREDICATE, json!({}));
    let provenance = statement(artifact, provenance::TYPE, predicate);

    let (mut signed, mut signatures, mut attestations) = (Signed::default(), Vec::new(), Vec::new());
    for key in keys {
        let mut layer = signed.layer("application/vnd.dev.cosign.simplesigning.v1+json", claim.clone());
        layer["annotations"] = json!({SIGNATURE_ANNOTATION: key.sign(&claim.bytes)});
        signatures.push(layer);

        let attestation = envelope(&provenance, key);
        let mut layer = signed.layer("application/vnd.dsse.envelope.v1+json", content(&attestation));
        layer["annotations"] = json!({SIGNATURE_ANNOTATION: "", "predicateType": provenance::TYPE});
        attestations.push(layer);

        signed.add_bundle(artifact, SIGNATURE_PREDICATE, envelope(&signature, key), key);
        signed.add_bundle(artifact, provenance::TYPE, attestation, key);
    }
    for (suffix, layers) in [("sig", signatures), ("att", attestations)] {
        let manifest = content(&manifest("application/vnd.oci.image.config.v1+json", layers));
        signed.manifests.push(manifest.clone());
        signed.tags.push((suffix, manifest));
    }
    signed
}

impl Signed {
    /// The descriptor holds the bytes too, which spares cosign and Flux a request.
    fn layer(&mut self, media_type: &str, blob: RegistryContent) -> Value {
        let mut described = descriptor(media_type, blob.digest, blob.bytes.len());
        described["data"] = BASE64_STANDARD.encode(&blob.bytes).into();
        self.blobs.push(blob);
        described
    }

    fn add_bundle(&mut self, artifact: &Artifact, predicate_type: &str, envelope: Value, key: &SigningKey) {
        let hint = BASE64_STANDARD.encode(hex::decode(key.id.hex()).unwrap_or_default());
        let material = json!({"publicKey": {"hint": hint}});
        let bundle = json!({"mediaType": BUNDLE_TYPE, "verificationMaterial": material, "dsseEnvelope": envelope});
        let annotations = json!({"dev.sigstore.bundle.content": "dsse-envelope", "dev.sigstore.bundle.predicateType": predicate_type});

        let mut manifest = manifest(CONFIG_TYPE, vec![self.layer(BUNDLE_TYPE, content(&bundle))]);
        manifest["artifactType"] = BUNDLE_TYPE.into();
        manifest["subject"] = descriptor(MANIFEST_TYPE, artifact.digest, artifact.size);
        manifest["annotations"] = annotations.clone();
        let manifest = content(&manifest);

        let mut referrer = descriptor(MANIFEST_TYPE, manifest.digest, manifest.bytes.len());
        referrer["artifactType"] = BUNDLE_TYPE.into();
        referrer["annotations"] = annotations;
        self.referrers.push(referrer);
        self.manifests.push(manifest);
    }
}

fn statement(artifact: &Artifact, predicate_type: &str, predicate: Value) -> String {
    let subject = json!([{"name": artifact.name, "digest": {"sha256": artifact.digest.hex()}}]);
    let kind = "https://in-toto.io/Statement/v1";
    json!({"_type": kind, "subject": subject, "predicateType": predicate_type, "predicate": predicate}).to_string()
}

/// DSSE signs the payload together with its type.
fn envelope(statement: &str, key: &SigningKey) -> Value {
    let message = format!("DSSEv1 {} {STATEMENT_TYPE} {} {statement}", STATEMENT_TYPE.len(), statement.len());
    let signatures = json!([{"sig": key.sign(message.as_bytes())}]);
    json!({"payloadType": STATEMENT_TYPE, "payload": BASE64_STANDARD.encode(statement), "signatures": signatures})
}

fn manifest(config_type: &str, layers: Vec<Value>) -> Value {
    let config = descriptor(config_type, Digest::of(CONFIG), CONFIG.len());
    json!({"schemaVersion": 2, "mediaType": MANIFEST_TYPE, "config": config, "layers": layers})
}

fn descriptor(media_type: &str, digest: Digest, size: usize) -> Value {
    json!({"mediaType": media_type, "digest": digest, "size": size})
}

fn content(value: &Value) -> RegistryContent {
    let text = value.to_string();
    RegistryContent { digest: Digest::of(&text), bytes: text.into() }
}
