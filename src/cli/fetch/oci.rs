//! Archives from an OCI registry: from a reference and a version to a manifest.

use serde::Deserialize;

use super::client::follow;
use super::digest::{self, Digest};
use super::manifest::MAX_JSON_BYTES;
use super::registry::Registry;
use super::selector::Selector;
use super::{Error, Fetcher, Login, Result, WITH_PRERELEASES};
use manifestry_value::go::image::Image;
use manifestry_value::{Code, Version};

const MAX_TAG_PAGES: usize = 1000;
const MAX_TAGS: usize = 1_000_000;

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
            let manifest = self.pinned_manifest(&registry, pin, &chart)?;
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

    /// The tags that are versions to the letter, as Helm asks: not `1.2`, which moves, nor `v1.2.0`.
    fn versions(&mut self, registry: &Registry<'_>, chart: &str) -> Result<Vec<String>> {
        let (mut versions, mut link) = (Vec::new(), "tags/list".to_owned());
        for _ in 0..MAX_TAG_PAGES {
            let answer = self.ask(registry, &link, "application/json", MAX_JSON_BYTES)?;
            let page: Tags =
                serde_json::from_slice(&answer.body).map_err(|_| format!("{chart} gave no list of tags"))?;
            let tags = page.tags.into_iter().flatten().map(|tag| tag.replace('_', "+"));
            versions.extend(tags.filter(|tag| Version::parse(tag).is_ok_and(|version| version.to_string() == *tag)));
            match answer.header("link").and_then(|link| link.strip_prefix('<')?.split_once('>')) {
                None if versions.is_empty() => {
                    let message =
                        format!("{chart} has no tag like 1.2.0 to choose from; name a tag like v1.2.0 in full");
                    return Err(Error::new(Code::NotFound, message));
                }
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
