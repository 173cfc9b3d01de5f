//! The one way in for time and randomness, so that a caller can record what was made and give it again.

use jiff::Timestamp;

use super::{Site, Value};

/// One call of a function whose result differs from run to run.
#[derive(Debug, Clone)]
pub struct Generation {
    pub function: &'static str,
    /// The SHA-256 of its arguments.
    pub arguments: [u8; 32],
    /// Times are not; passwords and keys are.
    pub is_secret: bool,
    /// The earlier calls whose results are in its arguments.
    pub made_from: Vec<usize>,
    pub turns: Turns,
    /// Where it stands, and then the includes that led there.
    pub sites: Vec<Site>,
    pub(super) given: Vec<Value>,
}

/// Where the loops around a call are.
#[derive(Debug, Clone, Copy)]
pub struct Turns {
    pub is_in_loop: bool,
    /// The SHA-256 of all their keys and items.
    pub all: [u8; 32],
    /// That of the names of those, such as a user's, if each has one. Positions are left out.
    pub names: Option<[u8; 32]>,
}

pub trait Outside {
    fn now(&mut self) -> Timestamp;

    /// Fills `bytes` from a secure generator, or says why it cannot.
    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String>;

    /// The result to give again for this call, if any. Calls come in the order in which they run.
    fn recall(&mut self, _call: &Generation) -> Option<Vec<u8>> {
        None
    }

    /// Told of each call's result, recalled or new. Says whether that is secret.
    fn record(&mut self, call: Generation, _result: &[u8]) -> bool {
        call.is_secret
    }

    /// Told what stands on the line before the action that made the calls from `first` on, and that line's heading.
    fn label(&mut self, _first: usize, _line: &[u8], _heading: &[u8]) {}
}

/// Another's clock and generator, without its memory of calls.
pub(super) struct Unrecorded<'a>(pub &'a mut dyn Outside);

impl Outside for Unrecorded<'_> {
    fn now(&mut self) -> Timestamp {
        self.0.now()
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        self.0.random(bytes)
    }
}
