//! The text of a chart's or kustomization's revision: its files' names and digests. The files are stored by those, each once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::Digest;

/// Stored digests cover this form, so it can never change.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FileList {
    pub files: BTreeMap<String, Digest>,
    /// For a kustomization, the folder to build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The symbolic links that its build follows, each with the path that it leads to.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub links: BTreeMap<String, String>,
    /// Whether none of its files holds a secret. Only a build can tell, and a list of revisions should need none.
    #[serde(default, rename = "open", skip_serializing_if = "std::ops::Not::not")]
    pub has_no_secret: bool,
}

impl FileList {
    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("its keys are strings") + "\n"
    }

    /// Whether some reader may not see all of its files.
    pub fn may_hold_secret(&self) -> bool {
        match self.entry {
            Some(_) => !self.has_no_secret,
            None => !self.files.keys().all(|path| Self::is_open(path)),
        }
    }

    /// Whether any reader may see a chart's file at `path`. Those are the files that describe a chart or a subchart. Any
    /// other may be a stray that holds secrets.
    pub fn is_open(path: &str) -> bool {
        let mut own = path;
        while let Some((subchart, rest)) = own.strip_prefix("charts/").and_then(|rest| rest.split_once('/'))
            && !subchart.starts_with(['_', '.'])
        {
            own = rest;
        }
        let lower = own.to_ascii_lowercase();
        let (stem, extension) = lower.split_once('.').unwrap_or((&lower, "txt"));
        matches!(own, "Chart.yaml" | "values.yaml" | "values.schema.json")
            || ["templates/", "crds/"].iter().any(|folder| own.starts_with(folder))
            || matches!(stem, "readme" | "license" | "licence") && matches!(extension, "md" | "txt" | "rst" | "adoc")
    }

    /// Whether it is closed, and none of those that Helm itself puts there.
    pub fn may_be_stray(path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        !Self::is_open(path)
            && !matches!(name, ".helmignore" | "Chart.lock" | "requirements.yaml" | "requirements.lock")
    }

    pub fn parse(text: &[u8]) -> Option<Self> {
        serde_json::from_slice(text).ok()
    }
}
