//! One run of a chart, whose calls for time and randomness are answered and noted.

use std::collections::{HashMap, HashSet, VecDeque};

use jiff::Timestamp;

use super::state::Entry;
use crate::chart::{Generation, Outside, Reach};
use crate::model::Digest;

/// A function and the digest of its arguments.
pub(super) type Signature = (String, Digest);
/// The nth call of a signature, which mostly is the same call in the next pass.
pub(super) type CallId = (Signature, usize);
pub(super) type Plan = HashMap<CallId, Choice>;
/// What earlier passes made, since a key takes long to make.
pub(super) type Fresh = HashMap<CallId, String>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Choice {
    /// Its place in the pool; without one the result is new.
    pub entry: Option<usize>,
    /// It is part of an object's name, and so no secret.
    pub is_open: bool,
}

pub(super) struct Call {
    pub id: CallId,
    pub generation: Generation,
    pub given: Choice,
    pub result: String,
    /// Of the text before it on its line, which tells apart calls that reach the same field.
    pub label: Digest,
    /// Of its loops' items and its line's headings, which tell apart those with the same label.
    pub owner: Digest,
    /// Of the names of its loops' items. Calls that differ in it are for different users.
    pub item: Option<Digest>,
    /// The entry of its authority, if that has no key to sign with. Its result is then only a placeholder.
    pub unsigned_by: Option<usize>,
    /// The places of its fields among the render's reaches.
    pub reaches: Vec<usize>,
}

impl Call {
    /// What a chart can print of its result: all of it, or a certificate and its key.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        pieces(&self.result)
    }

    /// The identities of its fields, sorted.
    pub fn fields(&self, reaches: &[Reach]) -> Vec<String> {
        let mut fields = Vec::from_iter(self.reaches.iter().flat_map(|reach| reaches[*reach].identities.clone()));
        fields.sort();
        fields.dedup();
        fields
    }
}

pub(super) fn pieces(result: &str) -> impl Iterator<Item = &str> {
    let (first, last) = result.split_at(result.rfind("-----BEGIN ").unwrap_or(0));
    [first, last].into_iter().map(str::trim).filter(|piece| !piece.is_empty())
}

pub(super) struct Pass<'a> {
    pool: &'a [Option<Entry>],
    plan: &'a Plan,
    fresh: &'a mut Fresh,
    outside: &'a mut dyn Outside,
    /// The entries that were in use and that the plan gives to no call, in the order of their use.
    guesses: HashMap<Signature, VecDeque<usize>>,
    counts: HashMap<Signature, usize>,
    /// From `recall` to `record`.
    running: Option<(CallId, Choice, Option<usize>)>,
    calls: Vec<Call>,
}

impl<'a> Pass<'a> {
    pub fn new(pool: &'a [Option<Entry>], plan: &'a Plan, fresh: &'a mut Fresh, outside: &'a mut dyn Outside) -> Self {
        let planned: HashSet<usize> = plan.values().filter_map(|choice| choice.entry).collect();
        let mut guesses = HashMap::<_, VecDeque<_>>::new();
        for (index, entry) in pool.iter().enumerate().filter(|(index, _)| !planned.contains(index)) {
            if let Some(entry) = entry.as_ref().filter(|entry| entry.is_used) {
                guesses.entry(entry.signature()).or_default().push_back(index);
            }
        }
        Self { pool, plan, fresh, outside, guesses, counts: HashMap::new(), running: None, calls: Vec::new() }
    }

    pub fn finish(mut self, reaches: &[Reach]) -> Vec<Call> {
        for (index, reach) in reaches.iter().enumerate() {
            reach.calls.keys().for_each(|call| self.calls[*call].reaches.push(index));
        }
        self.calls
    }

    fn guess(&mut self, signature: &Signature) -> Choice {
        let entry = self.guesses.get_mut(signature).and_then(VecDeque::pop_front);
        Choice { entry, is_open: entry.and_then(|entry| self.pool[entry].as_ref()).is_some_and(|entry| entry.is_open) }
    }
}

impl Outside for Pass<'_> {
    fn now(&mut self) -> Timestamp {
        self.outside.now()
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        self.outside.random(bytes)
    }

    fn recall(&mut self, call: &Generation) -> Option<Vec<u8>> {
        let signature = (call.function.to_owned(), Digest::of(call.arguments));
        let count = self.counts.entry(signature.clone()).or_default();
        let id = (signature, std::mem::replace(count, *count + 1));
        let choice = self.plan.get(&id).copied().unwrap_or_else(|| self.guess(&id.0));
        let stored = choice.entry.and_then(|entry| self.pool[entry].as_ref()).map(|entry| &entry.result);
        let mut authorities = call.made_from.iter().filter_map(|earlier| self.calls[*earlier].given.entry);
        let lacks_key = |entry: &usize| self.pool[*entry].as_ref().is_some_and(|entry| entry.lacks_key);
        let unsigned_by = authorities.find(lacks_key).filter(|_| stored.is_none() && call.is_signed());
        let block = |label| format!("-----BEGIN {label}-----\nunsigned{}\n-----END {label}-----\n", self.calls.len());
        let placeholder = unsigned_by.map(|_| block("CERTIFICATE") + &block("PRIVATE KEY"));
        let result = stored.or_else(|| self.fresh.get(&id)).cloned().or(placeholder);
        self.running = Some((id, choice, unsigned_by));
        result.map(String::into_bytes)
    }

    fn record(&mut self, generation: Generation, result: &[u8]) -> bool {
        let (id, given, unsigned_by) = self.running.take().expect("every call is first offered to `recall`");
        let (result, is_secret) = (String::from_utf8_lossy(result).into_owned(), generation.is_secret);
        if given.entry.is_none() && unsigned_by.is_none() {
            self.fresh.insert(id.clone(), result.clone());
        }
        let (owner, item) = (Digest::of(generation.turns.all), generation.turns.names.map(Digest::of));
        let (label, reaches) = (Digest::ZERO, Vec::new());
        self.calls.push(Call { id, generation, given, result, label, owner, item, unsigned_by, reaches });
        is_secret && !given.is_open
    }

    fn label(&mut self, first: usize, line: &[u8], heading: &[u8]) {
        for call in &mut self.calls[first..] {
            for (digest, text) in [(&mut call.label, line), (&mut call.owner, heading)] {
                if !text.is_empty() {
                    *digest = Digest::of([digest.to_string().as_bytes(), text].concat());
                }
            }
        }
    }
}
