//! One round: from the roots, level by level, through what has been built so far.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;

use super::names::{self, Namesakes, Taken};
use super::side::Side;
use super::{map, roots};
use crate::gitops::build::{Output, Seeded};
use crate::gitops::plan::{Id, Known, Notable, Part, Plan, Planner, Rank, Role};
use crate::gitops::shared::{Fingerprint, MAX_APPLICATIONS, Nodes, Result};
use crate::gitops::{argo, flux};
use crate::tree::Reads;
use manifestry_value::{Code, Fault, Node, Text};

const MAX_DEPTH: usize = 100;
/// Of the applications that come from the same chart or folder as two of their ancestors.
const MAX_RECURSIVE: usize = 300;
/// Of the objects to follow, each counted as often as it is rendered.
const MAX_DEFINITIONS: usize = 5 * MAX_APPLICATIONS;
/// Of one application's objects.
const MAX_CHANGES: usize = 16;

/// What an application is in every round, and in both checkouts. It starts with the cluster that has its definition.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Root(Text, usize),
    Object(Text, Id),
}

pub struct Entry<'a> {
    pub key: Key,
    /// `CLUSTER/NAME`
    pub id: String,
    pub cluster: usize,
    pub namespace: String,
    pub definition: Node,
    /// Its place among the entries.
    pub parent: Option<usize>,
    pub status: Status<'a>,
    /// What the generators of its ApplicationSets have read.
    pub read_by_sets: Vec<Arc<Reads>>,
    home: usize,
    notable: Option<Arc<Notable>>,
}

pub enum Status<'a> {
    Unplanned,
    Skipped,
    Refused(Fault),
    Planned(Job<'a>),
}

pub struct Job<'a> {
    pub plan: Arc<Plan<'a>>,
    /// Of the plan, and of where its objects go.
    pub digest: [u8; 32],
    pub output: Option<Arc<Output>>,
}

/// Each holds while its definition is the very same, and what it asked for.
#[derive(Default)]
pub struct Plans<'a> {
    plans: HashMap<Key, (Option<Arc<Notable>>, Arc<Plan<'a>>)>,
    sets: HashMap<Key, Generated>,
    /// What the generators of all sets have made.
    rows: AtomicUsize,
}

struct Generated {
    set: Arc<Notable>,
    applications: Result<Vec<Arc<Notable>>>,
    reads: Arc<Reads>,
}

/// An object to follow.
struct Lead {
    home: usize,
    notable: Arc<Notable>,
    parent: usize,
}

#[derive(Default)]
struct Round<'a> {
    entries: Vec<Entry<'a>>,
    known: Vec<Known>,
    namesakes: Namesakes,
    followed: HashSet<(usize, Id)>,
    taken: Taken,
    recursive: usize,
    definitions: usize,
}

impl<'a> Plans<'a> {
    pub fn get(&self, key: &Key) -> Option<&Arc<Plan<'a>>> {
        self.plans.get(key).map(|(_, plan)| plan)
    }
}

impl Entry<'_> {
    pub fn output(&self) -> Option<&Arc<Output>> {
        if let Status::Planned(job) = &self.status { job.output.as_ref() } else { None }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status, Status::Refused(_)) || self.output().is_some_and(|output| output.objects.is_none())
    }

    /// Its first chart or kustomization.
    fn place(&self) -> Option<&str> {
        let Status::Planned(job) = &self.status else { return None };
        job.plan.recipe.iter().flat_map(|recipe| &recipe.parts).find_map(|part| match part {
            Part::Chart(release) => Some(&*release.address),
            Part::Kustomization(kustomization) => Some(&*kustomization.folder),
            Part::Objects(_) => None,
        })
    }
}

