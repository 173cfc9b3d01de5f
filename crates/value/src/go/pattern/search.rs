//! Finding matches by backtracking. No fork is tried twice at one position, so the time is linear in the text.

use std::ops::Range;

use super::Meter;
use super::classes::is_word;
use super::parser::Place;
use super::program::{Program, Step};
use crate::Fault;

type Result<T> = std::result::Result<T, Fault>;

const UNSET: u32 = u32::MAX;
/// So many steps of a pattern are one of the meter's.
const BATCH: usize = 16;

/// What to do when a way fails.
enum Retreat {
    Resume { step: u32, at: u32 },
    Restore { note: u32, at: u32 },
}

pub struct Search<'s> {
    program: &'s Program,
    text: &'s [u8],
    /// A bit for each position and fork.
    tried: Vec<u64>,
    retreats: Vec<Retreat>,
    notes: Vec<u32>,
    /// Where the next match may start.
    start: usize,
    last_end: Option<usize>,
    steps: usize,
}

impl<'s> Search<'s> {
    pub fn new(program: &'s Program, text: &'s [u8], meter: &mut impl Meter) -> Result<Self> {
        let words = (text.len() + 1).saturating_mul(program.forks as usize).div_ceil(64);
        meter.room_for(words.saturating_mul(8))?;
        meter.scan(words)?;
        let (tried, retreats, notes) = (vec![0; words], Vec::new(), vec![UNSET; 2 * program.groups]);
        Ok(Self { program, text, tried, retreats, notes, start: 0, last_end: None, steps: 0 })
    }

    /// Of the last match.
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        let pair = self.notes.chunks(2).nth(number).filter(|pair| !pair.contains(&UNSET))?;
        Some(pair[0] as usize..pair[1] as usize)
    }

    /// An empty match right after another does not count.
    pub fn next(&mut self, meter: &mut impl Meter) -> Result<Option<Range<usize>>> {
        let is_anchored = matches!(self.program.steps[0], Step::At(Place::Start));
        meter.spend(2)?;
        self.notes.fill(UNSET);
        while self.start <= if is_anchored { 0 } else { self.text.len() } {
            let (start, end) = (self.start, self.match_at(meter)?);
            self.start = end
                .filter(|end| *end > start)
                .unwrap_or_else(|| start + self.char_at(start).map_or(1, |(_, length)| length));
            let Some(end) = end else { continue };
            // Only the forks that were tried past the match are known to fail.
            let forks = self.program.forks as usize;
            meter.spend((forks + self.notes.len()) / BATCH)?;
            (end * forks..(end + 1) * forks).for_each(|bit| self.tried[bit / 64] &= !(1 << (bit % 64)));
            if self.last_end.replace(end) != Some(end) {
                (self.notes[0], self.notes[1]) = (start as u32, end as u32);
                return Ok(Some(start..end));
            }
            self.notes.fill(UNSET);
        }
        Ok(None)
    }

    #[inline]
    fn char_at(&self, at: usize) -> Option<(char, usize)> {
        let first = *self.text.get(at)?;
        if first.is_ascii() {
            return Some((first.into(), 1));
        }
        // To Go, each byte that is not UTF-8 is a character of its own.
        let (char, length) = bstr::decode_utf8(&self.text[at..]);
        Some(char.map_or((char::REPLACEMENT_CHARACTER, 1), |char| (char, length)))
    }

    fn is_at(&self, place: Place, at: usize) -> bool {
        let (before, after) = (self.text[..at].last(), self.text.get(at));
        match place {
            Place::Start => before.is_none(),
            Place::End => after.is_none(),
            Place::LineStart => before.is_none_or(|byte| *byte == b'\n'),
            Place::LineEnd => after.is_none_or(|byte| *byte == b'\n'),
            Place::WordEdge(is_wanted) => (before.is_some_and(is_word) != after.is_some_and(is_word)) == is_wanted,
        }
    }

    /// The end of the preferred match that starts at `self.start`.
    fn match_at(&mut self, meter: &mut impl Meter) -> Result<Option<usize>> {
        let (program, mut step, mut at) = (self.program, 0, self.start);
        self.retreats.clear();
        loop {
            self.steps += 1;
            if self.steps.is_multiple_of(BATCH) {
                meter.spend(1)?;
                meter.room_for(size_of_val(&self.retreats[..]))?;
            }
            step += 1;
            let advance = match program.steps[step as usize - 1] {
                Step::Match => return Ok(Some(at)),
                Step::Char(wanted) => self.char_at(at).filter(|(char, _)| *char == wanted).map(|(_, length)| length),
                Step::Set(set) => self
                    .char_at(at)
                    .filter(|(char, _)| program.sets[set as usize].contains(*char))
                    .map(|(_, length)| length),
                Step::At(place) => self.is_at(place, at).then_some(0),
                Step::Note(note) => {
                    let earlier = std::mem::replace(&mut self.notes[note as usize], at as u32);
                    self.retreats.push(Retreat::Restore { note, at: earlier });
                    Some(0)
                }
                Step::Jump(target) => {
                    step = target;
                    Some(0)
                }
                Step::Fork { number, first, second } => self.is_untried(number, at).then(|| {
                    self.retreats.push(Retreat::Resume { step: second, at: at as u32 });
                    step = first;
                    0
                }),
            };
            match advance {
                Some(length) => at += length,
                None if let Some(other_way) = self.retreat() => (step, at) = other_way,
                None => return Ok(None),
            }
        }
    }

    fn is_untried(&mut self, fork: u32, at: usize) -> bool {
        let bit = at * self.program.forks as usize + fork as usize;
        let (word, mask) = (&mut self.tried[bit / 64], 1 << (bit % 64));
        std::mem::replace(word, *word | mask) & mask == 0
    }

    fn retreat(&mut self) -> Option<(u32, usize)> {
        loop {
            match self.retreats.pop()? {
                Retreat::Resume { step, at } => return Some((step, at as usize)),
                Retreat::Restore { note, at } => self.notes[note as usize] = at,
            }
        }
    }
}
