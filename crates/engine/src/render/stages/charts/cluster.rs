//! An application's cluster: its release, and for `.Capabilities` what Argo CD would pass for it.

use std::borrow::Cow;

use crate::chart::KubeVersion;
use crate::model::Application;
use crate::schema::kubernetes::Release;
use manifestry_value::{Code, Fault};

/// It stays the same for good, so that an upgrade changes no render.
const DEFAULT_VERSION: &str = "1.34.0";

#[derive(Debug, Clone)]
pub struct Cluster {
    pub(crate) version: KubeVersion,
    also_served: Vec<String>,
    /// Later releases count as unknown.
    known_up_to: Option<(u32, u32)>,
}

impl Cluster {
    pub(crate) fn of(application: &Application) -> Result<Self, Fault> {
        let text = application.kubernetes.as_ref().and_then(|written| written.text()).unwrap_or(DEFAULT_VERSION);
        let cluster = Self::parse(text).ok_or_else(|| {
            let fault = Fault::new(Code::InvalidDocument, "`kubernetes` is a version, such as 1.34 or 1.34.2");
            Fault {
                origin: application.kubernetes.as_ref().map(|it| it.origin.clone()),
                ..fault.path("spec.kubernetes")
            }
        })?;
        Ok(Self { also_served: application.api_versions.clone(), ..cluster })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let whole = if text.matches('.').count() == 1 { format!("{text}.0") } else { text.to_owned() };
        Some(Self { version: KubeVersion::parse(&whole)?, also_served: Vec::new(), known_up_to: None })
    }

    /// With the version of `other`.
    pub fn at(&self, other: &Cluster) -> Self {
        Self { version: other.version.clone(), ..self.clone() }
    }

    /// As it looked to `engine`, whose name ends with the newest release that it knew.
    pub(crate) fn as_known_to(&self, engine: &str) -> Self {
        let newest = engine.rsplit(' ').next().and_then(KubeVersion::parse);
        Self { known_up_to: newest.map(|version| version.major_and_minor()), ..self.clone() }
    }

    /// The nearest that is known, and whether it is that very one.
    pub(crate) fn release(&self) -> (&'static Release, bool) {
        let version = self.version.major_and_minor();
        let (release, is_exact) = Release::nearest(self.known_up_to.map_or(version, |newest| version.min(newest)));
        (release, is_exact && (1, release.minor) == version)
    }

    /// Besides Helm's own.
    pub(crate) fn api_versions(&self) -> Cow<'static, [String]> {
        let served = self.release().0.api_versions();
        if self.also_served.is_empty() { served.into() } else { [served, &self.also_served].concat().into() }
    }
}