impl<'a> Side<'a> {
    /// Says whether the clusters have just what the round before found.
    pub fn follow(&mut self) -> Result<bool> {
        let mut round = Round { known: self.clusters.iter().map(|_| Known::default()).collect(), ..Round::default() };
        for (index, state) in self.clusters.iter().enumerate() {
            state.given.iter().for_each(|notable| round.known[index].add(notable, Rank::Given));
            for (number, root) in state.cluster.written.list_at("roots").iter().enumerate() {
                let (key, name) = (Key::Root(state.cluster.name.as_str().into(), number), names::of_root(number));
                round.namesakes.add(index, &name, None);
                let (id, status) = self.enter(&mut round, index, &name);
                let (namespace, definition) = (root.str_at("namespace").to_owned(), root.clone());
                round.entries.push(Entry {
                    key,
                    id,
                    cluster: index,
                    namespace,
                    definition,
                    parent: None,
                    status,
                    read_by_sets: Vec::new(),
                    home: index,
                    notable: None,
                });
            }
        }
        let (mut start, mut depth) = (0, 0);
        while start < round.entries.len() {
            self.plan(&mut round.entries[start..], depth);
            let mut leads = Vec::new();
            for index in start..round.entries.len() {
                round.check_recursion(index)?;
                self.visit(&mut round, index, &mut leads);
                if round.definitions > MAX_DEFINITIONS {
                    return Err(too_many(&round.entries[index].definition));
                }
            }
            (start, depth) = (round.entries.len(), depth + 1);
            self.add_entries(&mut round, leads)?;
        }
        let mut is_same = self.namesakes == round.namesakes;
        self.clusters.iter_mut().zip(round.known).for_each(|(state, known)| is_same &= state.learn(known));
        (self.entries, self.namesakes) = (round.entries, round.namesakes);
        Ok(is_same)
    }

    fn enter(&self, round: &mut Round<'a>, cluster: usize, name: &str) -> (String, Status<'a>) {
        let id = round.taken.claim(format!("{}/{name}", self.clusters[cluster].cluster.name));
        let status = if self.skips(&id) { Status::Skipped } else { Status::Unplanned };
        (id, status)
    }

    fn skips(&self, id: &str) -> bool {
        self.skip.iter().any(|pattern| pattern.matches(id))
    }

    fn key_of(&self, lead: &Lead) -> Key {
        Key::Object(self.clusters[lead.home].cluster.name.as_str().into(), lead.notable.id.clone())
    }

    /// Takes note of what an application has rendered.
    fn visit(&mut self, round: &mut Round<'a>, index: usize, leads: &mut Vec<Lead>) {
        let Some(output) = self.output_to_go_by(&mut round.entries[index]) else { return };
        let Entry { cluster, parent, .. } = round.entries[index];
        for notable in &output.notables {
            let rank = match parent {
                None => Rank::FromRoot,
                Some(_) if notable.id.role == Role::Data && !output.charts.is_empty() => Rank::FromChart,
                Some(_) => Rank::FromController,
            };
            round.known[cluster].add(notable, rank);
            round.definitions += usize::from(notable.id.role.is_followed());
            if notable.id.role.is_followed() && round.followed.insert((cluster, notable.id.clone())) {
                // A controller overwrites what was applied by hand.
                let before = &self.clusters[cluster].known;
                let later = before.get(&notable.id).filter(|_| before.rank(&notable.id) > Some(rank));
                leads.push(Lead { home: cluster, notable: later.unwrap_or(notable).clone(), parent: index });
            }
        }
    }

    /// Until an application is built again, its old objects stand, so that nothing is built for their absence.
    fn output_to_go_by(&mut self, entry: &mut Entry<'a>) -> Option<Arc<Output>> {
        let is_wanted = matches!(&entry.status, Status::Planned(job) if self.is_wanted(entry, job));
        let built = self.built.get_mut(&entry.key)?;
        if built.changes > MAX_CHANGES {
            let message = "it never settles: its sources, values or definition have changed more than the limit of 16 times; \
                does an application render a ConfigMap or source that it reads itself?";
            entry.status = Status::Refused(Fault::new(Code::LimitExceeded, message).about(&entry.definition));
        }
        let mut output = None;
        if let Status::Planned(job) = &mut entry.status {
            let (place, api_versions) =
                (entry.definition.origin.to_string(), &self.clusters[entry.cluster].api_versions);
            let own = built.outputs.iter().find(|it| it.0 == job.digest && it.1 == place && it.2.suits(api_versions));
            job.output = own.map(|(.., output)| output.clone());
            output = job.output.clone().or(built.used.clone().filter(|_| is_wanted));
        }
        built.changes += usize::from(output.as_ref().map(Arc::as_ptr) != built.used.as_ref().map(Arc::as_ptr));
        built.used.clone_from(&output);
        output
    }

