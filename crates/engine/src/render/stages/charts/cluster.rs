//! An application's cluster: its release, and for `.Capabilities` what Argo CD would pass for it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::chart::KubeVersion;
use crate::model::Application;
use crate::schema::kubernetes::{Kind, Release};
use manifestry_value::{Code, Fault};

/// It stays the same for good, so that an upgrade changes no render.
const DEFAULT_VERSION: &str = "1.34.0";

/// For each release.
static SERVED: [OnceLock<Vec<String>>; 5] = [const { OnceLock::new() }; 5];

#[derive(Debug, Clone)]
pub struct Cluster {
    pub(crate) version: KubeVersion,
    also_served: Vec<String>,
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
        Some(Self { version: KubeVersion::parse(&whole)?, also_served: Vec::new() })
    }

    /// With the version of `other`.
    pub(crate) fn at(&self, other: &Cluster) -> Self {
        Self { version: other.version.clone(), ..self.clone() }
    }

    /// The nearest that is known, and whether it is that very one.
    pub(crate) fn release(&self) -> (&'static Release, bool) {
        Release::nearest(self.version.major_and_minor())
    }

    /// Besides Helm's own.
    pub(crate) fn api_versions(&self) -> Cow<'static, [String]> {
        let (release, _) = self.release();
        let served = SERVED[(release.minor - Release::all()[0].minor) as usize].get_or_init(|| {
            let names = |kind: &Kind| [kind.api_version.to_owned(), format!("{}/{}", kind.api_version, kind.name)];
            Vec::from_iter(release.kinds().iter().flat_map(names).collect::<BTreeSet<_>>())
        });
        if self.also_served.is_empty() { served[..].into() } else { [&served[..], &self.also_served].concat().into() }
    }
}
