//! Where values came from. A mark is four bytes, so that every scalar and span can afford one.

mod alterations;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use smol_str::SmolStr;

use super::Text;
pub use alterations::{Altered, Change};
use manifestry_value::{Key, Node, Origin, Reading};

/// An entry of one render's [`Marks`], and some flags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Mark(u32);

impl Mark {
    /// Of what a template wrote itself.
    pub const NONE: Self = Self(0);
    const SECRET: u32 = 1 << 31;
    /// The value is a user's number or boolean, untouched, so printing it may change its spelling.
    const VERBATIM: u32 = 1 << 30;

    /// Time or randomness went into it.
    const GENERATED: u32 = 1 << 29;
    const RAW: u32 = 1 << 28;
    const ALTERED: u32 = 1 << 27;
    const FLAGS: u32 = Self::SECRET | Self::VERBATIM | Self::GENERATED | Self::RAW | Self::ALTERED;

    pub fn is_generated(self) -> bool {
        self.0 & Self::GENERATED != 0
    }

    /// With the flags that whatever is computed from `source` inherits.
    fn after(self, source: Self) -> Self {
        Self(self.0 | (source.0 & (Self::SECRET | Self::GENERATED | Self::ALTERED)))
    }

    pub fn is_secret(self) -> bool {
        self.0 & Self::SECRET != 0
    }

    #[must_use]
    pub fn secret_if(self, secret: bool) -> Self {
        if secret { Self(self.0 | Self::SECRET) } else { self }
    }

    #[must_use]
    pub fn verbatim(self) -> Self {
        Self(self.0 | Self::VERBATIM)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0.into()
    }

    fn index(self) -> usize {
        (self.0 & !Self::FLAGS) as usize
    }
}

enum Entry {
    Written(u32),
    Key(u32),
    Respelled(u32),
    Altered(u32),
    Generated(u32),
    /// A checksum of what is generated.
    Digested(Mark),
    Both(Mark, Mark),
}

/// One thing that went into a value.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    /// A node of a values file or layer.
    Written(Mark, &'a Node),
    /// A key of one.
    Key(&'a Origin),
    /// A user's scalar that Go prints otherwise than it was written. If it `is_kept`, we printed it as written.
    Respelled { written: &'a Node, printed: &'a str, is_kept: bool },
    /// The result of the render's nth call for time or randomness.
    Generated(usize),
}

#[derive(Default)]
pub struct MarkTable {
    entries: Vec<Entry>,
    nodes: Vec<Node>,
    keys: Vec<Origin>,
}

impl MarkTable {
    /// About the memory that it fills.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.nodes[..]) + size_of_val(&self.keys[..])
    }
}

#[derive(Default)]
pub struct Marks {
    /// The first entries, which are of a chart's defaults and serve all of its renders.
    base: Arc<MarkTable>,
    own: MarkTable,
    /// The last entry that is of the user's values. Those follow the base.
    users: usize,
    spellings: Vec<(Mark, SmolStr, bool)>,
    changes: Vec<(Mark, Change<'static>)>,
    dropped: HashMap<Mark, &'static str>,
    overridden: HashMap<usize, Vec<Mark>, foldhash::fast::RandomState>,
    /// See [`Marks::wrap`].
    wrapped: HashMap<String, Text>,
}

impl Marks {
    /// In which the marks of `base` hold too.
    pub fn after(base: &Arc<MarkTable>) -> Self {
        Self { base: base.clone(), ..Self::default() }
    }

    /// For marks that are only of written nodes and keys, and have no base themselves.
    pub fn into_table(self) -> Arc<MarkTable> {
        Arc::new(self.own)
    }

    pub(crate) fn base(&self) -> &Arc<MarkTable> {
        &self.base
    }

    pub fn count(&self) -> usize {
        self.base.entries.len() + self.own.entries.len()
    }

    fn add(&mut self, entry: Entry) -> Mark {
        self.own.entries.push(entry);
        Mark(self.count() as u32)
    }

