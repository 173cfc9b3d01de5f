//! What a revision can be asked for by, besides its name: a CRD by its kind, and a component by its version.
//!
//! Both are in the one column `defines`, which the chain has always covered. A version is written `@1.2.3`, or
//! `chart@1.2.3` for a chart; no kind holds an `@`. JSON has a field for each.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use manifestry_value::Version;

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
}

impl<'a> Provides<&'a str> {
    pub fn of(column: &'a Option<String>) -> Self {
        match column.as_deref().and_then(|text| text.split_once('@')) {
            Some((form @ ("" | "chart"), version)) => {
                Self { defines: None, version: Some(version), chart: form == "chart" }
            }
            _ => Self { defines: column.as_deref(), version: None, chart: false },
        }
    }

    pub fn parsed_version(&self) -> Option<Version> {
        Version::parse(self.version?).ok()
    }
}

impl Provides<String> {
    pub fn into_column(self) -> Option<String> {
        let form = if self.chart { "chart" } else { "" };
        self.version.map(|version| format!("{form}@{version}")).or(self.defines)
    }
}

pub(crate) fn serialize<S: Serializer>(column: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    Provides::of(column).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Provides::deserialize(deserializer).map(Provides::into_column)
}
