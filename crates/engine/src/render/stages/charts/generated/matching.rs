//! Which stored result each call should get, now that its fields are known.

use std::collections::{HashMap, HashSet, VecDeque};

use super::pass::{Call, Choice};
use super::state::Entry;
use crate::chart::Reach;
use crate::model::Digest;

/// What a call and an entry have in common, besides their signature and a field.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Exact,
    Label,
    Owner,
    /// Only the user, if there is one. Within that, their order decides.
    Item,
    /// The call fills the field, so there is no other user to take it from.
    Alone,
}

/// When an entry reached a field.
#[derive(Clone, Copy, PartialEq)]
enum When {
    Last,
    Earlier,
    /// It is kept all the same, since it may steer the chart, or take long to make.
    Never,
}

/// Best first.
const ROUNDS: [(When, Likeness); 9] = [
    (When::Last, Likeness::Exact),
    (When::Last, Likeness::Label),
    (When::Last, Likeness::Owner),
    (When::Last, Likeness::Item),
    (When::Last, Likeness::Alone),
    (When::Earlier, Likeness::Exact),
    (When::Earlier, Likeness::Item),
    (When::Never, Likeness::Exact),
    (When::Never, Likeness::Alone),
];

impl Likeness {
    fn key(self, label: Digest, owner: Digest, item: Option<Digest>) -> [Option<Digest>; 2] {
        match self {
            Self::Exact => [Some(label), Some(owner)],
            Self::Label => [Some(label), item],
            Self::Owner => [None, Some(owner)],
            Self::Item => [None, item],
            Self::Alone => [None, None],
        }
    }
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
    // A Secret's fields go first, since a password matters more than the checksum of it.
    let in_secrets = ROUNDS.iter().filter(|(when, _)| *when != When::Never).map(|round| (true, round));
    for (in_secret, &(when, likeness)) in in_secrets.chain(ROUNDS.iter().map(|round| (false, round))) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (index, entry) in pool.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.as_ref()?))) {
            let fields = match when {
                When::Last => Vec::from_iter(entry.fields.iter().map(Some)),
                When::Earlier => Vec::from_iter(entry.former.iter().map(Some)),
                When::Never => Vec::from_iter((!entry.has_been_output()).then_some(None)),
            };
            let key = likeness.key(entry.label, entry.owner, entry.item);
            for field in fields {
                waiting.entry((&entry.function, entry.arguments, field, key)).or_default().push_back((index, entry));
            }
        }
        for (call, chosen) in calls.iter().zip(&mut chosen).filter(|(_, chosen)| chosen.is_none()) {
            let is_sure = call.item.is_some() || (when == When::Last && !call.generation.turns.is_in_loop);
            let counts = |reach: &&Reach| match likeness {
                _ if in_secret && !reach.is_in_secret => false,
                Likeness::Item => is_sure || reach.is_whole,
                Likeness::Alone => reach.is_whole,
                _ => true,
            };
            let own = call.reaches.iter().map(|reach| &reaches[*reach]).filter(counts);
            let fields = match when {
                // Version 0.2 took a draw that picks a character for one that is never output.
                When::Never => Vec::from_iter((call.reaches.is_empty() || likeness == Likeness::Exact).then_some(None)),
                _ => Vec::from_iter(own.flat_map(|reach| &reach.identities).map(Some)),
            };
            let ((function, arguments), key) = (&call.id.0, likeness.key(call.label, call.owner, call.item));
            let is_own = |entry: &Entry| when == When::Never || entry.item.zip(call.item).is_none_or(|(a, b)| a == b);
            *chosen = fields.into_iter().find_map(|field| {
                let entries = waiting.get_mut(&(function, *arguments, field, key))?;
                let mut entries = std::iter::from_fn(|| entries.pop_front());
                entries.find(|(index, entry)| is_own(entry) && taken.insert(*index)).map(|(index, _)| index)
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