    fn find(&self, mark: Mark) -> Option<(&Entry, &MarkTable)> {
        let index = mark.index().checked_sub(1)?;
        match index.checked_sub(self.base.entries.len()) {
            Some(own) => Some((self.own.entries.get(own)?, &self.own)),
            None => Some((&self.base.entries[index], &self.base)),
        }
    }

    fn entry(&self, mark: Mark) -> Option<&Entry> {
        self.find(mark).map(|(entry, _)| entry)
    }

    /// Whether it is of a template's text or of a default that replaced nothing, and so means the same in every render.
    pub(crate) fn is_charts_own(&self, mark: Mark) -> bool {
        // Not `index()`: a mark with any flag, such as that of a secret, must fall outside.
        let index = mark.0 as usize;
        index == 0 || (index <= self.base.entries.len() && !self.overridden.contains_key(&index))
    }

    pub fn written(&mut self, node: &Node) -> Mark {
        self.own.nodes.push(node.clone());
        let secret = node.as_scalar().is_some_and(|scalar| scalar.secret);
        self.add(Entry::Written(self.own.nodes.len() as u32 - 1)).secret_if(secret)
    }

    pub fn key(&mut self, key: &Key) -> Mark {
        self.own.keys.push(key.origin.clone());
        self.add(Entry::Key(self.own.keys.len() as u32 - 1)).secret_if(key.secret)
    }

    /// Where it was written, if `mark` is that of one node or key alone.
    pub fn origin(&self, mark: Mark) -> Option<&Origin> {
        match self.find(mark)? {
            (Entry::Key(key), table) => table.keys.get(*key as usize),
            _ => self.node(mark).map(|node| &node.origin),
        }
    }

    /// Says that all marks since the base are of the user's values, and no later one is.
    pub fn close_users(&mut self) {
        self.users = self.count();
    }

    pub fn is_users(&self, mark: Mark) -> bool {
        (self.base.entries.len() + 1..=self.users).contains(&mark.index())
    }

    pub fn generated(&mut self, call: usize) -> Mark {
        self.add(Entry::Generated(call as u32)).after(Mark(Mark::GENERATED))
    }

    /// The mark of a checksum of what has `mark`.
    pub fn digested(&mut self, mark: Mark) -> Mark {
        if mark.is_generated() { self.add(Entry::Digested(mark)).after(mark) } else { mark }
    }

    /// Notes what `outside` stands for, as base64 does, since its one mark cannot say which parts are generated.
    pub fn wrap(&mut self, outside: &str, inside: Text) {
        self.wrapped.insert(outside.to_owned(), inside);
    }

    pub fn unwrapped(&self, outside: &str) -> Option<&Text> {
        self.wrapped.get(outside)
    }

    /// The calls for time or randomness that went into these marks, each with whether only its checksum did.
    pub fn generations(&self, marks: impl IntoIterator<Item = Mark>) -> BTreeMap<usize, bool> {
        let mut waiting = Vec::from_iter(marks.into_iter().map(|mark| (mark, false)));
        let (mut seen, mut calls) = (HashSet::<_, foldhash::fast::RandomState>::default(), BTreeMap::new());
        while let Some((mark, is_digested)) = waiting.pop() {
            match self.entry(mark).filter(|_| mark.is_generated() && seen.insert((mark.index(), is_digested))) {
                Some(Entry::Both(left, right)) => waiting.extend([(*left, is_digested), (*right, is_digested)]),
                Some(Entry::Digested(inner)) => waiting.push((*inner, true)),
                Some(Entry::Altered(change)) => waiting.push((self.changes[*change as usize].0, is_digested)),
                Some(Entry::Generated(call)) => *calls.entry(*call as usize).or_insert(true) &= is_digested,
                _ => {}
            }
        }
        calls
    }

    /// The mark of what is computed from both.
    pub fn join(&mut self, left: Mark, right: Mark) -> Mark {
        let joined = match (left.index(), right.index()) {
            (0, only) | (only, 0) => Mark(only as u32),
            (one, other) if one == other => Mark(one as u32),
            _ => self.add(Entry::Both(left, right)),
        };
        joined.after(left).after(right)
    }

    /// The node, if `mark` is that of one node alone.
    pub fn node(&self, mark: Mark) -> Option<&Node> {
        if let (Entry::Written(node), table) = self.find(mark)? { table.nodes.get(*node as usize) } else { None }
    }

