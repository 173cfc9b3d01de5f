//! From an OCI manifest to the layer that is the chart. An image index lists other manifests, of which one has it.

use serde::Deserialize;

use super::digest::{self, Digest};
use super::registry::Registry;
use super::{Error, Fetcher, MAX_ARCHIVE_BYTES, Result};

const MANIFEST_TYPES: [&str; 2] =
    ["application/vnd.oci.image.manifest.v1+json", "application/vnd.oci.image.index.v1+json"];
const CHART_TYPES: [&str; 2] = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
pub(super) const MAX_JSON_BYTES: u64 = 4 << 20;
/// Of those that an index lists, at any depth.
const MAX_MANIFESTS: usize = 100;

#[derive(Default, Deserialize)]
struct Manifest {
    layers: Option<Vec<Descriptor>>,
    manifests: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    media_type: String,
    digest: String,
    size: u64,
}

impl Fetcher {
    /// A tag cannot hold a `+`, so Helm writes `_` for it.
    pub(super) fn tagged_manifest(&mut self, registry: &Registry<'_>, version: &str, chart: &str) -> Result<Vec<u8>> {
        let link = format!("manifests/{}", version.replace('+', "_"));
        let answer = self.ask(registry, &link, &MANIFEST_TYPES.join(", "), MAX_JSON_BYTES)?;
        if let Some(digest) = answer.header("docker-content-digest").and_then(digest::parse) {
            digest::check(digest, &answer.body, &format!("the manifest of {chart}:{version}"))?;
        }
        Ok(answer.body)
    }

    pub(super) fn pinned_manifest(&mut self, registry: &Registry<'_>, pin: Digest, chart: &str) -> Result<Vec<u8>> {
        self.cache.clone().get_or(pin, &format!("the manifest of {chart}"), || {
            Ok(self.ask(registry, &format!("manifests/{pin}"), &MANIFEST_TYPES.join(", "), MAX_JSON_BYTES)?.body)
        })
    }

    pub(super) fn chart_layer(&mut self, registry: &Registry<'_>, manifest: &[u8], chart: &str) -> Result<Vec<u8>> {
        let layer = self.find_layer(registry, manifest, chart)?;
        let digest =
            digest::parse(&layer.digest).ok_or_else(|| format!("the archive of {chart} has no SHA-256 digest"))?;
        if layer.size > MAX_ARCHIVE_BYTES {
            return Err(Error::too_large(&format!("the archive of {chart}"), MAX_ARCHIVE_BYTES));
        }
        self.cache.clone().get_or(digest, &format!("the archive of {chart}"), || {
            Ok(self.ask(registry, &format!("blobs/{digest}"), "*/*", layer.size)?.body)
        })
    }

    fn find_layer(&mut self, registry: &Registry<'_>, root: &[u8], chart: &str) -> Result<Descriptor> {
        let read = |bytes: &[u8]| serde_json::from_slice::<Manifest>(bytes).unwrap_or_default();
        let (mut waiting, mut listed, mut found) = (vec![read(root)], 0, None::<Descriptor>);
        while let Some(Manifest { layers, manifests }) = waiting.pop() {
            if let Some(layer) = layers.into_iter().flatten().find(|it| CHART_TYPES.contains(&it.media_type.as_str())) {
                if found.is_some_and(|other| other.digest != layer.digest) {
                    return Err(format!("{chart} is an index of several charts; name one with `@sha256:…`").into());
                }
                found = Some(layer);
            }
            let children = manifests.into_iter().flatten().filter(|it| MANIFEST_TYPES.contains(&&*it.media_type));
            for pin in children.filter_map(|child| digest::parse(&child.digest)) {
                listed += 1;
                if listed > MAX_MANIFESTS {
                    return Err(format!("{chart} is an index of more than {MAX_MANIFESTS} manifests").into());
                }
                waiting.push(read(&self.pinned_manifest(registry, pin, chart)?));
            }
        }
        Ok(found.ok_or_else(|| format!("{chart} is not a Helm chart: its manifest has no layer that holds one"))?)
    }
}
