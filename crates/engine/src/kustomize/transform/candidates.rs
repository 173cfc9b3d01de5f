//! Which renamed object a reference means, found without a search of all objects.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use crate::kustomize::objects::{Gvk, Id, Resource, Set};
use manifestry_value::{Budget, Fault, Node, Text};

/// The objects that had a name and kind earlier. The kind may be empty, for any.
pub(super) struct Candidates<'a> {
    groups: HashMap<(&'a str, &'a str, Scope<'a>), Group<'a>>,
    /// For each first namespace, the effective ones that its objects are in now.
    moves: HashMap<&'a str, HashSet<&'a str>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope<'a> {
    Anywhere,
    Now(&'a str),
    AtFirst(&'a str),
}

#[derive(Default)]
struct Group<'a> {
    members: Vec<Member<'a>>,
    /// The members in the order of their prefixes and of their suffixes, outermost first.
    by_affixes: OnceCell<[Vec<Member<'a>>; 2]>,
}

type Member<'a> = (usize, &'a Resource);

/// An object that holds references.
pub(super) struct Referrer<'a> {
    pub resource: &'a Resource,
    /// The namespaces of a RoleBinding's service accounts, which it can reach too.
    others: HashSet<&'a str>,
}

pub(super) struct Question<'a> {
    pub name: &'a str,
    pub namespace: Option<&'a str>,
    pub kinds: &'a [Gvk],
}

impl<'a> Referrer<'a> {
    pub fn new(resource: &'a Resource) -> Self {
        let subjects = resource.node.get("subjects").filter(|_| resource.id().kind == "RoleBinding");
        let accounts =
            subjects.into_iter().flat_map(Node::items).filter(|it| it.text_at("kind") == Some("ServiceAccount"));
        Self { resource, others: accounts.filter_map(|account| account.text_at("namespace")).collect() }
    }

    fn reaches(&self, id: &Id) -> bool {
        let own = self.resource.id();
        own.is_cluster_wide
            || id.is_cluster_wide
            || id.effective_namespace() == own.effective_namespace()
            || (id.kind == "ServiceAccount" && self.others.contains(id.namespace.as_str()))
    }
}

impl<'a> Candidates<'a> {
    pub fn new(set: &'a Set, has_any_kind: bool) -> Self {
        let mut all = Self { groups: HashMap::default(), moves: HashMap::default() };
        for (slot, resource) in set.iter() {
            let (first, now) = (resource.original_id().effective_namespace(), resource.id().effective_namespace());
            all.moves.entry(first).or_default().insert(now);
            let mut kinds = Vec::from_iter(resource.earlier_ids().iter().map(|id| id.kind.as_str()));
            kinds.dedup();
            kinds.extend(has_any_kind.then_some(""));
            for (id, kind) in resource.earlier_ids().iter().flat_map(|id| kinds.iter().map(move |kind| (id, *kind))) {
                for scope in [Scope::Anywhere, Scope::Now(now), Scope::AtFirst(first)] {
                    let members = &mut all.groups.entry((&id.name, kind, scope)).or_default().members;
                    if members.last().is_none_or(|(last, _)| *last != slot) {
                        members.push((slot, resource));
                    }
                }
            }
        }
        all
    }

