//! From the roots to every application.
//!
//! An application may need a source, a ConfigMap or a CRD that a later one renders, so a walk goes in rounds. Each
//! follows the roots through what has been built (`follow`). Once that shows nothing new, the most urgent of the
//! recipes that have no objects yet are built (`side`). When none is left, the objects are checked (`finish`).

mod changes;
mod checks;
mod finish;
mod follow;
mod names;
mod roots;
mod secrets;
mod side;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::files::Files;
use super::{Checkout, Options, Walk, Workers};
use side::Side;

pub fn walk(checkout: Checkout<'_>, options: Options<'_>) -> Walk {
    let mut side = Side::new(Files::new(checkout), options);
    side.clusters.iter_mut().for_each(|cluster| cluster.is_needed = true);
    side.settle(None);
    side.finish(&|_| true)
}

/// Renders the application `CLUSTER/NAME`, and of the others only what it takes to find and check it.
pub fn walk_to(checkout: Checkout<'_>, id: &str, options: Options<'_>) -> Walk {
    let mut side = Side::new(Files::new(checkout), options);
    side.needed.insert(id.to_owned());
    side.settle(None);
    // If there is no such application, a failure may be why.
    let is_there = side.entries.iter().any(|entry| entry.id == id);
    side.finish(&|entry| entry.id == id || (!is_there && entry.has_failed()))
}

/// Both sides of a change, in which an application that is sure to be the same is not needed.
///
/// The checkouts have the same root, and differ only in the files and links that are `changed`.
pub fn walk_changes(
    base: Checkout<'_>,
    head: Checkout<'_>,
    changed: &BTreeSet<String>,
    options: Options<'_>,
) -> [Walk; 2] {
    let mut head = Side::new(Files::new(head), options);
    let mut base = Side::new(Files::beside(base, &head.files, changed), options);
    let affected = changes::settle(&mut base, &mut head);
    [base, head].map(|side| side.finish(&|entry| affected.contains(&entry.id) || entry.has_failed()))
}

fn map<T: Sync, R: Send + Sync>(workers: &dyn Workers, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results = Vec::from_iter(items.iter().map(|_| OnceLock::new()));
    if !items.is_empty() {
        workers.each(items.len(), &|index| _ = results[index].get_or_init(|| work(&items[index])));
    }
    results.into_iter().zip(items).map(|(result, item)| result.into_inner().unwrap_or_else(|| work(item))).collect()
}
