//! Semantic versions and ranges as Helm reads them, which is not as Cargo does: `v1.2` is a version, and a bare
//! `1.2.3` in a range means that version alone. Both are scanned by hand, since a chart compares versions hundreds
//! of times in a process that is over before a regular expression would have paid for itself.

mod range;

use std::cmp::Ordering;
use std::fmt;

use crate::Text;

pub use range::VersionRange;

const MAX_LENGTH: usize = 256;

/// Compares by precedence, so two versions that differ only in build metadata or spelling are equal.
#[derive(Clone, Debug)]
pub struct Version {
    numbers: [u64; 3],
    prerelease: Text,
    metadata: Text,
    original: Text,
}

impl Version {
    /// Allows a leading `v`, leading zeros, and a missing minor or patch number.
    pub fn parse(text: &str) -> Result<Version, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!("a version has at most {MAX_LENGTH} bytes"));
        }
        Parts::of(text)
            .and_then(|parts| parts.version(3, text))
            .map_err(|reason| format!("{text:?} is not a semantic version: {reason}"))
    }

    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    pub fn minor(&self) -> u64 {
        self.numbers[1]
    }

    pub fn patch(&self) -> u64 {
        self.numbers[2]
    }

    /// What follows the `-`; empty for a release.
    pub fn prerelease(&self) -> &str {
        &self.prerelease
    }

    /// What follows the `+`.
    pub fn metadata(&self) -> &str {
        &self.metadata
    }

    /// As it was written.
    pub fn original(&self) -> &str {
        &self.original
    }
}

/// The pieces of `v1.2.3-rc.1+build`, with the numbers still text, since in a range they may be wildcards.
struct Parts<'a> {
    numbers: &'a str,
    prerelease: &'a str,
    metadata: &'a str,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Result<Self, &'static str> {
        let (rest, metadata) = split_labels(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (numbers, prerelease) = split_labels(rest, '-')?;
        if prerelease.split('.').any(|label| label.len() > 1 && label.starts_with('0') && is_number(label)) {
            return Err("a number in its prerelease starts with 0");
        }
        if numbers.split('.').count() > 3 {
            return Err("it has more than three numbers");
        }
        Ok(Parts { numbers, prerelease, metadata })
    }

    /// Reads the first `count` numbers, and takes the others as 0.
    fn version(&self, count: usize, original: &str) -> Result<Version, &'static str> {
        let mut numbers = [0; 3];
        for (number, text) in numbers.iter_mut().zip(self.numbers.split('.').take(count)) {
            if !is_number(text) {
                return Err("it must begin with numbers, as 1.2.3 does");
            }
            *number = text.parse().map_err(|_| "a number is too large")?;
        }
        let (prerelease, metadata) = (self.prerelease.into(), self.metadata.into());
        Ok(Version { numbers, prerelease, metadata, original: original.into() })
    }
}

/// Cuts off the dotted labels that follow `mark`.
fn split_labels(text: &str, mark: char) -> Result<(&str, &str), &'static str> {
    let Some((head, labels)) = text.split_once(mark) else { return Ok((text, "")) };
    let is_label = |label: &str| !label.is_empty() && label.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
    match labels.split('.').all(is_label) {
        true => Ok((head, labels)),
        false => Err("after - or + come labels of letters, digits and hyphens, with dots between them"),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

/// In the order of precedence: any number comes before any word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Label<'a> {
    Number(u64),
    Word(&'a str),
}

fn labels(prerelease: &str) -> impl Iterator<Item = Label<'_>> {
    prerelease.split('.').map(|label| label.parse().map_or(Label::Word(label), Label::Number))
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let release = |version: &Self| (version.numbers, version.prerelease.is_empty());
        release(self).cmp(&release(other)).then_with(|| labels(&self.prerelease).cmp(labels(&other.prerelease)))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

/// Always three numbers, and no `v`.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major(), self.minor(), self.patch())?;
        [('-', self.prerelease()), ('+', self.metadata())]
            .into_iter()
            .filter(|(_, labels)| !labels.is_empty())
            .try_for_each(|(mark, labels)| write!(f, "{mark}{labels}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_spellings_are_completed() {
        for (text, full) in [("v1", "1.0.0"), ("01.2-a-b.0+007.x", "1.2.0-a-b.0+007.x"), ("1.2.3+a-b", "1.2.3+a-b")] {
            let version = Version::parse(text).unwrap();
            assert_eq!((version.to_string().as_str(), version.original()), (full, text));
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "V1", " 1", "1.", "1.2.3.4", "1.x", "1-", "1-01", "1-a..b", "1+a+b", "18446744073709551616"] {
            assert!(Version::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn prereleases_come_before_their_release() {
        let rising = ["1-2", "1-10", "1--1", "1-a", "1-a.9", "1-a.10", "1-a.b", "1-b", "1", "1.0.1-0", "1.2", "1.10"];
        assert!(rising.map(|text| Version::parse(text).unwrap()).is_sorted_by(|low, high| low < high));
        assert_eq!(Version::parse("v1+a"), Version::parse("1.0.0+b"));
    }
}
