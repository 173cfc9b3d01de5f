//! When an object that a search found got its images. A record that changed something else does not count.

use super::index::Term;
use super::{FoundObject, Question, image};
use crate::service::{Caller, Result, Service};
use crate::store::spans;
use manifestry_engine::model::DocumentKey;

pub(super) struct Hit {
    pub found: FoundObject,
    pub application: DocumentKey,
    /// The record's.
    pub seq: u64,
    /// The object's.
    pub name: String,
}

impl Hit {
    fn terms(&self, question: &Question<'_>) -> Vec<u64> {
        let is_asked = |it: &&String| question.asks_for(it);
        let images =
            self.found.images.iter().filter(is_asked).map(|it| Term::Image(&image::narrowest_form(it)).number());
        images.chain([Term::Name(&self.name).number(), Term::Any.number()]).collect()
    }
}

impl Service {
    pub(super) async fn date_arrivals(
        &self,
        caller: &Caller,
        question: &Question<'_>,
        hits: Vec<Hit>,
    ) -> Result<Vec<FoundObject>> {
        let terms = Vec::from_iter(hits.iter().map(|hit| hit.terms(question)));
        let mut wanted = Vec::new();
        for (hit, terms) in hits.iter().zip(&terms) {
            wanted.extend(terms.iter().map(|term| (&hit.application, *term, hit.seq)));
        }
        let starts = spans::starts(&mut *self.db_for(caller).await?, &wanted).await?;
        let date = |(Hit { found, seq, .. }, terms): (Hit, Vec<u64>)| {
            let last = terms.iter().filter_map(|term| starts.get(&(seq, *term))).max();
            FoundObject { since: last.and_then(|(_, at)| *at).unwrap_or(found.from), ..found }
        };
        Ok(hits.into_iter().zip(terms).map(date).collect())
    }
}
