//! Changes that are valid but cannot be undone. Every write that renders or deletes an application passes through
//! [`Draft::review`], and is refused whole unless it accepts or records each of them.

mod departures;
mod mass_delete;

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;

pub(super) use mass_delete::mass_delete;

use super::commit::operation::Draft;
use crate::service::Result;
use crate::service::auth::masking::{self, application_name};
use crate::service::rendering::{Predecessor, Rendered};
use manifestry_engine::model::{Acceptance, Diagnostic, DocumentKey, Permission, Report};
use manifestry_value::Code;

/// After this many, no application that could turn out to be history only takes an object over.
const MOST_ROUNDS: usize = 4;

#[derive(PartialEq)]
pub(super) struct Hazard {
    diagnostic: Diagnostic,
    /// It is accepted when it is for each of them.
    applications: Vec<DocumentKey>,
}

impl Hazard {
    fn of(application: &DocumentKey, diagnostic: impl Into<Diagnostic>) -> Hazard {
        Hazard { diagnostic: diagnostic.into(), applications: vec![application.clone()] }
    }
}

#[derive(Default)]
pub(super) struct Review {
    /// Its `hazards` are those that are not accepted, which only a dry run has. All is as the caller may see it.
    pub report: Report,
    /// For the audit log.
    pub accepted: IndexSet<(DocumentKey, Code)>,
    /// The applications that must stay, each with a hazard of its deletion that the write records.
    pub undeleted: Vec<(DocumentKey, Code)>,
}

