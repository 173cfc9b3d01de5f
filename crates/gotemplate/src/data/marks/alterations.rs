//! What spoilt a written value on its way through the templates.

use std::collections::HashSet;

use super::{Entry, Mark, Marks};
use manifestry_value::Node;

/// How a value came to be other text than was written, though no template asked for that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change<'a> {
    /// Go read it as a number or boolean, and printed this.
    Respelled(&'a str),
    /// `printf` put its complaint, such as `%!s(float64=5432)`, in the text.
    Misformatted,
    /// YAML took some of its characters for syntax.
    Misread,
}

/// One written value that is spoilt.
#[derive(Clone, Copy)]
pub struct Altered<'a> {
    pub written: &'a Node,
    pub change: Change<'a>,
    /// Otherwise it is the chart's own.
    pub is_users: bool,
}

impl Mark {
    /// Whether these bytes are a user's own, from a string that YAML might not read back as it is.
    pub fn is_raw(self) -> bool {
        self.0 & Self::RAW != 0
    }

    #[must_use]
    pub fn raw_if(self, is_raw: bool) -> Self {
        Self(if is_raw { self.0 | Self::RAW } else { self.0 & !Self::RAW })
    }

    /// Whether it holds text that is spoilt.
    pub fn is_altered(self) -> bool {
        self.0 & Self::ALTERED != 0
    }

    /// For a result that is made from spoilt text and does not hold it, such as a checksum or a comparison.
    #[must_use]
    pub fn unaltered(self) -> Self {
        Self(self.0 & !Self::ALTERED)
    }
}

impl Marks {
    /// The mark for text in which the value that has `mark` is spoilt.
    pub fn altered(&mut self, mark: Mark, change: Change<'static>) -> Mark {
        if mark.index() == 0 {
            return mark;
        }
        self.changes.push((mark, change));
        self.add(Entry::Altered(self.changes.len() as u32 - 1)).after(mark).after(Mark(Mark::ALTERED))
    }

    /// Notes that Helm drops text of the value that has `mark`, which leaves no bytes to carry a mark.
    pub fn note_dropped(&mut self, mark: Mark, reason: &'static str) {
        if let Some((own, _)) = self.first_written(mark).filter(|(own, _)| self.is_users(*own)) {
            self.dropped.insert(own.raw_if(false), reason);
        }
    }

    pub fn has_dropped(&self) -> bool {
        !self.dropped.is_empty()
    }

    /// Why Helm dropped text of the user's value that has `mark`, if it did.
    pub fn why_dropped(&self, mark: Mark) -> Option<&'static str> {
        self.dropped.get(&mark).copied()
    }

    pub fn has_alterations(&self) -> bool {
        !self.changes.is_empty() || self.has_respelled()
    }

    /// The first value that went into `mark`, and its own mark.
    pub fn first_written(&self, mut mark: Mark) -> Option<(Mark, &Node)> {
        loop {
            mark = match self.entry(mark)? {
                Entry::Both(first, _) => *first,
                Entry::Respelled(spelling) => self.spellings[*spelling as usize].0,
                Entry::Altered(change) => self.changes[*change as usize].0,
                _ => return Some((mark, self.node(mark)?)),
            };
        }
    }

    /// The spoilt values in text that has these marks.
    pub fn alterations(&self, marks: impl IntoIterator<Item = Mark>) -> Vec<Altered<'_>> {
        let mut waiting = Vec::from_iter(marks.into_iter().filter(|mark| mark.is_altered()));
        let (mut seen, mut found) = (HashSet::<usize, foldhash::fast::RandomState>::default(), Vec::new());
        while let Some(mark) = waiting.pop() {
            let change = match self.entry(mark).filter(|_| mark.is_altered() && seen.insert(mark.index())) {
                Some(Entry::Both(left, right)) => {
                    waiting.extend([*right, *left]);
                    continue;
                }
                Some(Entry::Respelled(spelling)) => Change::Respelled(&self.spellings[*spelling as usize].1),
                Some(Entry::Altered(change)) => self.changes[*change as usize].1,
                _ => continue,
            };
            let written = self.first_written(mark);
            found.extend(written.map(|(own, written)| Altered { written, change, is_users: self.is_users(own) }));
        }
        found
    }

    /// Whether `mark` is of a user's value or key, or is made of several marks and so may be.
    pub fn may_be_users(&self, mark: Mark) -> bool {
        self.is_users(mark) || !matches!(self.entry(mark), None | Some(Entry::Written(_) | Entry::Key(_)))
    }
}
