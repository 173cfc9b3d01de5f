//! The review of a change to a repository, from its two walks.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Review;
use super::concealment::concealed_in;
use super::deployer::Deployer;
use super::pair::{Pair, Presence, Side};
use crate::gitops::{Application, State, Walk};
use crate::model::{Acceptance, mark_known};
use crate::render::Manifests;
use crate::schema::Catalog;
use manifestry_value::Code;

/// `walks` are the base's and the change's, whole or as `walk_changes` gives them.
pub fn of_repository(walks: [&Walk; 2], accepted: &[Acceptance]) -> Review {
    let (usual, mut both) =
        (Catalog::default(), BTreeMap::<_, [Option<(&Application, Option<Cow<'_, Manifests>>)>; 2]>::new());
    for (at, manifests) in concealed_in(walks).into_iter().enumerate() {
        for (application, manifests) in walks[at].applications.iter().zip(manifests) {
            both.entry((application.cluster.as_str(), &application.name)).or_default()[at] =
                Some((application, manifests));
        }
    }
    let mut pairs = Vec::new();
    for ((cluster, name), [old, new]) in both {
        let found = [&old, &new].map(|it| it.as_ref().map(|(application, _)| *application));
        let presence = |at: usize, own: Option<_>| match own {
            Some((application, manifests)) => present(application, manifests, walks[at], &usual),
            None => found[1 - at].map_or(Presence::Absent, |other| absence(other, walks[1 - at], walks[at])),
        };
        let is_unchanged = matches!(
            found.map(|it| it.map(|it| it.state)),
            [Some(State::Unneeded), Some(State::Unneeded)] | [Some(State::Skipped) | None, Some(State::Skipped) | None]
        );
        let presence = [presence(0, old), presence(1, new)];
        // A set is listed only while it fails or is skipped.
        let is_mended_set = found[1].is_none() && found[0].is_some_and(is_set);
        if !is_mended_set {
            pairs.push(Pair { name: format!("{cluster}/{name}"), cluster, presence, is_unchanged });
        }
    }
    let mut review = Review::of(&pairs, walks.map(|walk| &walk.report), accepted);
    // This warning comes once for a kind and cluster, at whichever object is first.
    let earlier = walks[0].applications.iter().flat_map(|it| &it.report.warnings);
    let earlier = Vec::from_iter(earlier.filter(|it| it.code == Code::UnknownType));
    for warning in review.warnings.iter_mut().filter(|it| it.code == Code::UnknownType) {
        warning.known |= earlier.iter().any(|it| it.message == warning.message);
    }
    review
}

fn present<'a>(
    application: &'a Application,
    manifests: Option<Cow<'a, Manifests>>,
    walk: &'a Walk,
    usual: &'a Catalog,
) -> Presence<'a> {
    if application.state == State::Skipped {
        return Presence::Skipped;
    }
    Presence::Present(Box::new(Side {
        manifests,
        report: &application.report,
        labels: Default::default(),
        namespace: &application.namespace,
        catalog: walk.catalogs.get(&application.cluster).unwrap_or(usual),
        charts: application.charts.iter().map(|it| &*it.chart).collect(),
        generated: &[],
        deployer: if application.is_root { Deployer::OfRoot } else { Deployer::of(&application.definition) },
        defined_at: &application.definition.origin,
    }))
}

/// Why the walk `without` lacks an application that the walk `with` has.
fn absence<'a>(application: &Application, with: &Walk, without: &Walk) -> Presence<'a> {
    let mut errors = without.report.errors.clone();
    mark_known(&mut errors, &with.report.errors);
    if errors.iter().any(|it| !it.known) {
        return Presence::Unknown;
    }
    let parents = std::iter::successors(application.parent.as_ref(), |id| with.get(id)?.parent.as_ref());
    for id in parents.take(with.applications.len()) {
        let is_new_set =
            |it: &&Application| it.parent.as_ref() == Some(id) && is_set(it) && with.get(&it.id()).is_none();
        for obstacle in without.get(id).into_iter().chain(without.applications.iter().filter(is_new_set)) {
            match obstacle.state {
                State::Failed => return Presence::Unknown,
                State::Skipped => return Presence::Skipped,
                State::Rendered | State::Unneeded => {}
            }
        }
    }
    Presence::Absent
}

fn is_set(application: &Application) -> bool {
    application.definition.text_at("kind") == Some("ApplicationSet")
}
