//! Renders jobs in order, some at a time, so that whoever asked can stop early.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::binding::{self, Binding};
use super::{Job, Loader, Rendered};
use crate::service::Result;
use crate::service::view::{View, only};
use manifestry_engine::model::{DocumentKey, Record, RecordInput, Report};

/// Binding more at once would keep other requests from their thread.
const BOUND_AT_ONCE: usize = 1024;
/// The cores wait for each other after each group, and a caller that stops has wasted its last. So the groups grow.
const RENDERED_AT_ONCE: RangeInclusive<usize> = 50..=250;

pub(in crate::service) struct Batch {
    jobs: VecDeque<Job>,
    bound: VecDeque<(DocumentKey, Result<Binding, Report>)>,
    rendered: usize,
}

impl Batch {
    pub fn new(jobs: Vec<Job>) -> Batch {
        Batch { jobs: jobs.into(), bound: VecDeque::new(), rendered: 0 }
    }

    pub fn extend(&mut self, jobs: impl IntoIterator<Item = Job>) {
        self.jobs.extend(jobs);
    }

    /// How many jobs have no result yet.
    pub fn remaining(&self) -> usize {
        self.jobs.len() + self.bound.len()
    }

    /// The results of the next few jobs, each with the job's key.
    pub async fn next(
        &mut self,
        view: &mut View<'_>,
        loader: &mut Loader,
    ) -> Result<Vec<(DocumentKey, Result<Rendered, Report>)>> {
        if self.bound.is_empty() {
            let jobs = Vec::from_iter(self.jobs.drain(..self.jobs.len().min(BOUND_AT_ONCE)));
            let bindings = binding::bind_all(view, loader, &jobs).await?;
            let is_needless = |(job, binding): &(Job, Result<Binding, Report>)| {
                job.unless.as_ref().zip(binding.as_ref().ok()).is_some_and(|(record, binding)| binding.repeats(record))
            };
            let needed = Vec::from_iter(jobs.into_iter().zip(bindings).filter(|pair| !is_needless(pair)));
            let before = view.contents(&Vec::from_iter(needed.iter().map(|(job, _)| job.previous.as_ref()))).await?;
            for ((job, mut binding), previous) in needed.into_iter().zip(before) {
                if let Ok(binding) = &mut binding {
                    binding.is_live = job.live.is_some();
                    binding.previous = job.live.or(previous);
                }
                self.bound.push_back((job.key, binding));
            }
        }
        let (mut keys, mut bindings, mut new) = (Vec::new(), Vec::new(), 0);
        while new < (self.rendered / 2).clamp(*RENDERED_AT_ONCE.start(), *RENDERED_AT_ONCE.end())
            && let Some((key, binding)) = self.bound.pop_front()
        {
            new += usize::from(binding.as_ref().is_ok_and(|binding| loader.slot(binding).get().is_none()));
            keys.push(key);
            bindings.push(binding);
        }
        self.rendered += new;
        Ok(keys.into_iter().zip(render(view, loader, bindings).await?).collect())
    }
}

impl Loader {
    pub async fn render_one(&mut self, view: &mut View<'_>, job: Job) -> Result<Rendered> {
        Ok(only(self.render_all(view, vec![job]).await?)??)
    }

    /// For each application's record, what a render from the current documents would read, if they can be read.
    pub async fn current_inputs(
        &mut self,
        view: &mut View<'_>,
        records: &[&Record],
    ) -> Result<Vec<Option<Vec<RecordInput>>>> {
        let jobs = Vec::from_iter(records.iter().map(|record| Job::current(&record.key, Some(record))));
        let bindings = binding::bind_all(view, self, &jobs).await?;
        Ok(bindings.into_iter().map(|binding| Some(binding.ok()?.fingerprint().inputs)).collect())
    }

    /// Whether a document that has been looked up is a sensitive set.
    pub fn is_sensitive(&self, key: &DocumentKey) -> bool {
        self.current(key).is_some_and(|it| it.sensitive)
    }

    /// One result for each job, in order.
    pub async fn render_all(&mut self, view: &mut View<'_>, jobs: Vec<Job>) -> Result<Vec<Result<Rendered, Report>>> {
        let (mut batch, mut results) = (Batch::new(jobs), Vec::new());
        while batch.remaining() > 0 {
            results.extend(batch.next(view, self).await?.into_iter().map(|(_, result)| result));
        }
        Ok(results)
    }
}

async fn render(
    view: &mut View<'_>,
    loader: &mut Loader,
    bindings: Vec<Result<Binding, Report>>,
) -> Result<Vec<Result<Rendered, Report>>> {
    let mut results = Vec::from_iter(bindings.iter().map(|_| Err(Report::default())));
    let mut pending = Vec::new();
    for (at, binding) in bindings.into_iter().enumerate() {
        match binding {
            Ok(binding) => pending.push((at, binding)),
            Err(report) => results[at] = Err(report),
        }
    }

    // Only a render shows which custom kinds it makes. Where one of those has a definition, render again.
    while !pending.is_empty() {
        let slots = pending.drain(..).map(|(at, binding)| (at, loader.slot(&binding), binding));
        let (mut done, missing): (Vec<_>, Vec<_>) = slots.partition(|(_, slot, _)| slot.get().is_some());
        let (timer, shapes) = (view.service.metrics.render_timer(), loader.shapes.clone());
        let made = view.compute(missing, move |(at, slot, binding)| {
            slot.get_or_init(|| timer.time(|| binding.render(&shapes)));
            (at, slot, binding)
        });
        done.extend(made.await?);
        let asked = done.iter().flat_map(|(_, slot, binding)| binding.unresolved(&slot.wait().custom_kinds));
        loader.load_definitions(view, asked.cloned().collect()).await?;
        for (at, slot, mut binding) in done {
            match binding.resolve_kinds(loader, &slot.wait().custom_kinds) {
                Ok(true) => pending.push((at, binding)),
                Ok(false) => results[at] = binding.conclude(slot.wait()),
                Err(report) => results[at] = Err(report),
            }
        }
    }
    view.service.metrics.count_render_failures(results.iter().filter(|result| result.is_err()).count());
    Ok(results)
}
