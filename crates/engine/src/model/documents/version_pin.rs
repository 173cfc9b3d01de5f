//! An instance's `version` and `repository`: what it asks for among a component's versions.

use std::hash::{Hash, Hasher};

use manifestry_value::{Code, Fault, Node, Origin, Text, Version, VersionRange};

use crate::model::Repository;

/// Two are equal if they ask for the same, wherever they are written.
#[derive(Debug, Clone)]
pub struct VersionPin {
    pub text: Text,
    pub repository: Option<Repository>,
    pub origin: Origin,
    /// The parts between `||`, each with the version that it names, if it names just one.
    alternatives: Vec<(VersionRange, Option<Version>)>,
}

impl VersionPin {
    pub(crate) fn read(written: &Node, repository: Option<Repository>) -> Result<Self, String> {
        let text = written.text().unwrap_or_default();
        let whole = VersionRange::parse(text)?;
        let alternatives = match text.contains("||") {
            true => {
                text.split("||").map(|it| Ok((VersionRange::parse(it)?, exact(it)))).collect::<Result<_, String>>()?
            }
            false => vec![(whole, exact(text))],
        };
        Ok(Self { text: text.into(), repository, origin: written.origin.clone(), alternatives })
    }

    /// The version that it names, unless it is a range.
    pub fn exact(&self) -> Option<&Version> {
        if let [(_, only)] = &self.alternatives[..] { only.as_ref() } else { None }
    }

    /// The hazard that other content for its version changes the manifests.
    pub fn republished(&self, component: &str) -> Fault {
        let message = format!(
            "version {} of {component} is pinned here, and gets other content that changes the manifests; give the new \
             content a new version",
            self.text
        );
        Fault::new(Code::Republished, message).at(&self.origin)
    }

    /// A range ignores builds, as Helm's do. A version that is written with a build means that build.
    pub(super) fn allows(&self, version: &Version) -> bool {
        let is_its_build = |named: &Version| ["", version.metadata()].contains(&named.metadata());
        self.alternatives.iter().any(|(range, named)| range.allows(version) && named.as_ref().is_none_or(is_its_build))
    }

    pub(super) fn allows_another_build(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|(range, _)| range.allows(version))
    }
}

/// With fewer than three numbers it is a range: `1.2` is `1.2.x`.
fn exact(text: &str) -> Option<Version> {
    let text = text.trim().trim_start_matches('=').trim_start();
    Version::parse(text).ok().filter(|_| text.split(['-', '+']).next().is_some_and(|it| it.split('.').count() == 3))
}

impl PartialEq for VersionPin {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, &self.repository) == (&other.text, &other.repository)
    }
}

impl Eq for VersionPin {}

impl Hash for VersionPin {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.text, &self.repository).hash(state);
    }
}