    /// The mark for `printed`, the text of a number or boolean that has `mark`.
    pub fn spelled(&mut self, mark: Mark, printed: &str, is_kept: bool) -> Mark {
        if mark.0 & Mark::VERBATIM == 0 || self.node(mark).and_then(Node::text).is_none_or(|text| text == printed) {
            return self.join(mark, Mark::NONE);
        }
        self.spellings.push((mark, printed.into(), is_kept));
        let spelled = self.add(Entry::Respelled(self.spellings.len() as u32 - 1)).secret_if(mark.is_secret());
        if is_kept { spelled } else { spelled.after(Mark(Mark::ALTERED)) }
    }

    /// The text of a user's number, if `mark` is that of one that is untouched.
    pub fn written_number(&self, mark: Mark) -> Option<SmolStr> {
        let scalar = self.node(mark).filter(|_| mark.0 & Mark::VERBATIM != 0)?.as_scalar()?;
        matches!(scalar.read(), Reading::Number(_)).then(|| scalar.text.clone())
    }

    /// The mark for a scalar that was read back from `text`. A user's is untouched again if that is its own text.
    pub fn reread(&self, mark: Mark, text: &str) -> Mark {
        let written = match self.entry(mark) {
            Some(Entry::Respelled(spelling)) => self.spellings[*spelling as usize].0,
            _ => mark,
        };
        let is_own = self.is_users(written) && self.node(written).and_then(Node::text) == Some(text);
        if is_own { written.verbatim().after(mark.unaltered()) } else { mark }
    }

    pub fn has_respelled(&self) -> bool {
        !self.spellings.is_empty()
    }

    /// Notes that `winner` took the place of `loser` when values were merged.
    pub fn overrides(&mut self, winner: Mark, loser: Mark) {
        if winner.index() == 0 || loser.index() == 0 || winner.index() == loser.index() {
            return;
        }
        let below: Vec<Mark> = self.overridden.get(&loser.index()).cloned().unwrap_or_default();
        let known = self.overridden.entry(winner.index()).or_default();
        for mark in std::iter::once(loser).chain(below) {
            if !known.contains(&mark) {
                known.push(mark);
            }
        }
    }

    /// What stood in the place of a written value, highest layer first.
    pub fn overridden(&self, mark: Mark) -> impl Iterator<Item = &Node> {
        self.overridden.get(&mark.index()).into_iter().flatten().filter_map(|below| self.node(*below))
    }

    /// All that went into these marks, each once, in the order of its use.
    pub fn causes(&self, marks: impl IntoIterator<Item = Mark>) -> Vec<Cause<'_>> {
        let mut waiting: Vec<Mark> = marks.into_iter().filter(|mark| mark.index() != 0).collect();
        waiting.reverse();
        let (mut seen, mut causes) = (HashSet::<usize, foldhash::fast::RandomState>::default(), Vec::new());
        while let Some(mark) = waiting.pop() {
            // Most texts have one mark, and need no set.
            let is_alone = waiting.is_empty() && seen.is_empty();
            match self.entry(mark).filter(|_| is_alone || seen.insert(mark.index())) {
                None => {}
                Some(Entry::Both(left, right)) => waiting.extend([*right, *left]),
                Some(Entry::Digested(inner)) => waiting.push(*inner),
                Some(Entry::Altered(change)) => waiting.push(self.changes[*change as usize].0),
                Some(Entry::Written(_)) => causes.extend(self.node(mark).map(|node| Cause::Written(mark, node))),
                Some(Entry::Key(_)) => causes.extend(self.origin(mark).map(Cause::Key)),
                Some(Entry::Generated(call)) => causes.push(Cause::Generated(*call as usize)),
                Some(Entry::Respelled(spelling)) => {
                    let (written, printed, is_kept) = &self.spellings[*spelling as usize];
                    causes.extend(self.node(*written).map(|written| Cause::Respelled {
                        written,
                        printed,
                        is_kept: *is_kept,
                    }));
                    waiting.push(*written);
                }
            }
        }
        causes
    }
}
