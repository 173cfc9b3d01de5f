//! What all the kustomizations of one input may take together. Each build has bounds of its own besides.

use manifestry_value::limits::MAX_NODES;
use manifestry_value::{Code, Extent, Fault, Node};

const MAX_BUILT_NODES: usize = 10 * MAX_NODES;
/// What a build, and each file of a revision, count as.
const NODES_OF_BUILD: usize = 5000;
const NODES_OF_FILE: usize = 50;

/// In nodes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Work {
    /// Each file counts once, however many builds read it.
    parsed: usize,
    built: usize,
}

impl Work {
    pub(super) fn count_parsed(&mut self, document: &Node) {
        self.parsed += Extent::of(document).map_or(MAX_NODES, |it| it.nodes);
    }

    pub(super) fn count_build(&mut self, objects: Extent, files: usize) {
        self.built += NODES_OF_BUILD + objects.nodes + NODES_OF_FILE * files;
    }

    /// Past this much, objects are dropped and built again for each render, which takes less memory.
    pub(super) fn may_keep_objects(&self) -> bool {
        self.built <= MAX_NODES
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let excess = match () {
            () if self.parsed > MAX_NODES => "read more than the limit of 5,000,000 nodes",
            () if self.built > MAX_BUILT_NODES => "build more than the limit of 50,000,000 nodes",
            () => return Ok(()),
        };
        Err(Fault::new(Code::LimitExceeded, format!("the kustomizations {excess}; send them in parts")))
    }
}
