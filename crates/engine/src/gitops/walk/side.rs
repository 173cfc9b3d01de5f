//! The walk of one checkout: its rounds, and which recipes each of them builds.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;

use super::follow::{Entry, Job, Key, Plans, Status};
use super::names::Namesakes;
use super::{map, roots};
use crate::chart::Glob;
use crate::gitops::build::{self, ApiVersions, Output, Seeded, Target};
use crate::gitops::files::Files;
use crate::gitops::plan::{Known, Notable, Rank, Role};
use crate::gitops::shared::{Fingerprint, MAX_APPLICATIONS, wide_glob};
use crate::gitops::{Cluster, Options};
use manifestry_value::{Code, Fault};

const MAX_ROUNDS: usize = 1000;

pub struct Side<'a> {
    pub files: Arc<Files<'a>>,
    pub options: Options<'a>,
    pub skip: Vec<Glob>,
    pub clusters: Vec<ClusterState<'a>>,
    /// The applications to build even if they can affect no other.
    pub needed: HashSet<String>,
    /// Those of the last round, parents first.
    pub entries: Vec<Entry<'a>>,
    pub namesakes: Namesakes,
    pub plans: Plans<'a>,
    pub built: HashMap<Key, Built>,
    /// Of no application.
    pub errors: Vec<Fault>,
}

pub struct ClusterState<'a> {
    pub cluster: &'a Cluster,
    pub given: Vec<Arc<Notable>>,
    pub known: Known,
    pub api_versions: ApiVersions,
    /// All of its applications are.
    pub is_needed: bool,
}

/// All that has been built for one application.
#[derive(Default)]
pub struct Built {
    /// Each with its job's digest, and the place of its definition.
    pub outputs: Vec<([u8; 32], String, Arc<Output>)>,
    /// The one that the last round went by.
    pub used: Option<Arc<Output>>,
    pub changes: usize,
}

impl<'a> Side<'a> {
    pub fn new(files: Files<'a>, options: Options<'a>) -> Self {
        let (repository, mut errors) = (files.checkout.repository, Vec::new());
        let clusters = Vec::from_iter(repository.clusters.iter().map(|cluster| {
            let given = roots::given(&files, cluster).unwrap_or_else(|fault| {
                errors.push(fault);
                Vec::new()
            });
            ClusterState {
                cluster,
                given,
                known: Known::default(),
                api_versions: ApiVersions::default(),
                is_needed: false,
            }
        }));
        let skip = repository.skip.iter().filter_map(|pattern| wide_glob(pattern)).collect();
        let (needed, entries, namesakes, plans, built) = Default::default();
        Self { files: Arc::new(files), options, skip, clusters, needed, entries, namesakes, plans, built, errors }
    }

    /// Builds all that is needed, or takes it over from `other`.
    pub fn settle(&mut self, other: Option<&Side<'a>>) {
        if !self.errors.is_empty() {
            return;
        }
        for _ in 0..MAX_ROUNDS {
            match self.follow() {
                Ok(true) if !self.build(other) && !self.need_all_for_data() => return,
                Ok(_) => {}
                Err(fault) => return self.refuse(fault),
            }
        }
        self.refuse(Fault::new(
            Code::LimitExceeded,
            "the applications never settle: each round changes what another reads",
        ));
    }

    fn refuse(&mut self, fault: Fault) {
        self.errors.push(fault);
        self.entries.clear();
    }

    pub fn is_wanted(&self, entry: &Entry<'_>, job: &Job<'_>) -> bool {
        self.clusters[entry.cluster].is_needed
            || job.plan.mentions.is_none_or(|it| it.may_affect_others())
            || self.needed.contains(&entry.id)
    }