impl Draft<'_> {
    /// `deleted` are the last records of the applications that the write deletes, and `found` the hazards that it knows
    /// of already. What is accepted or recorded goes into the records of `renders`.
    pub(super) async fn review(
        &mut self,
        renders: &mut [(Rendered, Option<Predecessor>)],
        deleted: &[Predecessor],
        mut found: Vec<Hazard>,
    ) -> Result<Review> {
        for (rendered, _) in renders.iter() {
            found.extend(rendered.hazards.iter().map(|it| Hazard::of(&rendered.subject.key, it.clone())));
        }
        let republished = self.loader.republished(&mut self.view, renders).await?;
        found.extend(republished.into_iter().map(|(at, it)| Hazard::of(&renders[at].0.subject.key, it)));

        let options = self.options;
        let is_accepted = |Hazard { diagnostic, applications }: &Hazard| {
            applications.iter().all(|key| options.accepted.iter().any(|it| it.covers(diagnostic.code, key)))
        };
        let records = renders.iter().map(|(it, _)| (it.subject.key.clone(), it.records_faults));
        let records = HashMap::<_, _>::from_iter(records.filter(|(_, records)| *records || options.record_faults));
        let is_recorded = |Hazard { diagnostic, applications }: &Hazard| {
            let records = |key| records.get(key).copied().unwrap_or(options.record_faults);
            diagnostic.code != Code::StandIn && applications.iter().all(records)
        };

        // A hazard can make an application history only, and what that one would have taken over is then lost.
        let faulty = renders.iter().filter(|(it, _)| it.is_history_only).map(|(it, _)| it.subject.key.clone());
        let (mut undelivered, mut round) = (HashSet::from_iter(faulty), 1);
        let left_behind = loop {
            let mut departures = self.departures(renders, deleted, &undelivered).await?;
            departures.hazards.retain(|hazard| round == 1 || !found.contains(hazard));
            found.extend(departures.hazards);
            let recorded = found.iter().filter(|it| !is_accepted(it) && is_recorded(it));
            undelivered.extend(recorded.flat_map(|it| it.applications.iter().cloned()));
            if departures.takers.is_disjoint(&undelivered) {
                break departures.left_behind;
            }
            round += 1;
            undelivered.extend(records.keys().filter(|_| round >= MOST_ROUNDS).cloned());
        };

        let mut review = Review::default();
        for (key, warning) in left_behind.iter().filter(|(key, _)| self.caller.may_on(Permission::Read, key)) {
            review.report.warnings.push(Diagnostic { application: Some(application_name(key)), ..warning.clone() });
        }
        let (accepted, open): (Vec<_>, Vec<_>) = found.into_iter().partition(is_accepted);
        let (recorded, open): (Vec<_>, Vec<_>) = open.into_iter().partition(is_recorded);
        review.report.hazards = open.into_iter().map(|hazard| self.shown(hazard)).collect();
        review.report.hazards.dedup();
        if !self.options.dry_run && !review.report.hazards.is_empty() {
            return Err(Report { errors: review.report.hazards, ..Report::default() }.into());
        }

        let mut notes = BTreeMap::<_, Report>::new();
        for Hazard { diagnostic, applications } in accepted {
            for key in applications {
                review.accepted.insert((key.clone(), diagnostic.code));
                notes.entry(key).or_default().hazards.push(diagnostic.clone());
            }
        }
        for Hazard { diagnostic, applications } in recorded {
            for key in applications {
                if records.contains_key(&key) {
                    let fault = with_advice(diagnostic.clone(), Some(&key));
                    notes.entry(key).or_default().errors.push(fault);
                } else {
                    review.undeleted.push((key, diagnostic.code));
                }
            }
        }
        for (key, warning) in left_behind {
            notes.entry(key).or_default().warnings.push(warning);
        }
        self.keep_in_records(renders, notes).await?;
        Ok(review)
    }

    pub(super) async fn review_one(
        &mut self,
        rendered: Rendered,
        before: Option<&Predecessor>,
    ) -> Result<(Rendered, Review)> {
        let mut renders = [(rendered, before.cloned())];
        let review = self.review(&mut renders, &[], Vec::new()).await?;
        let [(rendered, _)] = renders;
        Ok((rendered, review))
    }

    async fn keep_in_records(
        &mut self,
        renders: &mut [(Rendered, Option<Predecessor>)],
        mut notes: BTreeMap<DocumentKey, Report>,
    ) -> Result<()> {
        for (rendered, _) in renders.iter_mut() {
            if let Some(notes) = notes.get(&rendered.subject.key).filter(|notes| notes.failed()) {
                rendered.faults.extend_from_slice(&notes.errors);
                rendered.is_history_only = true;
            }
        }
        let noted = renders.iter().enumerate();
        let noted = noted.filter_map(|(at, (it, _))| Some((at, it.content.clone(), notes.remove(&it.subject.key)?)));
        let amended = self.view.compute(noted.collect(), |(at, content, notes)| {
            let Report { errors, hazards, warnings, .. } = notes.in_revisions();
            let content = content.amended(|stored| {
                stored.details.accepted = hazards;
                stored.details.faults.extend(errors);
                stored.details.warnings.extend(warnings);
            });
            (at, content)
        });
        for (at, content) in amended.await? {
            renders[at].0.content = content?;
        }
        Ok(())
    }

    /// With the flag that would let it through. Of an application that the caller cannot read, only the code is left.
    fn shown(&self, Hazard { diagnostic, applications }: Hazard) -> Diagnostic {
        let (code, application) = (diagnostic.code, <[_; 1]>::try_from(applications).ok().map(|[only]| only));
        let mut shown = match application.as_ref().filter(|key| !self.caller.may_on(Permission::Read, key)) {
            Some(_) => Diagnostic::new(code, "the change is a hazard for it; a reader of its namespace can see why"),
            None => masking::diagnostics(self.caller, vec![diagnostic]).remove(0),
        };
        shown.application = application.as_ref().map(application_name);
        with_advice(shown, application.as_ref())
    }
}

pub(super) fn with_advice(mut hazard: Diagnostic, application: Option<&DocumentKey>) -> Diagnostic {
    let acceptance = Acceptance { code: hazard.code, application: application.cloned() };
    hazard.message += &format!("\nif this is meant, add --accept {acceptance} (over HTTP, accept={acceptance})");
    hazard
}
