//! What all the kustomizations of one input may take together. Each build has bounds of its own besides.

use manifestry_value::limits::MAX_NODES;
use manifestry_value::{Code, Extent, Fault, Node};

const MAX_BUILT_NODES: usize = 10 * MAX_NODES;
/// What a build, and each file of a revision, count as.
const NODES_OF_BUILD: usize = 5000;
const NODES_OF_FILE: usize = 50;
const NODES_BETWEEN_FREEING: usize = MAX_NODES / 4;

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

    /// Says whether it is time to free the bases that have been built, which would otherwise pile up.
    pub(super) fn count_build(&mut self, nodes: usize, files: usize) -> bool {
        let before = self.built;
        self.built += NODES_OF_BUILD + nodes + NODES_OF_FILE * files;
        self.built / NODES_BETWEEN_FREEING != before / NODES_BETWEEN_FREEING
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
