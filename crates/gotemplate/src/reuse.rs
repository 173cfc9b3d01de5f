//! What named templates have printed, so that a call with the same argument need not run again.
//!
//! Charts call their helpers for names and labels hundreds of times, and include whole files to take their checksums.
//! A template sees nothing but its argument, so it prints the same text with the same marks, unless it changes a map,
//! makes a random value or reads `.Template`. Such a call is not kept. Nothing here outlives one render.
//!
//! An argument is compared by its content, down to the maps that the files' `.` reaches. Those are *shared*: they are
//! compared by address, and a change to any of them forgets all calls.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::meter::Cost;
use crate::{Buffer, Key, Map, Value};

/// Of keys and texts together. When it is reached, all is forgotten.
const MAX_BYTES: usize = 8 << 20;
/// A call with a larger argument is simply run.
const MAX_KEY_BYTES: usize = 2048;
/// Lists can hold each other many times over, so walks are bounded. Past either bound nothing more is reused.
const MAX_SHARED: usize = 2_000_000;
const MAX_NESTING: usize = 128;
/// Keeping a call costs about as much as this many steps.
const FEWEST_STEPS: usize = 8;

/// The number of the first call whose argument reached a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GivenTo(u32);

impl GivenTo {
    const ALL: Self = Self(0);
    const NONE: Self = Self(u32::MAX);

    /// A map that was shared while it was unopened has been opened, and holds `value`.
    pub fn hand_down(self, value: &Value) {
        match value {
            _ if self != Self::ALL => {}
            Value::List(list) => list.iter().for_each(|item| self.hand_down(item)),
            Value::Map(map) => map.given_to().set(self),
            _ => {}
        }
    }
}

impl Default for GivenTo {
    fn default() -> Self {
        Self::NONE
    }
}

#[derive(Default)]
pub(crate) struct Reuse {
    is_on: bool,
    printed: HashMap<Box<[u8]>, Printed, foldhash::fast::RandomState>,
    bytes: usize,
    /// The keys of the running calls, end to end.
    keys: Vec<u8>,
    calls: u32,
    shared_values: usize,
    /// The earliest call that was given a map which has changed since the innermost running call began.
    changed: GivenTo,
    is_template_read: Rc<Cell<bool>>,
}

pub(crate) struct Printed {
    pub text: Buffer,
    pub cost: Cost,
}

/// A call that is running, with the state of the call around it.
pub(crate) struct Call {
    number: GivenTo,
    key_start: usize,
    outer_changed: GivenTo,
    outer_read_template: bool,
}

pub(crate) enum Lookup<'a> {
    Known(&'a Printed),
    New(Call),
    /// Its argument cannot be compared.
    Unfit,
}

impl Reuse {
    pub fn on() -> Self {
        Self { is_on: true, ..Self::default() }
    }

    /// Sets `.Template`, the one field of `dot` that differs from file to file.
    pub fn start_file(&mut self, dot: &Map, template: Map) {
        if dot.remove("Template").is_none() {
            self.forget();
        }
        self.share(&dot.clone().into(), 0);
        template.given_to().set(self.next_call());
        dot.insert(Key::watched("Template", self.is_template_read.clone()), template);
    }

    /// `map` is about to lose an entry, or to get `added`.
    pub fn note_change(&mut self, map: &Map, added: Option<&Value>) {
        let given_to = map.given_to().get();
        self.changed = self.changed.min(given_to);
        if given_to == GivenTo::ALL {
            self.forget();
            added.inspect(|value| self.share(value, 0));
        }
    }

