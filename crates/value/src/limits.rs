//! How large input and output may be. Every limit is a count, so the verdict never depends on the machine.

use super::{Code, Fault, Node, Value};

pub const MAX_INPUT_BYTES: usize = 32 << 20;
pub const MAX_OUTPUT_BYTES: usize = 64 << 20;
pub const MAX_DOCUMENTS: usize = 100_000;
pub const MAX_DEPTH: usize = 128;
pub const MAX_NODES: usize = 5_000_000;
const MAX_STEPS: usize = 4 * MAX_NODES;

/// The stack that a thread needs for a render at these limits.
pub const STACK_BYTES: usize = 32 << 20;

pub fn input_too_large() -> Fault {
    Fault::new(Code::LimitExceeded, "the input is larger than the limit of 32 MiB; send it in parts")
}

pub fn too_many_documents() -> Fault {
    Fault::new(Code::LimitExceeded, "the input has more than the limit of 100,000 documents; send it in parts")
}

pub fn output_too_large() -> Fault {
    Fault::new(Code::LimitExceeded, "the output is larger than the limit of 64 MiB; split the application")
}

pub fn too_deep() -> Fault {
    Fault::new(Code::LimitExceeded, "this nests deeper than the limit of 128 levels")
}

pub fn too_many_nodes() -> Fault {
    Fault::new(Code::LimitExceeded, "this has more than the limit of 5,000,000 nodes after aliases, loops and defaults")
}

/// The size of a tree with everything that it shares written out. Keys count as nodes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    pub nodes: usize,
    pub bytes: usize,
}

impl Extent {
    pub fn add(&mut self, more: Extent) -> Result<(), Fault> {
        self.nodes += more.nodes;
        self.bytes += more.bytes;
        match self {
            _ if self.nodes > MAX_NODES => Err(too_many_nodes()),
            _ if self.bytes > MAX_OUTPUT_BYTES => Err(output_too_large()),
            _ => Ok(()),
        }
    }

    pub(super) fn since(self, before: Extent) -> Extent {
        Extent { nodes: self.nodes - before.nodes, bytes: self.bytes - before.bytes }
    }

    /// Stops as soon as a limit is passed, so it is safe on a tree of any size or depth.
    pub fn of(node: &Node) -> Result<Self, Fault> {
        let mut extent = Self::default();
        extent.include(node)?;
        Ok(extent)
    }

    pub fn include(&mut self, node: &Node) -> Result<(), Fault> {
        self.walk(node, 0).map_err(|fault| fault.or_at(&node.origin))
    }

    fn walk(&mut self, node: &Node, depth: usize) -> Result<(), Fault> {
        match &node.value {
            Value::Scalar(scalar) => self.add(Self { nodes: 1, bytes: scalar.text.len() }),
            _ if depth >= MAX_DEPTH => Err(too_deep().at(&node.origin)),
            Value::List(items) => {
                self.add(Self { nodes: 1, bytes: 0 })?;
                items.iter().try_for_each(|item| self.walk(item, depth + 1))
            }
            Value::Map(entries) => {
                self.add(Self { nodes: 1 + entries.len(), bytes: entries.keys().map(|key| key.text.len()).sum() })?;
                entries.values().try_for_each(|value| self.walk(value, depth + 1))
            }
        }
    }
}

/// The work that one render may spend on merges, paths and schemas, whose cost the input's size does not bound.
#[derive(Debug, Default)]
pub struct Budget {
    steps: usize,
}

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.steps = self.steps.saturating_add(steps);
        if self.is_spent() {
            let message = "merges, paths and schemas take more than the limit of 20,000,000 steps in one render";
            return Err(Fault::new(Code::LimitExceeded, message));
        }
        Ok(())
    }

    /// Pays for a copy of `node`, at the rate that lets a render make as many nodes as the limit allows.
    pub fn spend_on(&mut self, node: &Node) -> Result<(), Fault> {
        self.spend(Extent::of(node)?.nodes * (MAX_STEPS / MAX_NODES))
    }

    pub fn spent(&self) -> usize {
        self.steps
    }

    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }
}
