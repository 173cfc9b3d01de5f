//! `helmCharts` in a component. A record must replay, so nothing that a chart makes at random may reach an object.

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::chart::Outside;
use crate::render::object;
use manifestry_value::diff::{Difference, diff};
use manifestry_value::{Code, Fault, Node, Unkeyed};

/// A clock and a generator that always give the same. The two of them differ in all that they give.
pub(super) struct Predictable {
    is_second: bool,
    /// How often a chart has asked.
    pub draws: u64,
}

impl Predictable {
    pub fn new(is_second: bool) -> Self {
        Self { is_second, draws: 0 }
    }
}

impl Outside for Predictable {
    fn now(&mut self) -> Timestamp {
        self.draws += 1;
        Timestamp::constant(if self.is_second { 1_939_379_696 } else { 946_684_800 }, 0)
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        for chunk in bytes.chunks_mut(32) {
            self.draws += 1;
            let block = Sha256::digest(format!("{} {}", self.is_second, self.draws));
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
        Ok(())
    }
}

/// Compares the builds under both.
pub(super) fn refuse_generated(first: &[Node], second: &[Node]) -> Result<(), Fault> {
    let message = "a chart makes this at random or from the time, so each render would change it; give it as a value, \
                   or use the chart as a component of its own, which keeps generated values";
    let fault = Fault::new(Code::GeneratedValue, message);
    let Some((one, other)) = first.iter().zip(second).find(|(one, other)| !one.same_as(other)) else {
        return if first.len() == second.len() { Ok(()) } else { Err(fault) };
    };
    let mut fault = Fault { object: Some(object::label(one)), ..fault.at(&one.origin) };
    if let Some(change) = diff(one, other, &Unkeyed).first() {
        if let Difference::Changed { from, .. } = change.what {
            fault = fault.at(&from.origin);
        }
        fault = fault.path(&change.path);
    }
    Err(fault)
}
