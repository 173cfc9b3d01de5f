//! Archives from an OCI registry: from a version to a tag, to a manifest, to the layer that is the chart.

use serde::Deserialize;

use super::client::follow;
use super::digest::{self, Digest};
use super::registry::Registry;
use super::selector::Selector;
use super::{Error, Fetcher, Login, MAX_ARCHIVE_BYTES, Result, WITH_PRERELEASES};
use manifestry_value::Version;
use manifestry_value::go::image::Image;

const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
const CHART_TYPES: [&str; 2] = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const MAX_JSON_BYTES: u64 = 4 << 20;
const MAX_TAG_PAGES: usize = 1000;
const MAX_TAGS: usize = 1_000_000;

#[derive(Deserialize)]
struct Manifest {
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
    size: u64,
}

#[derive(Deserialize)]
struct Tags {
    tags: Option<Vec<String>>,
}

impl Fetcher {
    /// `reference` is `host/path/name`, perhaps with `:tag`, `@sha256:…` or both.
    pub(super) fn pull(&mut self, reference: &str, version: &str, login: Option<&Login>) -> Result<Vec<u8>> {
        let malformed = || "an oci:// reference is `host/path/name`, perhaps with `:tag` or `@sha256:…`".to_owned();
        let (name, tag, pin) = split(reference).ok_or_else(malformed)?;
        let registry = Registry::new(name, self.settings.plain_http, login).ok_or_else(malformed)?;
        let chart = format!("oci://{name}");
        let version = if version == WITH_PRERELEASES && (tag.is_some() || pin.is_some()) { "" } else { version };
        let tag = tag.map(|tag| tag.replace('_', "+"));
        if tag.as_ref().is_some_and(|tag| !version.is_empty() && *tag != version.replace('_', "+")) {
            return Err(format!("oci://{reference} has another tag than the version {version}").into());
        }
        let version = tag.as_deref().unwrap_or(version);
        if let Some(pin) = pin {
            // As in Helm, the digest needs no tag, but a tag that is there must agree with it.
            let is_named = tag.is_some() || Version::parse(version).is_ok();
            if is_named && let Ok(tagged) = self.tagged_manifest(&registry, version, &chart) {
                digest::check(pin, &tagged, &format!("the manifest of {chart}:{version}"))?;
                self.cache.put(&tagged);
            }
            let manifest = self.cache.clone().get_or(pin, &format!("the manifest of {chart}"), || {
                Ok(self.ask(&registry, &format!("manifests/{pin}"), MANIFEST_TYPE, MAX_JSON_BYTES)?.body)
            })?;
            return self.chart_layer(&registry, &manifest, &chart);
        }
        let by_tag = |fetcher: &mut Self, version: &str| {
            let manifest = fetcher.tagged_manifest(&registry, version, &chart)?;
            fetcher.chart_layer(&registry, &manifest, &chart)
        };
        match Selector::parse(version) {
            Ok(selector) if selector.exact().is_some() => {
                self.remembering(&chart, &selector, |fetcher| by_tag(fetcher, version))
            }
            // To Helm `1.2` is a tag here, though a range in an index.
            _ if tag.is_some() || Version::parse(version).is_ok() => by_tag(self, version),
            selector => {
                let (selector, versions) = (selector?, self.versions(&registry, &chart)?);
                let versions = Vec::from_iter(versions.iter().map(String::as_str));
                by_tag(self, versions[selector.choose(&versions, &chart)?])
            }
        }
    }

    /// A tag cannot hold a `+`, so Helm writes `_` for it.
    fn tagged_manifest(&mut self, registry: &Registry<'_>, version: &str, chart: &str) -> Result<Vec<u8>> {
        let link = format!("manifests/{}", version.replace('+', "_"));
        let answer = self.ask(registry, &link, MANIFEST_TYPE, MAX_JSON_BYTES)?;
        if let Some(digest) = answer.header("docker-content-digest").and_then(digest::parse) {
            digest::check(digest, &answer.body, &format!("the manifest of {chart}:{version}"))?;
        }
        Ok(answer.body)
    }

    fn chart_layer(&mut self, registry: &Registry<'_>, manifest: &[u8], chart: &str) -> Result<Vec<u8>> {
        let layers = serde_json::from_slice(manifest).map_or(Vec::new(), |manifest: Manifest| manifest.layers);
        let layer = layers.iter().find(|layer| CHART_TYPES.contains(&layer.media_type.as_str()));
        let layer =
            layer.ok_or_else(|| format!("{chart} is not a Helm chart: its manifest has no layer that holds one"))?;
        let digest =
            digest::parse(&layer.digest).ok_or_else(|| format!("the archive of {chart} has no SHA-256 digest"))?;
        if layer.size > MAX_ARCHIVE_BYTES {
            return Err(Error::too_large(&format!("the archive of {chart}"), MAX_ARCHIVE_BYTES));
        }
        self.cache.clone().get_or(digest, &format!("the archive of {chart}"), || {
            Ok(self.ask(registry, &format!("blobs/{digest}"), "*/*", layer.size)?.body)
        })
    }

    /// Its tags, but for those such as `1.2` that move from one version to the next.
    fn versions(&mut self, registry: &Registry<'_>, chart: &str) -> Result<Vec<String>> {
        let (mut versions, mut link) = (Vec::new(), "tags/list".to_owned());
        for _ in 0..MAX_TAG_PAGES {
            let answer = self.ask(registry, &link, "application/json", MAX_JSON_BYTES)?;
            let page: Tags =
                serde_json::from_slice(&answer.body).map_err(|_| format!("{chart} gave no list of tags"))?;
            let tags = page.tags.into_iter().flatten().map(|tag| tag.replace('_', "+"));
            versions.extend(tags.filter(|tag| Selector::parse(tag).is_ok_and(|it| it.exact() == Some(tag))));
            match answer.header("link").and_then(|link| link.strip_prefix('<')?.split_once('>')) {
                None => return Ok(versions),
                Some(_) if versions.len() > MAX_TAGS => break,
                Some((next, _)) => link = follow(&answer.url, next)?.into(),
            }
        }
        Err(format!("{chart} has too many tags to list; name one version").into())
    }
}

/// The name, the tag and the digest.
fn split(reference: &str) -> Option<(&str, Option<&str>, Option<Digest>)> {
    let Image { name, tag, digest } = Image::parse(reference);
    let is_tag = |tag: &str| {
        tag.starts_with(char::is_alphanumeric) && tag.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-+".contains(&b))
    };
    tag.is_none_or(is_tag).then_some((name, tag, digest.map(str::parse).transpose().ok()?))
}
