//! The container images that a change brings, replaces or takes away.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::pair::Pair;
use crate::render::{Manifests, images_in};
use manifestry_value::go::image::Image;

#[derive(Debug, Serialize)]
pub struct ImageChange {
    /// Null for an image that is new in these applications.
    pub from: Option<String>,
    /// Null for one that they no longer run.
    pub to: Option<String>,
    pub applications: Vec<String>,
}

/// Each image that went, with the one that took its place.
pub(super) type Replacements = IndexSet<(Option<String>, Option<String>)>;

pub(super) fn among(pairs: &[Pair<'_>]) -> Vec<ImageChange> {
    let changed = pairs.iter().filter(|pair| !pair.is_unchanged);
    gathered(changed.map(|pair| (pair.name.clone(), pair.comparable().map(between).unwrap_or_default())))
}

pub(super) fn gathered(applications: impl IntoIterator<Item = (String, Replacements)>) -> Vec<ImageChange> {
    let mut changes = IndexMap::<_, Vec<String>>::new();
    for (application, own) in applications {
        own.into_iter().for_each(|change| changes.entry(change).or_default().push(application.clone()));
    }
    changes.into_iter().map(|((from, to), applications)| ImageChange { from, to, applications }).collect()
}

/// An image replaces those of its repository in the same object, or else the only other one that left the object.
pub(super) fn between(sides: [Option<&Manifests>; 2]) -> Replacements {
    let [old, new] = sides.map(|side| side.map_or(&[][..], Manifests::objects));
    let [had, has] = [old, new].map(|side| IndexSet::<String>::from_iter(side.iter().flat_map(images_in)));
    let (mut changes, repository) = (IndexSet::new(), |image: &str| Image::parse(image).repository());
    for (old, new) in crate::render::pair_up(old, new) {
        let [old, new] = [old, new].map(|object| object.map(images_in).unwrap_or_default());
        let mut gone = Vec::from_iter(old.iter().filter(|it| !new.contains(it)));
        let come = Vec::from_iter(new.iter().filter(|it| !old.contains(it)));
        let is_swap = gone.len() == 1 && come.len() == 1;
        for image in come {
            let replaced = gone.iter().position(|it| is_swap || repository(it) == repository(image));
            let from = replaced.map(|at| gone.remove(at).clone());
            changes.extend((from.is_some() || !had.contains(image)).then(|| (from, Some(image.clone()))));
        }
        changes.extend(gone.into_iter().filter(|it| !has.contains(*it)).map(|it| (Some(it.clone()), None)));
    }
    // An object that has the tag in its name comes and goes, and adds nothing to the replacement.
    let replacements = Vec::from_iter(changes.iter().filter(|(from, to)| from.is_some() && to.is_some()).cloned());
    changes.retain(|(from, to)| {
        (from.is_some() && to.is_some()) || replacements.iter().all(|(old, new)| old != from && new != to)
    });
    changes
}
