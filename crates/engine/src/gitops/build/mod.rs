//! From a recipe to its objects, by way of the chart engine and the kustomize engine.

mod chart;
mod envsubst;
mod kustomization;
mod metadata;
mod seeded;
mod substitute;

use std::sync::Arc;

pub use seeded::Seeded;

use super::files::LoadedChart;
use super::plan::{Notable, Part, Plan, Recipe, Step};
use super::shared::Doubts;
use super::{ChartUse, Cluster};
use crate::tree::Reads;
use manifestry_value::{Extent, Failed, Fault, Findings, Node};

/// Where an application goes.
pub(super) struct Target<'t> {
    pub cluster: &'t Cluster,
    pub api_versions: &'t ApiVersions,
    /// For the objects that name none. It may be empty.
    pub namespace: &'t str,
}

/// All that a cluster serves.
#[derive(Default)]
pub(super) struct ApiVersions {
    pub list: Vec<String>,
    pub digest: [u8; 32],
}

pub(super) struct Output {
    /// Nothing if there are errors.
    pub objects: Option<Vec<Node>>,
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
    pub doubts: Doubts,
    pub notables: Vec<Arc<Notable>>,
    pub charts: Vec<ChartUse>,
    /// One for each part, up to the first that failed.
    pub traces: Vec<Trace>,
    /// The digest of those that a chart could ask for.
    api_versions: Option<[u8; 32]>,
}

/// What a part's objects depend on, beyond the plan's fingerprint.
pub(super) enum Trace {
    Chart { chart: Arc<LoadedChart>, unread: Vec<String> },
    Kustomization(Reads),
    Nothing,
}

struct Run<'r> {
    target: &'r Target<'r>,
    outside: Seeded,
    findings: Findings,
    doubts: Doubts,
    charts: Vec<ChartUse>,
    traces: Vec<Trace>,
    has_used_api_versions: bool,
}

pub(super) fn build(plan: &Plan<'_>, recipe: &Recipe<'_>, target: &Target<'_>, outside: Seeded) -> Output {
    let (findings, charts, traces) = Default::default();
    let mut run = Run { target, outside, findings, doubts: plan.doubts, charts, traces, has_used_api_versions: false };
    let objects = run.objects(recipe).ok().filter(|_| run.findings.errors.is_empty());
    let Run { findings: Findings { errors, warnings, .. }, doubts, charts, traces, .. } = run;
    let notables = Notable::among(objects.as_deref().unwrap_or_default(), target.namespace, doubts);
    let api_versions = run.has_used_api_versions.then_some(target.api_versions.digest);
    Output { objects, errors, warnings, doubts, notables, charts, traces, api_versions }
}

impl Run<'_> {
    fn objects(&mut self, recipe: &Recipe<'_>) -> Result<Vec<Node>, Failed> {
        let (mut objects, mut extent) = (Vec::new(), Extent::default());
        for part in &recipe.parts {
            let own = match part {
                Part::Chart(release) => self.chart(release)?,
                Part::Kustomization(kustomization) => self.kustomization(kustomization)?,
                Part::Objects(objects) => {
                    self.traces.push(Trace::Nothing);
                    objects.clone()
                }
            };
            self.findings.check(own.iter().try_for_each(|object| extent.include(object)))?;
            objects.extend(own);
        }
        for step in &recipe.steps {
            match step {
                Step::Substitute(variables) => self.substitute(&mut objects, variables)?,
                Step::AddMetadata(metadata) => metadata::add(&mut objects, metadata),
                Step::Sync => objects = self.synced(objects),
            }
        }
        Ok(objects)
    }
}

impl Output {
    pub fn suits(&self, api_versions: &ApiVersions) -> bool {
        self.api_versions.is_none_or(|used| used == api_versions.digest)
    }

    /// Whether `recipe`, which is of the other checkout and has the same fingerprint, would give the same.
    pub fn holds_for(&self, recipe: &Recipe<'_>) -> bool {
        self.traces.iter().zip(&recipe.parts).all(|pair| match pair {
            (Trace::Chart { chart, unread }, Part::Chart(release)) => chart.is_like(&release.chart, unread),
            (Trace::Kustomization(reads), Part::Kustomization(own)) => own.source.space.agrees_on(reads),
            (Trace::Nothing, Part::Objects(_)) => true,
            _ => false,
        })
    }
}