    /// The next level. A set's Applications take its place.
    fn add_entries(&mut self, round: &mut Round<'a>, leads: Vec<Lead>) -> Result<()> {
        self.generate(&leads);
        let mut all = Vec::new();
        for lead in leads {
            match self.plans.sets.get(&self.key_of(&lead)).filter(|_| !self.skips_set(&lead)) {
                Some(Generated { applications: Ok(generated), reads, .. }) => {
                    round.entries[lead.parent].read_by_sets.push(reads.clone());
                    let new = generated.iter().filter(|notable| round.followed.insert((lead.home, notable.id.clone())));
                    all.extend(new.map(|notable| Lead { notable: notable.clone(), ..lead }));
                }
                _ => all.push(lead),
            }
        }
        if let Some(lead) = all.get(MAX_APPLICATIONS.saturating_sub(round.entries.len())) {
            return Err(too_many(&lead.notable.object));
        }
        let clusters = &self.files.checkout.repository.clusters;
        let targets = Vec::from_iter(all.iter().map(|Lead { home, notable, .. }| match notable.id.role {
            Role::Application => argo::destination(clusters, *home, &notable.object).inspect(|target| {
                round.namesakes.add(*target, &notable.id.name, Some(&notable.id.namespace));
            }),
            _ => Ok(*home),
        }));
        for (lead, target) in all.into_iter().zip(targets) {
            let (key, Lead { home, notable, parent }) = (self.key_of(&lead), lead);
            let cluster = *target.as_ref().unwrap_or(&home);
            let is_shared =
                [&round.namesakes, &self.namesakes].iter().any(|all| all.is_shared(cluster, &notable.id.name));
            let (id, mut status) = self.enter(round, cluster, &names::of(&notable, is_shared));
            let fault = target.err().or_else(|| self.plans.sets.get(&key)?.applications.as_ref().err().cloned());
            if let (Status::Unplanned, Some(fault)) = (&status, fault) {
                status = Status::Refused(fault);
            }
            let namespace = match notable.id.role {
                Role::Application => notable.object.str_at("spec.destination.namespace"),
                Role::Release => flux::namespace(&notable),
                _ => "",
            };
            let (namespace, definition) = (namespace.to_owned(), notable.object.clone());
            round.entries.push(Entry {
                key,
                id,
                cluster,
                namespace,
                definition,
                parent: Some(parent),
                status,
                read_by_sets: Vec::new(),
                home,
                notable: Some(notable),
            });
        }
        Ok(())
    }

    fn skips_set(&self, lead: &Lead) -> bool {
        lead.notable.id.role != Role::Set
            || self.skips(&format!("{}/{}", self.clusters[lead.home].cluster.name, names::of(&lead.notable, false)))
    }

    fn generate(&mut self, leads: &[Lead]) {
        let is_known = |lead: &Lead| {
            self.plans.sets.get(&self.key_of(lead)).is_some_and(|known| Arc::ptr_eq(&known.set, &lead.notable))
        };
        let (sets, count) =
            (Vec::from_iter(leads.iter().filter(|lead| !self.skips_set(lead) && !is_known(lead))), AtomicUsize::new(0));
        let generated = map(self.options.workers, &sets, |lead| {
            let mut planner = Planner::new(&self.files, &self.clusters[lead.home].known, Fingerprint::default());
            let mut outside = Seeded::new(self.options, &lead.notable.id.name);
            // Past the limit, the round is about to be refused.
            let applications = match count.load(Ordering::Relaxed) > MAX_APPLICATIONS {
                true => Err(too_many(&lead.notable.object)),
                false => argo::generate(&mut planner, lead.home, &lead.notable, &mut outside, &self.plans.rows),
            };
            count.fetch_add(applications.as_ref().map_or(0, Vec::len), Ordering::Relaxed);
            Generated { set: lead.notable.clone(), applications, reads: Arc::new(planner.reads) }
        });
        for (lead, generated) in sets.into_iter().zip(generated) {
            self.plans.sets.insert(self.key_of(lead), generated);
        }
    }

