//! The two blobs of a record.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::store::blobs::Blob;
use crate::store::{Error, Result};
use manifestry_engine::model::{Details, Digest, GeneratedField, Record, Report, Superseded};
use manifestry_engine::render::{Manifests, Previous};
use manifestry_value::Node;

#[derive(Clone)]
pub struct Content {
    pub manifests: Blob,
    pub details: Blob,
}

#[derive(Serialize, Deserialize)]
pub struct StoredDetails {
    #[serde(flatten)]
    pub details: Details,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub generated: Vec<GeneratedField>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub superseded: Vec<Superseded>,
    /// Which scalars of the manifests are secret, which their text alone does not say.
    pub(super) secrets: Vec<u32>,
    /// How many secret paths its inputs had when it was rendered.
    #[serde(default, rename = "secretPaths", skip_serializing_if = "is_zero")]
    pub secret_paths: usize,
    /// Of the text that they were read from.
    #[serde(skip)]
    pub size: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl StoredDetails {
    pub(super) fn pack(&self) -> Blob {
        Blob::pack(&serde_json::to_vec(self).expect("details have only string keys"))
    }

    pub fn unpack(blob: &Blob) -> Result<StoredDetails> {
        let text = blob.unpack()?;
        let stored = serde_json::from_slice(&text)
            .map_err(|_| Error::Corrupt(format!("{} is not a record's details", blob.digest)))?;
        Ok(StoredDetails { size: text.len(), ..stored })
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }
}

/// Every write asks this of every record before, and few have any, so it reads nothing else.
pub(super) fn superseded_in(details: &Blob) -> Vec<Superseded> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Only {
        superseded: Vec<Superseded>,
    }
    details.unpack().ok().and_then(|text| serde_json::from_slice::<Only>(&text).ok()).unwrap_or_default().superseded
}

impl Content {
    pub(super) fn pack(
        manifests: &Manifests,
        report: &Report,
        generated: Vec<GeneratedField>,
        superseded: &[Superseded],
        secret_paths: usize,
    ) -> Content {
        let Report { errors: faults, warnings, conversions, .. } = report.clone().in_revisions();
        let details = Details { objects: manifests.object_ids(), conversions, warnings, accepted: Vec::new(), faults };
        let (superseded, secrets) = (superseded.to_vec(), manifests.secret_marks());
        let details = StoredDetails { details, generated, superseded, secrets, secret_paths, size: 0 }.pack();
        Content { manifests: Blob::pack(manifests.yaml().as_bytes()), details }
    }

    /// With more details than its render could know.
    pub fn amended(&self, amend: impl FnOnce(&mut StoredDetails)) -> Result<Content> {
        let mut stored = StoredDetails::unpack(&self.details)?;
        amend(&mut stored);
        Ok(Content { manifests: self.manifests.clone(), details: stored.pack() })
    }

    /// Of no objects at all.
    pub fn empty() -> Content {
        Content::pack(&Manifests::default(), &Report::default(), Vec::new(), &[], 0)
    }

    /// `None` if the record has been erased.
    pub fn of(record: &Record, blobs: &HashMap<Digest, Blob>) -> Option<Content> {
        let blob = |digest| blobs.get(digest).filter(|_| !record.erased).cloned();
        Some(Content { manifests: blob(&record.digest)?, details: blob(&record.details)? })
    }

    /// The manifests, with their secrets marked again.
    pub fn tree(&self) -> Result<Manifests> {
        let secrets = StoredDetails::unpack(&self.details)?.secrets;
        Manifests::from_record(&self.manifests.unpack_text()?, &secrets)
            .map_err(|_| Error::Corrupt(format!("{} is not YAML", self.manifests.digest)))
    }

    /// A damaged record counts as empty, since it must not keep a sound one from taking its place.
    pub(super) fn as_previous(&self, is_live: bool) -> impl Previous {
        Earlier {
            content: self,
            is_live,
            yaml: self.manifests.unpack_text().unwrap_or_default(),
            tree: OnceCell::new(),
        }
    }
}

struct Earlier<'a> {
    content: &'a Content,
    is_live: bool,
    yaml: String,
    tree: OnceCell<Manifests>,
}

impl Previous for Earlier<'_> {
    fn yaml(&self) -> &str {
        &self.yaml
    }

    fn is_live(&self) -> bool {
        self.is_live
    }

    fn superseded(&self) -> Vec<Superseded> {
        superseded_in(&self.content.details)
    }

    fn objects(&self) -> &[Node] {
        self.tree.get_or_init(|| self.content.tree().unwrap_or_default()).objects()
    }
}
