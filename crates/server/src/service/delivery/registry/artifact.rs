//! A record as an OCI artifact. It is built once and then kept, so a change here alters only records not yet pulled.

use std::io;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use super::tag;
use crate::store::artifacts::{Artifact, Part};
use manifestry_engine::model::{Digest, Name, Record};

pub const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
pub(super) const CONFIG_TYPE: &str = "application/vnd.oci.empty.v1+json";
pub(super) const CONFIG: &[u8] = b"{}";

pub fn build(record: &Record, yaml: &[u8]) -> io::Result<Artifact> {
    let layer = Part::new(archive(yaml)?);
    let (namespace, name) = (record.key.namespace.as_ref().map_or("", Name::as_str), &record.key.name);
    let own_url = format!("/v1/namespaces/{namespace}/applications/{name}/renders/{}", record.number);
    let source = record.attribution.claims.source.as_ref().filter(|source| !source.is_empty());
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": MANIFEST_TYPE,
        "artifactType": "application/vnd.manifestry.manifests.v1",
        "config": {"mediaType": CONFIG_TYPE, "digest": Digest::of(CONFIG), "size": CONFIG.len()},
        "layers": [{
            "mediaType": "application/vnd.oci.image.layer.v1.tar+gzip",
            "digest": layer.digest(),
            "size": layer.size(),
            // With these `oras pull` unpacks the layer; without a title it would pass over it.
            "annotations": {"org.opencontainers.image.title": ".", "io.deis.oras.content.unpack": "true"},
        }],
        "annotations": {
            "org.opencontainers.image.created": record.created_at,
            "org.opencontainers.image.source": source.unwrap_or(&own_url),
            "org.opencontainers.image.revision": format!("{}@{}", tag(record.number), record.digest),
        },
    });
    Ok(Artifact { manifest: Part::new(manifest.to_string().into()), layer })
}

/// With no time or owner, so that the same manifests make the same layer.
fn archive(yaml: &[u8]) -> io::Result<Vec<u8>> {
    let mut header = tar::Header::new_ustar();
    header.set_entry_type(tar::EntryType::Regular);
    header.set_size(yaml.len() as u64);
    header.set_mode(0o644);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(0);
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    archive.append_data(&mut header, "manifests.yaml", yaml)?;
    archive.into_inner()?.finish()
}
