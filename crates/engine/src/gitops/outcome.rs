//! What a walk is given, and what it gives.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::Repository;
use crate::chart::Chart;
use crate::model::Report;
use crate::render::Manifests;
use crate::schema::Catalog;
use crate::tree::{Reads, Tree};
use manifestry_value::Node;

#[derive(Clone, Copy)]
pub struct Checkout<'a> {
    pub repository: &'a Repository,
    /// It holds the mirrors too, and fetches what has no mirror.
    pub tree: &'a dyn Tree,
    /// The folder of the document, with its links resolved.
    pub root: &'a str,
}

/// The caller's threads. Each needs a stack of [`STACK_BYTES`](manifestry_value::limits::STACK_BYTES).
pub trait Workers: Sync {
    /// Calls `work` once with each number below `count`, the lowest first, and returns when all calls have.
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync));

    /// So many applications are rendered, of those that are known so far.
    fn progress(&self, _done: usize, _known: usize) {}
}

pub struct OneThread;

impl Workers for OneThread {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub workers: &'a dyn Workers,
    /// Charts' random values follow from this and the application's name.
    pub seed: [u8; 32],
    pub now: Timestamp,
}

impl<'a> Options<'a> {
    /// Anyone can compute the passwords that charts then make, so they must never reach a cluster.
    pub fn repeatable(workers: &'a dyn Workers) -> Self {
        Self { workers, seed: [0; 32], now: Timestamp::constant(1_767_225_600, 0) }
    }
}

#[derive(Default)]
pub struct Walk {
    /// By cluster and name.
    pub applications: Vec<Application>,
    /// What belongs to no application.
    pub report: Report,
    /// Each cluster's types.
    pub catalogs: BTreeMap<String, Catalog>,
}

impl Walk {
    /// Whether no application can be missing.
    pub fn is_complete(&self) -> bool {
        !self.report.failed() && self.applications.iter().all(|each| each.state != State::Failed)
    }

    /// By `CLUSTER/NAME`.
    pub fn get(&self, id: &str) -> Option<&Application> {
        let wanted = id.split_once('/')?;
        let place = self.applications.binary_search_by(|each| (&*each.cluster, &*each.name).cmp(&wanted));
        place.ok().map(|place| &self.applications[place])
    }
}

pub struct Application {
    pub cluster: String,
    /// It is safe as a file's name.
    pub name: String,
    /// The [`id`](Self::id) of the application that rendered its definition, or its set.
    pub parent: Option<String>,
    /// The object that it is, or a root's entry.
    pub definition: Node,
    /// The destination's, or empty.
    pub namespace: String,
    pub is_root: bool,
    pub state: State,
    /// Present if it is rendered, even if the checks failed.
    pub manifests: Option<Manifests>,
    pub report: Report,
    pub has_stand_in: bool,
    /// A random value or the time reached its objects.
    pub is_random: bool,
    pub has_ciphertext: bool,
    pub charts: Vec<ChartUse>,
    pub reads: Reads,
}

impl Application {
    /// `CLUSTER/NAME`
    pub fn id(&self) -> String {
        format!("{}/{}", self.cluster, self.name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Rendered,
    /// It has no objects to check.
    Failed,
    Skipped,
    /// It was not asked for, or is the same on both sides of a change.
    Unneeded,
}

#[derive(Clone)]
pub struct ChartUse {
    pub chart: Arc<Chart>,
    /// Its folder, or `REPOSITORY/NAME`.
    pub address: String,
    pub release: String,
    /// The last is on top.
    pub values: Vec<Node>,
}
