//! Which stored result each call should get, now that its fields are known.

use std::collections::{HashMap, HashSet, VecDeque};

use super::pass::{Call, Choice};
use super::state::Entry;
use crate::chart::Reach;
use crate::model::Digest;

/// One way in which a call and an entry of the same signature can be found to be the same.
#[derive(Clone, Copy)]
struct Round {
    /// The field that they share is a Secret's. A password matters more than the checksum of it.
    in_secret: bool,
    /// The entry reached it in the last render, and not only some time before.
    is_current: bool,
    by_label: bool,
    by_owner: bool,
}

/// One choice for each call. No entry is chosen twice.
pub(super) fn choose(pool: &[Option<Entry>], calls: &[Call], reaches: &[Reach]) -> Vec<Choice> {
    let is_as_before = |call: &Call| {
        let entry = call.given.entry.and_then(|entry| pool[entry].as_ref());
        entry.is_some_and(|entry| {
            (entry.label, entry.owner) == (call.label, call.owner) && entry.fields == call.fields(reaches)
        })
    };
    let entries = match calls.iter().all(is_as_before) {
        true => calls.iter().map(|call| call.given.entry).collect(),
        false => assign(pool, calls, reaches),
    };
    let choice = |(number, entry)| Choice { entry, is_open: is_in_name(number, &calls[number], reaches) };
    entries.into_iter().enumerate().map(choice).collect()
}

fn assign(pool: &[Option<Entry>], calls: &[Call], reaches: &[Reach]) -> Vec<Option<usize>> {
    let (mut chosen, mut taken) = (vec![None; calls.len()], HashSet::new());
    let flags = || [true, false].into_iter();
    let rounds = flags().flat_map(|in_secret| {
        flags().flat_map(move |is_current| {
            let likeness = [(true, true), (true, false), (false, true), (false, false)];
            likeness.map(|(by_label, by_owner)| Round { in_secret, is_current, by_label, by_owner })
        })
    });
    for round in rounds {
        let label = |label: Digest, owner: Digest| (round.by_label.then_some(label), round.by_owner.then_some(owner));
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for (index, entry) in pool.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.as_ref()?))) {
            let fields = if round.is_current { &entry.fields } else { &entry.former };
            // A result that is never output is kept too, since it may steer the chart, or take long to make.
            for field in fields.iter().map(Some).chain((!entry.has_been_output()).then_some(None)) {
                waiting
                    .entry((&entry.function, entry.arguments, field, label(entry.label, entry.owner)))
                    .or_default()
                    .push_back(index);
            }
        }
        for (call, chosen) in calls.iter().zip(&mut chosen).filter(|(_, chosen)| chosen.is_none()) {
            let own =
                call.reaches.iter().map(|reach| &reaches[*reach]).filter(|it| it.is_in_secret || !round.in_secret);
            let mut fields =
                own.flat_map(|reach| &reach.identities).map(Some).chain(call.reaches.is_empty().then_some(None));
            let (function, arguments) = &call.id.0;
            *chosen = fields.find_map(|field| {
                let entries = waiting.get_mut(&(function, *arguments, field, label(call.label, call.owner)))?;
                std::iter::from_fn(|| entries.pop_front()).find(|entry| taken.insert(*entry))
            });
        }
    }
    chosen
}

/// Neither a checksum nor a part in a name opens the password that it is of.
fn is_in_name(number: usize, call: &Call, reaches: &[Reach]) -> bool {
    let own = || call.reaches.iter().map(|reach| &reaches[*reach]);
    let is_only_digested = || own().all(|reach| reach.calls[&number] && !reach.is_in_secret);
    let shows = |name: &Reach| {
        name.text.to_lowercase().contains(&call.result.to_lowercase()) || !own().any(|reach| reach.is_in_secret)
    };
    own().any(|reach| reach.is_name && !reach.calls[&number] && shows(reach))
        || (own().any(|it| it.is_name) && is_only_digested())
}

impl Call {
    /// The identities of its fields, sorted.
    pub(super) fn fields(&self, reaches: &[Reach]) -> Vec<String> {
        let mut fields = Vec::from_iter(self.reaches.iter().flat_map(|reach| reaches[*reach].identities.clone()));
        fields.sort();
        fields.dedup();
        fields
    }
}
