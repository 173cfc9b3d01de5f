//! What the stages of one render are given, and what they share.

use manifestry_value::{Budget, Findings, Node};

use super::charts::lifecycle::Member;
use super::charts::{Cluster, Keeper};
use super::{sources, template};
use crate::chart::{Outside, Shapes};
use crate::model::{Application, Assignment, Document, Instance};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Refuse conversions, whatever the application says.
    pub strict: bool,
    /// For a preview: render only the application of this `NAME` or `NAMESPACE/NAME`.
    pub application: Option<String>,
    /// Render as if every application named this cluster's version.
    pub cluster: Option<Cluster>,
    /// The instance that `overrides` are for; without it, the only one.
    pub instance: Option<String>,
    /// Applied after all of the instance's own values.
    pub overrides: Vec<Assignment>,
}

pub struct Run<'a> {
    pub options: &'a Options,
    pub outside: &'a mut dyn Outside,
    pub shapes: Option<&'a Shapes>,
    pub keeper: Keeper,
    pub findings: Findings,
    pub budget: Budget,
    pub work: template::Work,
    pub entries: sources::ParsedEntries,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options, outside: &'a mut dyn Outside, findings: Findings) -> Self {
        let (keeper, budget, work, entries) = Default::default();
        Self { options, outside, shapes: None, keeper, findings, budget, work, entries }
    }
}

/// The application being rendered.
#[derive(Clone, Copy)]
pub struct App<'a> {
    pub document: &'a Document,
    pub spec: &'a Application,
    pub cluster: &'a Cluster,
}

/// The objects of one instance: the component's, then `traits` more.
pub struct Expanded<'a> {
    pub instance: &'a Instance,
    pub component: &'a Document,
    pub objects: Vec<Node>,
    pub traits: usize,
    /// For a chart, how many of the objects, the first, are from `crds/`.
    pub from_crds: Option<usize>,
}

impl<'a> Expanded<'a> {
    /// For each object, its place in a release, if the component is a chart.
    pub(crate) fn members(&self) -> impl Iterator<Item = Option<Member<'a>>> {
        let member =
            |index| self.from_crds.map(|count| Member { instance: self.instance, is_from_crds: index < count });
        (0..self.objects.len()).map(member)
    }
}
