//! An instance's `version`, and which of a component's versions it means.

use manifestry_value::{Code, Fault, Node, Origin, Text, Version, VersionRange};

use crate::model::DocumentKey;

#[derive(Debug, Clone)]
pub struct VersionPin {
    pub text: Text,
    range: VersionRange,
    pub origin: Origin,
}

impl VersionPin {
    pub(crate) fn read(written: &Node) -> Result<Self, String> {
        let text = written.text().unwrap_or_default();
        Ok(Self { range: VersionRange::parse(text)?, text: text.into(), origin: written.origin.clone() })
    }

    /// The highest that fits. Of those that rank alike, one with the very build that is asked for, or else the last.
    pub fn choose<T>(&self, candidates: impl IntoIterator<Item = (Version, T)>) -> Option<T> {
        let build = self.text.rsplit_once('+').map_or("", |(_, build)| build);
        let fitting = candidates.into_iter().filter(|(version, _)| self.range.allows(version));
        fitting.max_by_key(|(version, _)| (version.clone(), version.metadata() == build)).map(|(_, chosen)| chosen)
    }

    /// Whether it is one version, and no range.
    pub fn is_exact(&self) -> bool {
        let text = self.text.trim().trim_start_matches('=').trim_start();
        // `1.2` is a version too, but as a pin it means `1.2.x`.
        Version::parse(text).is_ok() && text.split(['-', '+']).next().is_some_and(|it| it.matches('.').count() == 2)
    }

    pub fn not_found(&self, component: &DocumentKey, mut present: Vec<Version>) -> Fault {
        const LISTED: usize = 20;
        present.sort_by(|one, other| other.cmp(one));
        let names = Vec::from_iter(present.iter().take(LISTED).map(Version::to_string)).join(", ");
        let others = match present.len() {
            0 => "there is no version of it".to_owned(),
            1..=LISTED => format!("it has {names}"),
            _ => format!("its highest are {names}"),
        };
        Fault::new(Code::NotFound, format!("no version of {component} fits `{}`; {others}", self.text)).at(&self.origin)
    }
}
