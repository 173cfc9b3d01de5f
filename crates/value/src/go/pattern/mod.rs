//! Regular expressions, with Go's syntax and Go's choice among matches. Charts, CRDs and policies are written in them.
//!
//! The `regex` crate reads `{`, `[[a]`, `\d` and `\Q` otherwise, does not say how much work a search took, and needs
//! longer to compile a pattern than most renders need for all their searches. So only its Unicode tables are used.

mod classes;
mod parser;
mod program;
mod search;

pub use program::Program;
pub use search::Search;

use crate::limits::MAX_OUTPUT_BYTES;
use crate::{Budget, Code, Fault};

/// Why a pattern was not compiled. No reason repeats the pattern.
#[derive(Debug)]
pub enum Error {
    /// Go refuses it too.
    Invalid(&'static str),
    /// It names a class or a character that we do not have, though Go may.
    Unknown(&'static str),
    Limit(Fault),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Limit(fault)
    }
}

/// The caller's count of work, which compiling and searching add to. An error is a limit.
pub trait Meter {
    fn spend(&mut self, steps: usize) -> Result<(), Fault>;

    /// Pays for memory that stays in use.
    fn allocate(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spend(bytes / 16)
    }

    /// Asks for memory that one search uses and gives back.
    fn room_for(&self, bytes: usize) -> Result<(), Fault> {
        if bytes > MAX_OUTPUT_BYTES {
            return Err(Fault::new(Code::LimitExceeded, "matching a pattern takes more than the limit of 64 MiB"));
        }
        Ok(())
    }

    /// Pays for one pass over `bytes` of text.
    fn scan(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spend(bytes / 64)
    }
}

impl Meter for Budget {
    fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        Budget::spend(self, steps)
    }
}

pub fn compile(pattern: &[u8], meter: &mut impl Meter) -> Result<Program, Error> {
    Ok(Program::new(parser::parse(pattern, meter)?, meter)?)
}

/// Only says whether it would compile, which is cheaper.
pub fn check(pattern: &[u8], meter: &mut impl Meter) -> Result<(), Error> {
    parser::parse(pattern, meter).map(drop)
}
