//! What one build knows while it runs, and what it may spend.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::builder::Cache;
use super::objects::{Links, Scopes};
use super::patch::Schema;
use super::tracking::Whence;
use super::{Options, RunChart};
use crate::tree::{Reader, Tree};
use manifestry_value::{Budget, Code, Extent, Fault, Node, Origin, Position};

/// How often objects may pass from a base to its user. Bases that share bases multiply that.
const MAX_HANDOVERS: usize = 500_000;
/// What a value costs besides itself, in nodes: its key, its history, and copies of the maps above it.
const PLACE: usize = 4;

pub struct Context<'a> {
    pub reader: Reader<'a>,
    pub(super) cache: &'a Cache,
    pub options: &'a Options,
    pub helm: Option<&'a mut RunChart<'a>>,
    /// The kustomizations that are being built, outermost first. An error leaves them as they are.
    pub frames: Vec<Frame>,
    pub is_component: bool,
    /// The first `openapi` counts for the rest of the build.
    pub has_openapi: bool,
    pub schema: Option<Arc<Schema>>,
    pub scopes: Option<Arc<Scopes>>,
    pub warnings: Warnings,
    pub links: Links,
    /// The folders of all kustomizations so far.
    pub entered: BTreeSet<String>,
    pub charts_run: usize,
    pub budget: Budget,
    pub extent: Extent,
    pub handovers: usize,
}

#[derive(Clone)]
pub struct Frame {
    pub folder: String,
    /// The root of the remote repository that it is in. Nothing outside that is read.
    pub checkout: Option<String>,
    /// Where its user names it.
    pub entry: Option<Origin>,
    /// The nearest `namespace` of its own or its users', which its charts take.
    pub namespace: Option<Node>,
    /// Only with `buildMetadata`.
    pub whence: Option<Whence>,
}

/// A base that is used twice warns once.
#[derive(Default)]
pub struct Warnings {
    pub list: Vec<Fault>,
    seen: HashSet<(Option<Position>, String)>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        tree: &'a dyn Tree,
        cache: &'a Cache,
        options: &'a Options,
        helm: Option<&'a mut RunChart<'a>>,
    ) -> Self {
        Self {
            reader: Reader::new(tree),
            cache,
            options,
            helm,
            frames: Vec::new(),
            is_component: false,
            has_openapi: false,
            schema: None,
            scopes: None,
            warnings: Warnings::default(),
            links: Links::default(),
            entered: BTreeSet::new(),
            charts_run: 0,
            budget: Budget::default(),
            extent: Extent::default(),
            handovers: 0,
        }
    }

    pub fn frame(&self) -> &Frame {
        self.frames.last().expect("a build starts by entering its folder")
    }

    pub fn warn(&mut self, warning: Fault) {
        // One more than a report lists, so that it says that there are more.
        const MOST: usize = 1001;
        let Warnings { list, seen } = &mut self.warnings;
        if list.len() < MOST && seen.insert((warning.origin.as_ref().map(Origin::position), warning.message.clone())) {
            list.push(warning);
        }
    }

    /// Pays for putting a copy of `node` into an object.
    pub fn grow(&mut self, node: &Node) -> Result<(), Fault> {
        self.extent.add(Extent { nodes: PLACE, bytes: 0 }).map_err(|fault| fault.at(&node.origin))?;
        self.extent.include(node)
    }

    /// In nodes, by the limit that the build has come nearest to.
    pub fn work(&self) -> usize {
        let Extent { nodes, bytes } = self.extent;
        nodes.max(bytes / 64).max(self.budget.spent() / 4).max(self.handovers * 10)
    }

    pub fn hand_over(&mut self, objects: usize) -> Result<(), Fault> {
        self.handovers += objects;
        if self.handovers > MAX_HANDOVERS {
            let message =
                "bases and components are used so often that they pass on more than the limit of 500,000 objects";
            return Err(Fault::new(Code::LimitExceeded, message));
        }
        Ok(())
    }
}
