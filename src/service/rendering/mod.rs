//! Renders stored documents, any number at once, with a number of queries that does not grow with theirs.

mod binding;
mod content;
mod job;

use std::collections::HashSet;
use std::sync::Arc;

pub(super) use binding::definition_name;
pub(super) use content::{Content, StoredDetails};
pub(super) use job::Job;

use super::catalog::Catalog;
use super::{Error, Result, Service};
use crate::model::{Diagnostic, Record, RecordInput, Report, Revision};
use crate::render::Manifests;
use crate::store::Connection;

/// A successful render, ready to be recorded.
pub(super) struct Rendered {
    pub subject: Arc<Revision>,
    pub inputs: Vec<RecordInput>,
    pub content: Content,
    pub warnings: Vec<Diagnostic>,
    /// Only if the job asked for it.
    pub tree: Option<Manifests>,
}

impl Rendered {
    pub fn repeats(&self, record: &Record) -> bool {
        self.content.manifests.digest == record.digest && self.inputs == record.inputs && !record.erased
    }
}

impl Service {
    pub(super) async fn render_one(&self, db: &mut Connection, job: Job) -> Result<Rendered> {
        let rendered = self.render_all(db, &mut Catalog::default(), &[job]).await?;
        Ok(rendered.into_iter().next().ok_or(Error::Internal)??)
    }

    /// One result for each job, in order.
    pub(super) async fn render_all(
        &self,
        db: &mut Connection,
        catalog: &mut Catalog,
        jobs: &[Job],
    ) -> Result<Vec<Result<Rendered, Report>>> {
        let mut results = Vec::from_iter(jobs.iter().map(|_| Err(Report::default())));
        let mut pending = Vec::new();
        for (at, binding) in binding::bind_all(self, db, catalog, jobs).await?.into_iter().enumerate() {
            match binding {
                Ok(binding) => pending.push((at, binding)),
                Err(report) => results[at] = Err(report),
            }
        }

        // Only a render shows which custom kinds it makes. Where one of those has a definition, render again.
        while !pending.is_empty() {
            let attempts = self.compute.map(pending, |(at, binding)| (at, binding.render(), binding)).await?;
            let asked = attempts.iter().flat_map(|(_, attempt, binding)| binding.unresolved(&attempt.custom_kinds));
            self.load_definitions(db, catalog, asked.cloned().collect()).await?;
            pending = Vec::new();
            for (at, attempt, mut binding) in attempts {
                self.metrics.time_render(attempt.took);
                match binding.resolve_kinds(catalog, &attempt.custom_kinds) {
                    Ok(true) => pending.push((at, binding)),
                    Ok(false) => results[at] = binding.conclude(attempt),
                    Err(report) => results[at] = Err(report),
                }
            }
        }
        self.metrics.count_render_failures(results.iter().filter(|result| result.is_err()).count());
        Ok(results)
    }

    async fn load_definitions(&self, db: &mut Connection, catalog: &mut Catalog, kinds: HashSet<String>) -> Result<()> {
        catalog.load_definitions(db, kinds.clone()).await?;
        let found = kinds.iter().filter_map(|kind| catalog.definition(kind)?.cloned()).collect();
        catalog.load_inputs(self, db, found).await
    }
}
