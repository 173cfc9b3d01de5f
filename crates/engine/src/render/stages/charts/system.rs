//! The machine's clock and secure generator. A render uses them only if its caller hands this in.

use jiff::Timestamp;

use crate::chart::Outside;

pub struct System;

impl Outside for System {
    fn now(&mut self) -> Timestamp {
        Timestamp::now()
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        getrandom::fill(bytes).map_err(|error| error.to_string())
    }
}
