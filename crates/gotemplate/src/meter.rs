//! What one render may spend. Every bound is a count, so the verdict never depends on the machine.

use super::{Error, Result};

/// A fuzzer would spend all its time on the inputs that run to a limit.
const FOR_FUZZING: usize = if cfg!(fuzzing) { 200 } else { 1 };
/// A step is about what one action or one call takes.
const MAX_STEPS: usize = 10_000_000 / FOR_FUZZING;
/// All that is made counts, also what is dropped again.
const MAX_MEMORY: usize = (384 << 20) / FOR_FUZZING;
const MAX_TEXT: usize = (64 << 20) / FOR_FUZZING;
/// How deep a value may nest where it is walked. A map that holds itself ends here.
const MAX_NESTING: usize = 256;
/// In units of one 2048-bit RSA key, which is 100.
const MAX_KEY_WORK: usize = if cfg!(fuzzing) { 20 } else { 30_000 };
/// Reaching the limit would take half a minute, so past this much a rehearsal finds out whether the render will.
const UNREHEARSED_KEY_WORK: usize = 600;
const BYTES_PER_STEP: usize = 64;

#[derive(Debug, Default)]
pub struct Meter {
    steps: usize,
    memory: usize,
    key_work: usize,
    is_rehearsal: bool,
}

/// What a part of a render spent.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cost {
    pub steps: usize,
    pub memory: usize,
}

impl Meter {
    pub(crate) fn reading(&self) -> Cost {
        Cost { steps: self.steps, memory: self.memory }
    }

    pub(crate) fn since(&self, reading: Cost) -> Cost {
        Cost { steps: self.steps - reading.steps, memory: self.memory - reading.memory }
    }

    /// Work that is reused costs the same again, so that reuse changes no verdict.
    pub(crate) fn repeat(&mut self, cost: Cost) -> Result<()> {
        self.spend(cost.steps)?;
        self.allocate(cost.memory)
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            return Err(Error::limit("the templates take more than the limit of 10,000,000 steps"));
        }
        Ok(())
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Pays for one pass over `bytes` of text.
    pub fn scan(&mut self, bytes: usize) -> Result<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// Pays for going through text by character, and asks for room for what that makes, escapes included.
    pub fn rewrite(&mut self, bytes: usize) -> Result<()> {
        self.room_for(bytes.saturating_mul(4))?;
        self.scan(bytes * 4)
    }

    /// Pays for reading text into a tree.
    pub fn parse(&mut self, bytes: usize) -> Result<()> {
        self.rewrite(bytes.saturating_mul(2))
    }

    #[inline]
    pub fn allocate(&mut self, bytes: usize) -> Result<()> {
        self.memory = self.memory.saturating_add(bytes);
        self.room_for(0)
    }

    /// Asks before making a value whose size the arguments' size does not bound. It is paid for when it is returned.
    #[inline]
    pub fn room_for(&self, bytes: usize) -> Result<()> {
        if bytes > MAX_TEXT {
            return Err(Error::limit("a text or list is larger than the limit of 64 MiB"));
        }
        if self.memory.saturating_add(bytes) > MAX_MEMORY {
            return Err(Error::limit("the templates make more than the limit of 384 MiB of text, lists and maps"));
        }
        Ok(())
    }

    /// Every walk of a value calls this for each node, with the node's depth.
    pub fn visit(&mut self, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(Error::limit("a value nests deeper than the limit of 256 levels; does a map hold itself?"));
        }
        self.spend(1)
    }

    /// Functions pay through `Context::spend_on_keys`, which looks ahead first.
    pub(super) fn add_key_work(&mut self, units: usize) -> Result<()> {
        self.key_work = self.key_work.saturating_add(units);
        if self.key_work > MAX_KEY_WORK {
            return Err(Error::limit(
                "the templates make more keys and password hashes than the limit of 300 RSA keys",
            ));
        }
        Ok(())
    }

    /// In a rehearsal, keys and slow hashes are paid for but not made, and the output is dropped.
    pub(super) fn is_rehearsal(&self) -> bool {
        self.is_rehearsal
    }

    /// The meter for a rehearsal, once one is due. The render's memory is still in use meanwhile.
    pub(super) fn rehearsal(&self) -> Option<Self> {
        let is_due = self.key_work >= UNREHEARSED_KEY_WORK;
        is_due.then(|| Self { memory: self.memory, is_rehearsal: true, ..Self::default() })
    }
}
