//! The count that bounds expression work. One unit is about 8 bytes kept, or 10 ns spent.

use super::{Datum, Flows, Host};
use manifestry_value::limits::MAX_OUTPUT_BYTES;
use manifestry_value::{Code, Extent, Fault, Node, Position};

use super::functions::pattern::Patterns;

const MAX_UNITS: usize = 64_000_000;

/// Prices, in units.
pub mod cost {
    /// One operator, reference or call.
    pub const STEP: usize = 4;
    pub const ITEM: usize = 8;
    pub const ENTRY: usize = 16;
    /// An empty list or map.
    pub const COLLECTION: usize = 16;
    pub const TRAIL: usize = 24;
    /// Wording a failure, even one that is then passed over.
    pub const FAILURE: usize = 100;
    /// Of CEL or YAML.
    pub const PARSED_BYTE: usize = 8;
    /// How many bytes one unit copies, compares or hashes.
    pub const BYTES_PER_UNIT: usize = 4;
}

/// The expression work of one render, or of reading one component.
#[derive(Debug, Default)]
pub struct Work {
    units: usize,
    /// Whether a failure says that it met a secret.
    pub blames_secrets: bool,
    /// Only in a template's dialect.
    pub flows: Flows,
    /// The number of the last node of a [placed](Datum::placed) tree that the last program looked at, or 0.
    pub last_read: u32,
    /// Only in Kubernetes' dialect.
    pub(super) host: Option<&'static Host>,
    pub(super) patterns: Patterns,
}

impl Work {
    pub fn kubernetes(host: &'static Host) -> Self {
        Self { host: Some(host), ..Self::default() }
    }

    /// Whether what is absent is an error, as CEL has it, and not null.
    pub(super) fn is_strict(&self) -> bool {
        self.host.is_some()
    }

    /// Notes that `input` went into what `expression` computes. The next step that spends pays for the note.
    pub fn note_flow(&mut self, expression: Position, input: Position) {
        if !self.is_strict() && self.flows.add(expression, input) {
            self.units = self.units.saturating_add(cost::STEP);
        }
    }

    #[inline]
    pub(super) fn note_read(&mut self, datum: &Datum) {
        if datum.place != 0 {
            self.last_read = datum.place;
        }
    }

    pub(super) fn spent(&self) -> usize {
        self.units
    }

    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<(), Fault> {
        self.units = self.units.saturating_add(units);
        if self.units > MAX_UNITS { Err(too_much_work()) } else { Ok(()) }
    }

    pub fn spend_on_bytes(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spend(bytes / cost::BYTES_PER_UNIT)
    }

    /// Pays for adding `more` bytes to a text of `so_far`, before they are allocated.
    pub fn grow_text(&mut self, so_far: usize, more: usize) -> Result<(), Fault> {
        if so_far.saturating_add(more) > MAX_OUTPUT_BYTES {
            return Err(Fault::new(Code::LimitExceeded, "this makes a text that is larger than the limit of 64 MiB"));
        }
        self.spend(1 + more / cost::BYTES_PER_UNIT)
    }

    pub fn append(&mut self, text: &mut String, more: &str) -> Result<(), Fault> {
        self.grow_text(text.len(), more.len())?;
        text.push_str(more);
        Ok(())
    }

    /// Makes sure that `node`, with all that it shares written out, is within the limits, and pays for each part.
    pub fn measure(&mut self, node: &Node, units_per_node: usize) -> Result<Extent, Fault> {
        let extent = Extent::of(node)?;
        self.spend(extent.nodes * units_per_node)?;
        Ok(extent)
    }
}

#[cold]
fn too_much_work() -> Fault {
    let message = "expressions and loops take more than the limit of 64,000,000 units of work; look for a loop within a loop, or move what a loop repeats to a `let`";
    Fault::new(Code::LimitExceeded, message)
}
