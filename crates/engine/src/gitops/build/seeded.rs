//! Time and randomness that are the same on both sides of a diff.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::chart::{Generation, Outside};
use crate::gitops::Options;
use crate::gitops::shared::Fingerprint;

/// Each call has a stream of its own, so a new call moves only the later ones that are just like it.
pub struct Seeded {
    seed: Fingerprint,
    now: Timestamp,
    /// How often each kind of call has been made.
    calls: HashMap<[u8; 32], u64>,
    stream: Fingerprint,
}

impl Seeded {
    /// `name` is the application's.
    pub fn new(options: Options<'_>, name: &str) -> Self {
        let seed = Fingerprint::default().add(options.seed).add(name).clone();
        Self { stream: seed.clone(), seed, now: options.now, calls: HashMap::new() }
    }

    pub(super) fn is_used(&self) -> bool {
        !self.calls.is_empty()
    }
}

impl Outside for Seeded {
    fn now(&mut self) -> Timestamp {
        self.now
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        for block in bytes.chunks_mut(32) {
            block.copy_from_slice(&self.stream.add("next").finish()[..block.len()]);
        }
        Ok(())
    }

    fn recall(&mut self, call: &Generation) -> Option<Vec<u8>> {
        self.stream = self.seed.clone();
        self.stream.add(call.function).add(call.arguments).add(call.turns.names.unwrap_or_default());
        let count = self.calls.entry(self.stream.finish()).or_default();
        *count += 1;
        self.stream.add(count.to_le_bytes());
        None
    }

    /// Times count too, so that a mask hides all that differs from run to run.
    fn record(&mut self, _: Generation, _: &[u8]) -> bool {
        true
    }
}
