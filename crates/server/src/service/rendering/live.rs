//! Finds the application that takes over each live release of a request.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Content, Job, Judging, Loader};
use crate::service::Result;
use crate::service::auth::masking::application_name;
use crate::service::error::failure;
use crate::service::view::View;
use manifestry_engine::model::{Diagnostic, DocumentKey, Report};
use manifestry_engine::render::{Input, Live, Manifests};
use manifestry_value::Code;

type Candidate = (Arc<Input>, Manifests);

impl Loader {
    /// Gives those of `applications` that take something over, each with its record before.
    ///
    /// Only a render shows an application's objects. One that fails is left out, and fails again in the write itself.
    pub async fn assign_live(
        &mut self,
        view: &mut View<'_>,
        live: &Arc<[Live]>,
        applications: Vec<DocumentKey>,
        records_faults: bool,
    ) -> Result<HashMap<DocumentKey, Content>> {
        if live.is_empty() {
            return Ok(HashMap::new());
        }
        let job = |key| {
            Job { keep_tree: true, judging: Judging::Not, ..Job::current(key, None) }.recording_faults(records_faults)
        };
        let renders = self.render_all(view, applications.iter().map(job).collect()).await?;
        let candidates =
            Vec::from_iter(renders.into_iter().flatten().filter_map(|it| Some((it.application, it.tree?))));
        let (live, all_render) = (live.clone(), candidates.len() == applications.len());
        Ok(view.compute_one(candidates, move |candidates| assign(&live, &candidates, all_render)).await??)
    }
}

/// A release goes to one application alone, or a password of production would reach staging too.
fn assign(live: &[Live], candidates: &[Candidate], all_render: bool) -> Result<HashMap<DocumentKey, Content>, Report> {
    let mut taken = HashMap::<_, Vec<_>>::new();
    for release in live {
        let count = |(input, tree): &Candidate| release.count_among(tree, input.document.release_namespace());
        let counts = Vec::from_iter(candidates.iter().map(count));
        let most = counts.iter().max().filter(|most| **most > 0);
        let best = Vec::from_iter((0..counts.len()).filter(|at| Some(&counts[*at]) == most));
        let (file, name) = (&release.file, |at: usize| application_name(&candidates[at].0.document.key));
        let message = match best[..] {
            [only] => {
                taken.entry(only).or_default().push(release);
                continue;
            }
            [] if !all_render => continue,
            [] => format!(
                "no application in this request renders any of the live objects in {file}; send the application too, \
                 and check its release's name and namespace"
            ),
            [one, other, ..] => format!(
                "the live objects in {file} fit {} as well as {}; send only the application that takes them over",
                name(one),
                name(other)
            ),
        };
        return Err(failure(Diagnostic::new(Code::NoMatch, message)));
    }
    let record = |(at, releases): (usize, Vec<&Live>)| {
        let (input, tree) = &candidates[at];
        let objects = Live::as_record(&releases, tree, input.document.release_namespace())?;
        Ok((input.document.key.clone(), Content::pack(&objects, &Report::default(), Vec::new(), &[], 0)))
    };
    taken.into_iter().map(record).collect()
}