    pub fn look_up(&mut self, template: usize, dot: &Value) -> Lookup<'_> {
        if !self.is_on {
            return Lookup::Unfit;
        }
        let (number, key_start) = (self.next_call(), self.keys.len());
        self.keys.extend((template as u32).to_ne_bytes());
        let is_fit = ArgumentKey { bytes: &mut self.keys, end: key_start + MAX_KEY_BYTES, call: number }.add(dot);
        let found = match is_fit.map(|()| self.printed.get(&self.keys[key_start..])) {
            None => Lookup::Unfit,
            Some(Some(printed)) => Lookup::Known(printed),
            Some(None) => {
                let outer_changed = std::mem::take(&mut self.changed);
                let outer_read_template = self.is_template_read.replace(false);
                return Lookup::New(Call { number, key_start, outer_changed, outer_read_template });
            }
        };
        self.keys.truncate(key_start);
        found
    }

    /// Ends `call`, which printed `out` from `start` on. It has no `cost` if it made a random value or read the time.
    pub fn finish(&mut self, call: Call, out: &Buffer, start: usize, cost: Option<Cost>) {
        let is_pure = self.changed > call.number && !self.is_template_read.get();
        if let Some(cost) = cost.filter(|cost| is_pure && cost.steps >= FEWEST_STEPS && out.len() - start < MAX_BYTES) {
            let (key, text) = (Box::<[u8]>::from(&self.keys[call.key_start..]), out.tail(start));
            if self.bytes > MAX_BYTES {
                self.forget();
            }
            self.bytes += size_of::<Printed>() + key.len() + text.size();
            self.printed.insert(key, Printed { text, cost });
        }
        self.keys.truncate(call.key_start);
        self.changed = self.changed.min(call.outer_changed);
        self.is_template_read.update(|is_read| is_read || call.outer_read_template);
    }

    fn next_call(&mut self) -> GivenTo {
        // The limit of steps keeps this far from the top.
        self.calls += 1;
        GivenTo(self.calls)
    }

    fn forget(&mut self) {
        // Clearing would keep a large table's capacity, and walk all of it at each later change.
        (self.printed, self.bytes) = Default::default();
    }

    fn share(&mut self, value: &Value, depth: usize) {
        self.shared_values += 1;
        self.is_on &= depth < MAX_NESTING && self.shared_values < MAX_SHARED;
        match value {
            _ if !self.is_on => {}
            Value::List(list) => list.iter().for_each(|item| self.share(item, depth + 1)),
            Value::Map(map) if map.given_to().replace(GivenTo::ALL) != GivenTo::ALL && !map.is_unopened() => {
                map.peek_each(|_, item| {
                    self.share(item, depth + 1);
                    Some(())
                });
            }
            _ => {}
        }
    }
}

/// Writes all that a template can tell of a value, or that its output can inherit from it.
struct ArgumentKey<'a> {
    bytes: &'a mut Vec<u8>,
    end: usize,
    call: GivenTo,
}

impl ArgumentKey<'_> {
    fn add(&mut self, value: &Value) -> Option<()> {
        match value {
            Value::Missing => self.words([0]),
            Value::Nil(mark) => self.words([1, mark.bits()]),
            Value::Bool(flag, mark) => self.words([2, mark.bits(), u64::from(*flag)]),
            Value::Int(number, ty, mark) => self.words([3, mark.bits(), *number as u64, *ty as u64]),
            Value::Float(number, mark) => self.words([4, mark.bits(), number.to_bits()]),
            Value::Text(text) => {
                self.words([5, text.mark_if_empty().bits()])?;
                self.text(text.bytes())?;
                let mut pieces = text.pieces(0..text.len());
                pieces.try_for_each(|piece| {
                    self.words([piece.range.end as u64, piece.mark.bits() << 32 | piece.site.bits()])
                })
            }
            Value::List(list) => {
                self.words([6 + u64::from(list.is_nil), list.mark.bits(), address(list.ty), list.len() as u64])?;
                list.iter().try_for_each(|item| self.add(item))
            }
            Value::Map(map) => {
                self.words([8 + u64::from(map.is_nil), map.mark.bits(), address(map.ty)])?;
                if map.given_to().get() == GivenTo::ALL {
                    return self.words([u64::MAX, address(map.given_to())]);
                }
                // A walk sorts the whole map first, which nothing would pay for.
                (map.len() <= MAX_KEY_BYTES / 32).then_some(())?;
                map.given_to().update(|first| first.min(self.call));
                self.words([map.len() as u64])?;
                map.peek_each(|key, item| {
                    self.words([key.mark.bits(), key.watch().map_or(0, address)])?;
                    self.text(key.text.as_bytes())?;
                    self.add(item)
                })
            }
            Value::Bytes(_) | Value::Object(_) => None,
        }
    }

    fn words<const N: usize>(&mut self, words: [u64; N]) -> Option<()> {
        self.push(words.map(u64::to_ne_bytes).as_flattened())
    }

    fn text(&mut self, bytes: &[u8]) -> Option<()> {
        self.words([bytes.len() as u64])?;
        self.push(bytes)
    }

    fn push(&mut self, bytes: &[u8]) -> Option<()> {
        (self.bytes.len() + bytes.len() <= self.end).then(|| self.bytes.extend_from_slice(bytes))
    }
}

fn address<T>(place: &T) -> u64 {
    std::ptr::from_ref(place).addr() as u64
}