    fn plan(&mut self, level: &mut [Entry<'a>], depth: usize) {
        let pointer = |notable: Option<&Arc<Notable>>| notable.map(Arc::as_ptr);
        let holds = |entry: &Entry<'a>| {
            let known = &self.clusters[entry.home].known;
            self.plans.plans.get(&entry.key).is_some_and(|(definition, plan)| {
                pointer(definition.as_ref()) == pointer(entry.notable.as_ref())
                    && plan.asked.iter().all(|(id, found)| pointer(found.as_ref()) == pointer(known.get(id)))
            })
        };
        let stale =
            Vec::from_iter(level.iter().filter(|entry| matches!(entry.status, Status::Unplanned) && !holds(entry)));
        for (entry, plan) in stale.iter().zip(map(self.options.workers, &stale, |entry| self.plan_one(entry))) {
            self.plans.plans.insert(entry.key.clone(), (entry.notable.clone(), Arc::new(plan)));
        }
        for entry in level.iter_mut().filter(|entry| matches!(entry.status, Status::Unplanned)) {
            let Some(plan) = self.plans.get(&entry.key) else { continue };
            entry.status = match &plan.recipe {
                _ if depth > MAX_DEPTH => {
                    let message =
                        "it is more than the limit of 100 levels below its root; do applications make each other?";
                    Status::Refused(Fault::new(Code::LimitExceeded, message).about(&entry.definition))
                }
                Err(fault) => Status::Refused(fault.clone()),
                Ok(_) => {
                    let version = &self.clusters[entry.cluster].cluster.version;
                    let digest = Fingerprint::default().add(plan.fingerprint).add(&entry.id).add(version).finish();
                    Status::Planned(Job { plan: plan.clone(), digest, output: None })
                }
            };
        }
    }

    fn plan_one(&self, entry: &Entry<'a>) -> Plan<'a> {
        let (known, mut start) = (&self.clusters[entry.home].known, Fingerprint::default());
        let Some(notable) = &entry.notable else {
            start.add_tree(&entry.definition);
            let mut planner = Planner::new(&self.files, known, start);
            let recipe = roots::plan(&mut planner, crate::tree::name(&entry.id), &entry.definition);
            return planner.finish(recipe);
        };
        start.add(notable.digest());
        let mut planner = Planner::new(&self.files, known, start);
        planner.doubts = notable.doubts;
        if notable.is_opened {
            planner
                .use_stand_in(format!("{notable} is encrypted, so some of its values have stand-ins"), &notable.object);
        }
        let recipe = match notable.id.role {
            Role::Kustomization => flux::plan_kustomization(&mut planner, notable),
            Role::Release => flux::plan_release(&mut planner, notable),
            _ => argo::plan(&mut planner, notable),
        };
        planner.finish(recipe)
    }
}

fn too_many(definition: &Node) -> Fault {
    let message = "there are more than the limit of 10,000 applications; do some of them make each other?";
    Fault::new(Code::LimitExceeded, message).about(definition)
}

impl Round<'_> {
    /// A chart that makes two Applications of itself would fill the limit on applications only after thousands of renders.
    fn check_recursion(&mut self, index: usize) -> Result<()> {
        let entry = &self.entries[index];
        let ancestors = std::iter::successors(entry.parent, |parent| self.entries[*parent].parent);
        let Some(place) = entry.place() else { return Ok(()) };
        self.recursive += usize::from(ancestors.filter(|it| self.entries[*it].place() == Some(place)).count() >= 2);
        let message = "applications make each other: more than the limit of 300 come from the chart or folder of two of their ancestors";
        if self.recursive > MAX_RECURSIVE {
            Err(Fault::new(Code::LimitExceeded, message).about(&entry.definition))
        } else {
            Ok(())
        }
    }
}
