//! Changes that are valid but cannot be undone. Every write that renders or deletes an application passes through
//! [`Draft::review`], and is refused whole unless it accepts each of them.

mod departures;
mod mass_delete;

use std::collections::BTreeMap;

use indexmap::IndexSet;

pub(super) use mass_delete::mass_delete;

use super::commit::operation::Draft;
use crate::service::Result;
use crate::service::auth::masking::{self, application_name};
use crate::service::rendering::{Predecessor, Rendered};
use manifestry_engine::model::{Acceptance, Diagnostic, DocumentKey, Permission, Report};
use manifestry_value::Code;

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
}

impl Draft<'_> {
    /// `deleted` are the last records of the applications that the write deletes, and `found` the hazards that it knows
    /// of already. What is accepted goes into the records of `renders`.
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
        let departures = self.departures(renders, deleted).await?;
        found.extend(departures.hazards);

        let mut review = Review::default();
        for (key, warning) in departures.left_behind.iter().filter(|(key, _)| self.caller.may_on(Permission::Read, key))
        {
            review.report.warnings.push(Diagnostic { application: Some(application_name(key)), ..warning.clone() });
        }
        let is_accepted = |Hazard { diagnostic, applications }: &Hazard| {
            applications.iter().all(|key| self.options.accepted.iter().any(|it| it.covers(diagnostic.code, key)))
        };
        let (accepted, open): (Vec<_>, Vec<_>) = found.into_iter().partition(is_accepted);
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
        for (key, warning) in departures.left_behind {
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
        let noted = renders.iter().enumerate();
        let noted = noted.filter_map(|(at, (it, _))| Some((at, it.content.clone(), notes.remove(&it.subject.key)?)));
        let amended = self.view.compute(noted.collect(), |(at, content, notes)| {
            let Report { hazards, warnings, .. } = notes.in_revisions();
            let content = content.amended(|stored| {
                stored.details.accepted = hazards;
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
        let acceptance = Acceptance { code, application };
        shown.message += &format!("\nif this is meant, add --accept {acceptance} (over HTTP, accept={acceptance})");
        shown
    }
}