    /// Those that fit best, in their order. Of several, prefixes and suffixes like the referrer's decide.
    pub fn find(
        &self,
        referrer: &Referrer<'_>,
        question: &Question<'_>,
        budget: &mut Budget,
    ) -> Result<Vec<&'a Resource>, Fault> {
        // The keys of the map borrow for as long as the question does.
        let all: &HashMap<(&str, &str, Scope<'_>), Group<'a>> = &self.groups;
        let group = |scope| all.get(&(question.name, question.kinds[0].kind.as_str(), scope));
        let Some(anywhere) = group(Scope::Anywhere) else { return Ok(Vec::new()) };
        let own = referrer.resource;
        let groups = match question.namespace {
            Some(namespace) if self.was_anything_in(namespace, referrer) => {
                Vec::from_iter(group(Scope::AtFirst(namespace)))
            }
            Some(namespace) => Vec::from_iter(group(Scope::Now(namespace))),
            None if own.id().is_cluster_wide || anywhere.members.len() <= referrer.others.len() + 2 => vec![anywhere],
            None => {
                let others = referrer.others.iter().map(|other| if other.is_empty() { "default" } else { *other });
                let namespaces = HashSet::from_iter(others.chain([own.id().effective_namespace(), Id::NO_NAMESPACE]));
                namespaces.into_iter().filter_map(|namespace| group(Scope::Now(namespace))).collect()
            }
        };
        let mut tried = groups.len();
        let mut fits = |(_, other): &Member<'_>| {
            tried += 1;
            referrer.reaches(other.id())
                && question.kinds.iter().all(|kind| other.earlier_ids().iter().any(|id| kind.selects(id)))
        };
        let mut found =
            Vec::from_iter(groups.iter().flat_map(|it| it.members.iter().copied()).filter(&mut fits).take(2));
        if found.len() > 1 {
            found = groups.iter().flat_map(|group| group.near(own)).filter(&mut fits).collect();
            found.retain(|(_, other)| are_alike(own, other, true));
            if found.len() > 1 {
                found.retain(|(_, other)| are_alike(own, other, false));
            }
            found.sort_by_key(|(slot, _)| *slot);
        }
        budget.spend(1 + tried / 4)?;
        Ok(found.into_iter().map(|(_, resource)| resource).collect())
    }

    /// A reference's namespace means the first one, if anything within reach started there.
    fn was_anything_in(&self, namespace: &str, referrer: &Referrer<'_>) -> bool {
        let own = referrer.resource.id();
        self.moves.get(namespace).is_some_and(|now| {
            own.is_cluster_wide
                || now.contains(own.effective_namespace())
                || now.intersection(&referrer.others).next().is_some()
        })
    }
}

impl<'a> Group<'a> {
    /// All that may be like `resource`, and few others.
    fn near(&self, resource: &Resource) -> Vec<Member<'a>> {
        let sorted = self.by_affixes.get_or_init(|| {
            [0, 1].map(|side| {
                let mut members = self.members.clone();
                members.sort_by(|(_, one), (_, other)| outward(one, side).cmp(outward(other, side)));
                members
            })
        });
        let ranges = |side: usize| {
            let (members, count) = (&sorted[side], outward(resource, side).len());
            // Those whose affixes are the first few of its own, and those that have all of them and more.
            Vec::from_iter((0..=count).map(|length| {
                let wanted = || outward(resource, side).take(length);
                let compared = if length == count { length } else { usize::MAX };
                let order = |(_, other): &Member<'a>| outward(other, side).take(compared).cmp(wanted());
                &members
                    [members.partition_point(|it| order(it).is_lt())..members.partition_point(|it| order(it).is_le())]
            }))
        };
        let fewer = [0, 1].map(ranges).into_iter().min_by_key(|ranges| ranges.iter().map(|it| it.len()).sum::<usize>());
        fewer.unwrap_or_default().concat()
    }
}

/// Its prefixes or its suffixes, outermost first.
fn outward(resource: &Resource, side: usize) -> impl ExactSizeIterator<Item = &Text> {
    [&resource.prefixes, &resource.suffixes][side].iter().rev()
}

/// Whether their outermost prefixes and suffixes are the same, as far as both have any.
fn are_alike(one: &Resource, other: &Resource, none_fits_any: bool) -> bool {
    [0, 1].into_iter().all(|side| {
        let (one, other) = (outward(one, side), outward(other, side));
        (none_fits_any || (one.len() == 0) == (other.len() == 0)) && one.zip(other).all(|(one, other)| one == other)
    })
}
