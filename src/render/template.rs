//! `resources` and `let`.

use crate::model::{Component, Document, Instance};
use crate::value::{Failed, Findings, Node};

use super::component::KnownValues;

#[derive(Debug)]
pub(super) struct Template {
    resources: Vec<Node>,
}

/// What a template can read.
pub(super) struct Scope<'a> {
    pub values: &'a Node,
    pub app: &'a Document,
    pub instance: &'a Instance,
}

/// The expression work of one render.
#[derive(Debug, Default)]
pub(super) struct Work {}

impl Template {
    pub fn compile(component: &Component, _known: &KnownValues, _findings: &mut Findings) -> Result<Self, Failed> {
        Ok(Self { resources: component.resources.iter().flat_map(Node::items).cloned().collect() })
    }

    pub fn expand(&self, scope: &Scope<'_>, _work: &mut Work, _findings: &mut Findings) -> Result<Vec<Node>, Failed> {
        let _ = (scope.values, scope.app, scope.instance);
        Ok(self.resources.clone())
    }
}
