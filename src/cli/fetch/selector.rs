//! Which of a chart's versions is meant.

use super::{Error, Result};
use manifestry_value::{Code, Version, VersionRange};

pub(super) struct Selector {
    text: String,
    range: VersionRange,
}

impl Selector {
    /// Nothing means any release.
    pub fn parse(text: &str) -> Result<Selector> {
        let text = Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or("*");
        Ok(Selector { text: text.into(), range: VersionRange::parse(text)? })
    }

    /// If it names one version, with all three numbers.
    pub fn exact(&self) -> Option<&str> {
        let numbers = self.text.split(['-', '+']).next()?;
        (Version::parse(&self.text).is_ok() && numbers.split('.').count() == 3).then_some(&self.text)
    }

    /// The place of the version that is spelled the same, else of the highest in the range. Of equals, the build
    /// that is asked for, else the first.
    pub fn choose(&self, versions: &[&str], chart: &str) -> Result<usize> {
        let parsed =
            || versions.iter().enumerate().rev().filter_map(|(at, text)| Some((at, Version::parse(text).ok()?)));
        let allowed = parsed().filter(|(_, version)| self.range.allows(version));
        let build = self.text.rsplit_once('+').map(|(_, build)| build);
        let best = allowed.max_by_key(|(_, it)| (it.original() == self.text, it.clone(), Some(it.metadata()) == build));
        best.map(|(at, _)| at).ok_or_else(|| {
            let hint = match parsed().map(|(_, version)| version).max() {
                Some(newest) if self.text == "*" => format!("; --devel allows its prerelease {}", newest.original()),
                Some(newest) => format!("; its newest is {}", newest.original()),
                None => String::new(),
            };
            Error::new(Code::NotFound, format!("{chart} has no version that matches {:?}{hint}", self.text))
        })
    }
}