    /// Whether there was anything to build.
    fn build(&mut self, other: Option<&Side<'a>>) -> bool {
        let mut jobs = Vec::from_iter(self.entries.iter().filter_map(|entry| match &entry.status {
            Status::Planned(job) if job.output.is_none() && self.is_wanted(entry, job) => {
                Some((entry, job, self.turn_of(entry, job)))
            }
            _ => None,
        }));
        let (Some(first), known) = (jobs.iter().map(|(.., turn)| *turn).min(), self.entries.len()) else {
            return false;
        };
        let done = AtomicUsize::new(known - jobs.len());
        jobs.retain(|(.., turn)| *turn == first);
        // Those that others wait for start first.
        jobs.sort_by_key(|(_, job, _)| !job.plan.mentions.is_some_and(|it| it.names_others()));
        let defined = AtomicUsize::new(0);
        let outputs = map(self.options.workers, &jobs, |(entry, job, _)| {
            // The rest wait for the next round, which is likely to refuse so many applications.
            let is_due = defined.load(Ordering::Relaxed) <= MAX_APPLICATIONS;
            let output = is_due.then(|| self.output(entry, job, other)).flatten();
            let notables = output.iter().flat_map(|output| &output.notables);
            defined.fetch_add(notables.filter(|it| it.id.role.is_followed()).count(), Ordering::Relaxed);
            self.options.workers.progress(done.fetch_add(1, Ordering::Relaxed) + 1, known);
            (entry.key.clone(), job.digest, entry.definition.origin.to_string(), output)
        });
        for (key, digest, place, output) in outputs {
            self.built.entry(key).or_default().outputs.extend(output.map(|output| (digest, place, output)));
        }
        true
    }

    /// What may yet have to be built again waits for what could cause that. Charts cost the most, and wait the longest.
    fn turn_of(&self, entry: &Entry<'_>, job: &Job<'_>) -> u8 {
        let lacks_something = job.plan.asked.iter().any(|(id, found)| found.is_none() && id.role == Role::Data);
        let is_first = self.built.get(&entry.key).is_none_or(|built| built.outputs.is_empty());
        match job.plan.mentions {
            None => u8::from(lacks_something),
            Some(it) if (!lacks_something && !it.asks_for_api_versions()) || (it.names_others() && is_first) => 2,
            Some(it) => 4 - u8::from(it.may_affect_others()),
        }
    }

    fn output(&self, entry: &Entry<'_>, job: &Job<'_>, other: Option<&Side<'a>>) -> Option<Arc<Output>> {
        let (recipe, ClusterState { cluster, api_versions, .. }) =
            (job.plan.recipe.as_ref().ok()?, &self.clusters[entry.cluster]);
        let others = other.filter(|_| self.files.has_twin()).and_then(|other| other.built.get(&entry.key));
        let same = others.into_iter().flat_map(|built| built.outputs.iter().rev()).find(|(digest, _, output)| {
            *digest == job.digest && output.suits(api_versions) && output.holds_for(recipe)
        });
        Some(same.map(|(.., output)| output.clone()).unwrap_or_else(|| {
            let target = Target { cluster, api_versions, namespace: &entry.namespace };
            Arc::new(build::build(&job.plan, recipe, &target, Seeded::new(self.options, &entry.id)))
        }))
    }

    /// Any chart could make a ConfigMap or Secret that is asked for and that no kustomization has. Says whether one is.
    fn need_all_for_data(&mut self) -> bool {
        let mut is_new = false;
        for entry in &self.entries {
            let state = &mut self.clusters[entry.cluster];
            let asked = self.plans.get(&entry.key).into_iter().flat_map(|plan| &plan.asked);
            let mut ranks = asked.filter(|(id, _)| id.role == Role::Data).map(|(id, _)| state.known.rank(id));
            if !state.is_needed && ranks.any(|rank| rank != Some(Rank::FromController)) {
                (state.is_needed, is_new) = (true, true);
            }
        }
        is_new
    }
}

impl ClusterState<'_> {
    /// Says whether it knew all that already.
    pub fn learn(&mut self, known: Known) -> bool {
        if self.known.is_same(&known) && !self.api_versions.list.is_empty() {
            return true;
        }
        let mut served = BTreeSet::from_iter(self.cluster.api_versions.iter().cloned());
        for crd in known.crds().iter().filter_map(|notable| notable.crd().definition()) {
            let versions = crd.served.keys().map(|version| format!("{}/{version}", crd.group));
            served.extend(versions.flat_map(|version| [format!("{version}/{}", crd.kind), version]));
        }
        let digest = served.iter().fold(&mut Fingerprint::default(), Fingerprint::add).finish();
        if digest != self.api_versions.digest {
            let list = self.cluster.kubernetes.api_versions().iter().cloned().chain(served).collect();
            self.api_versions = ApiVersions { list, digest };
        }
        self.known = known;
        false
    }
}
