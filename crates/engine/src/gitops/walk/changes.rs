//! Which applications a change affects, found with as few builds as possible.
//!
//! What may affect others is built for the head, and the base takes it over unless its inputs differ. The rest are
//! charts, which are the same if their plans and their files are.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::follow::{Entry, Status};
use super::side::{ClusterState, Side};
use crate::gitops::plan::Part;
use crate::gitops::shared::Nodes;

/// Gives the ids of the affected ones, which are then built on both sides.
pub fn settle<'a>(base: &mut Side<'a>, head: &mut Side<'a>) -> HashSet<String> {
    let mut affected = HashSet::new();
    loop {
        head.settle(None);
        base.settle(Some(head));
        let mut pairs = BTreeMap::<&str, [Option<&Entry<'a>>; 2]>::new();
        for (index, side) in [&*base, &*head].into_iter().enumerate() {
            side.entries.iter().for_each(|entry| pairs.entry(&entry.id).or_default()[index] = Some(entry));
        }
        // Every other application of a cluster could claim an object that comes or goes, or be typed by a CRD.
        let is_same_cluster = |own: &ClusterState<'_>| head.clusters.iter().any(|other| has_same_types(own, other));
        let mut whole =
            BTreeSet::from_iter(base.clusters.iter().filter(|it| !is_same_cluster(it)).map(|it| &*it.cluster.name));
        let moved = pairs.iter().filter(|(id, [old, new])| affected.contains(**id) && claims(*old) != claims(*new));
        whole.extend(moved.filter_map(|(id, _)| id.split('/').next()));
        let is_affected = |(id, pair): &(&&str, &[Option<&Entry<'a>>; 2])| {
            id.split('/').next().is_some_and(|cluster| whole.contains(cluster))
                || !matches!(pair, [Some(old), Some(new)] if is_same(old, new))
        };
        let before = affected.len();
        affected.extend(pairs.iter().filter(is_affected).map(|(id, _)| (*id).to_owned()));
        if affected.len() == before {
            return affected;
        }
        base.needed.clone_from(&affected);
        head.needed.clone_from(&affected);
    }
}

fn has_same_types(one: &ClusterState<'_>, other: &ClusterState<'_>) -> bool {
    let are_equal = |one: &Arc<_>, other: &Arc<_>| {
        Arc::ptr_eq(one, other) || crate::gitops::plan::Notable::digest(one) == other.digest()
    };
    let (own, others) = (one.known.crds(), other.known.crds());
    (&one.cluster.name, &one.cluster.version, one.api_versions.digest)
        == (&other.cluster.name, &other.cluster.version, other.api_versions.digest)
        && own.len() == others.len()
        && own.iter().zip(&others).all(|(one, other)| are_equal(one, other))
}

fn is_same(old: &Entry<'_>, new: &Entry<'_>) -> bool {
    let (Status::Planned(old), Status::Planned(new)) = (&old.status, &new.status) else {
        return matches!((&old.status, &new.status), (Status::Skipped, Status::Skipped));
    };
    let has_same_files = |pair: (&Part<'_>, &Part<'_>)| match pair {
        (Part::Chart(old), Part::Chart(new)) => old.chart.is_like(&new.chart, &[]),
        (Part::Objects(_), Part::Objects(_)) => true,
        _ => false,
    };
    old.digest == new.digest
        && match (&old.output, &new.output, &old.plan.recipe, &new.plan.recipe) {
            (Some(old), Some(new), ..) => Arc::ptr_eq(old, new),
            (.., Ok(old), Ok(new)) => old.parts.iter().zip(&new.parts).all(has_same_files),
            _ => false,
        }
}

fn claims<'e>(entry: Option<&'e Entry<'_>>) -> BTreeSet<[&'e str; 5]> {
    let Some(entry) = entry else { return BTreeSet::new() };
    let objects = entry.output().into_iter().flat_map(|output| output.objects.iter().flatten());
    let fields = ["apiVersion", "kind", "metadata.namespace", "metadata.name", ""];
    objects
        .map(|object| fields.map(|field| if field.is_empty() { &entry.namespace } else { object.str_at(field) }))
        .collect()
}
