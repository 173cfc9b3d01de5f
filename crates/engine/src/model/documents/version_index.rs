//! A component's versions, sorted once, so that any number of pins can choose among them.
//!
//! A chart that a client fetched is noted with its repository. The others are the component's own: those that were
//! uploaded, and those that were fetched before repositories were noted.
//!
//! A pin that chose a version among all chooses it again among fewer. That is how a record replays from its inputs.

use std::collections::BTreeMap;

use manifestry_value::{Text, Version};

use crate::model::{DocumentKey, Provides, VersionPin};

/// How many versions or repositories a message names.
const LISTED: usize = 20;

/// Each list is lowest first, and of versions that rank alike, in the order in which they were given.
#[derive(Debug)]
pub struct VersionIndex<T> {
    own: Vec<(Version, T)>,
    fetched: BTreeMap<Text, Vec<(Version, T)>>,
}

impl<T> VersionIndex<T> {
    /// Each with its repository, and the oldest first.
    pub fn new<R: AsRef<str>>(versions: impl IntoIterator<Item = (Version, Option<R>, T)>) -> Self {
        let mut index = Self { own: Vec::new(), fetched: BTreeMap::new() };
        for (version, repository, item) in versions {
            let list = repository.map_or(&mut index.own, |it| index.fetched.entry(it.as_ref().into()).or_default());
            list.push((version, item));
        }
        for list in index.fetched.values_mut().chain([&mut index.own]) {
            list.sort_by(|(one, _), (other, _)| one.cmp(other));
        }
        index
    }

    /// The same for revisions or a record's inputs. Those that have no version are left out.
    pub fn of<'a>(stored: impl IntoIterator<Item = (Provides<&'a str>, T)>) -> Self {
        Self::new(stored.into_iter().filter_map(|(it, item)| Some((it.parsed_version()?, it.repository, item))))
    }

    /// The highest version that fits.
    ///
    /// A pin with a repository looks among that one's charts, then among the component's own, and never among another
    /// repository's. A pin without one looks among the component's own, then in the only repository that has a fit.
    pub fn choose(&self, pin: &VersionPin) -> Option<&T> {
        self.choose_where(pin, VersionPin::allows)
    }

    /// The same among what a record was made from. Earlier engines took another build for one that was missing.
    pub fn choose_again(&self, pin: &VersionPin) -> Option<&T> {
        self.choose(pin).or_else(|| self.choose_where(pin, VersionPin::allows_another_build))
    }

    fn choose_where(&self, pin: &VersionPin, fits: Test) -> Option<&T> {
        let own = || highest(&self.own, pin, fits);
        match &pin.repository {
            Some(repository) => highest(self.list(Some(repository.as_str())), pin, fits).or_else(own),
            None => own().or_else(|| {
                let mut found = self.fetched.values().filter_map(|list| highest(list, pin, fits));
                found.next().filter(|_| found.next().is_none())
            }),
        }
    }

    /// The one with just this version, build and repository.
    pub fn get(&self, wanted: &Provides<&str>) -> Option<&T> {
        let version = wanted.parsed_version()?;
        let mut builds = alike(self.list(wanted.repository), &version).iter();
        builds.rfind(|(it, _)| it.metadata() == version.metadata()).map(|(_, item)| item)
    }

    fn list(&self, repository: Option<&str>) -> &[(Version, T)] {
        repository.map_or(&self.own, |it| self.fetched.get(it).map_or(&[], Vec::as_slice))
    }

    /// Says why the pin chooses nothing.
    pub fn explain(&self, component: &DocumentKey, pin: &VersionPin) -> String {
        let fitting = self.fetched.iter().filter(|(_, list)| highest(list, pin, VersionPin::allows).is_some());
        let fitting = Vec::from_iter(fitting.take(LISTED).map(|(repository, _)| &**repository)).join(" and ");
        let (text, named) = (&pin.text, pin.repository.as_ref());
        match named {
            _ if fitting.is_empty() => {}
            Some(named) => {
                return format!(
                    "no version of {component} from {named} fits `{text}`, and those from {fitting} are other charts; \
                     `manifestry apply` fetches it"
                );
            }
            None => {
                return format!("{component} has charts from {fitting} that fit `{text}`; choose with `repository`");
            }
        }
        let lists = self.fetched.iter().filter(|(from, _)| named.is_none_or(|it| it.as_str() == &***from));
        let lists = lists.map(|(_, list)| list).chain([&self.own]);
        let mut present = Vec::from_iter(lists.flat_map(|list| list.iter().rev().take(LISTED + 1)).map(|(it, _)| it));
        present.sort_by(|one, other| other.cmp(one));
        present.dedup_by(|one, other| one == other && one.metadata() == other.metadata());
        let names = Vec::from_iter(present.iter().take(LISTED).map(ToString::to_string)).join(", ");
        let others = match present.len() {
            0 if self.fetched.is_empty() => "there is no version of it".to_owned(),
            0 => "it has none from that repository".to_owned(),
            1..=LISTED => format!("it has {names}"),
            _ => format!("its highest are {names}"),
        };
        format!("no version of {component} fits `{text}`; {others}")
    }
}

type Test = fn(&VersionPin, &Version) -> bool;

/// Of those that rank alike, one with the very build that is written, or else the last.
fn highest<'a, T>(list: &'a [(Version, T)], pin: &VersionPin, fits: Test) -> Option<&'a T> {
    let list = pin.exact().map_or(list, |version| alike(list, version));
    let (top, _) = list.iter().rfind(|(version, _)| fits(pin, version))?;
    let build = pin.text.rsplit_once('+').map_or("", |(_, build)| build);
    let fitting = alike(list, top).iter().filter(|(version, _)| fits(pin, version));
    fitting.max_by_key(|(version, _)| version.metadata() == build).map(|(_, item)| item)
}

/// The builds of one version.
fn alike<'a, T>(list: &'a [(Version, T)], version: &Version) -> &'a [(Version, T)] {
    &list[list.partition_point(|(it, _)| it < version)..list.partition_point(|(it, _)| it <= version)]
}

#[cfg(test)]
mod tests {
    use manifestry_value::{Node, Origin, Source};

    use super::*;

    #[test]
    fn a_record_that_ran_another_build_than_its_pin_replays() {
        let pin = VersionPin::read(&Node::string("1.0.0+b2", &Origin::start_of(&Source::of(""))), None).unwrap();
        let index = VersionIndex::new([(Version::parse("1.0.0+a1").unwrap(), None::<&str>, "a1")]);
        assert_eq!((index.choose(&pin), index.choose_again(&pin)), (None, Some(&"a1")));
    }
}
