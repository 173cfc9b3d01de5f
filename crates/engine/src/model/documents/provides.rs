//! What a revision can be asked for by, besides its name: a CRD by its kind, and a component by its version.
//!
//! Both are in the one column `defines`, which the chain has always covered. A version is written `@1.2.3`, or
//! `chart@1.2.3` for a chart, with a space and its repository if it was fetched. A kustomization has no version,
//! and is written `kustomization@`. No kind holds an `@`. JSON has a field for each.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use manifestry_value::Version;

const KUSTOMIZATION: &str = "kustomization@";

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Provides<T> {
    /// `Kind.group`, for a CustomResourceDefinition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defines: Option<T>,
    /// A component's version, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<T>,
    /// Whether the component is a Helm chart.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub chart: bool,
    /// Whether the component is a kustomization.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub kustomization: bool,
    /// The repository that a client fetched the chart from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<T>,
}

impl<'a> Provides<&'a str> {
    pub fn of(column: &'a Option<String>) -> Self {
        match column.as_deref().and_then(|text| text.split_once('@')) {
            Some((form @ ("" | "chart"), rest)) => {
                let (version, repository) = rest.split_once(' ').map_or((rest, None), |(it, from)| (it, Some(from)));
                Self { version: Some(version), chart: form == "chart", repository, ..Self::default() }
            }
            _ if column.as_deref() == Some(KUSTOMIZATION) => Self { kustomization: true, ..Self::default() },
            _ => Self { defines: column.as_deref(), ..Self::default() },
        }
    }

    /// Whether the revision's text is a [`FileList`](crate::model::FileList).
    pub fn has_files(&self) -> bool {
        self.chart || self.kustomization
    }

    /// What tells a component's versions apart. Of the revisions that share it, the newest replaces the others.
    pub fn version_id(&self) -> (Option<&'a str>, Option<&'a str>) {
        (self.version, self.repository)
    }

    pub fn parsed_version(&self) -> Option<Version> {
        Version::parse(self.version?).ok()
    }
}

impl Provides<String> {
    pub fn into_column(self) -> Option<String> {
        if self.kustomization {
            return Some(KUSTOMIZATION.into());
        }
        let form = if self.chart { "chart" } else { "" };
        let from = self.repository.map(|it| format!(" {it}")).unwrap_or_default();
        self.version.map(|version| format!("{form}@{version}{from}")).or(self.defines)
    }
}

pub(crate) fn serialize<S: Serializer>(column: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    Provides::of(column).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Provides::deserialize(deserializer).map(Provides::into_column)
}
