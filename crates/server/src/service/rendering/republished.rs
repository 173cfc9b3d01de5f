//! Finds the exact pins whose version got other content, and whether that changes the manifests.

use std::sync::Arc;

use super::{Job, Known, Loader, NewValues, Predecessor, Rendered};
use crate::service::Result;
use crate::service::view::View;
use manifestry_engine::model::{Diagnostic, Record, RecordInput, VersionIndex, VersionPin};
use manifestry_engine::render::Input;

impl Loader {
    /// The hazards, each with the place of its render.
    ///
    /// The same write may change values too, so each suspect is rendered with both contents, and all else equal.
    pub async fn republished(
        &mut self,
        view: &mut View<'_>,
        renders: &[(Rendered, Option<Predecessor>)],
    ) -> Result<Vec<(usize, Diagnostic)>> {
        let (mut suspects, mut jobs) = (Vec::new(), Vec::new());
        for (at, (rendered, before)) in renders.iter().enumerate() {
            let before = before.as_ref().and_then(Predecessor::deliverable);
            let before = before.filter(|it| !matches!(it.content, Known::Deleted)).map(|it| &*it.record);
            let Some(before) = before.filter(|it| it.digest != rendered.content.manifests.digest) else { continue };
            for (pin, old, new) in replaced(rendered, before) {
                // Both need the generated values that this write makes, which are not stored yet.
                if let Some(NewValues { revision, text, .. }) = &rendered.new_values {
                    let input = Input::from_generated_values(&text.unpack_text()?, &revision.key)?;
                    self.overlay(Arc::new(revision.clone()), Arc::new(input), false);
                }
                for chosen in [old, new] {
                    let inputs =
                        rendered.inputs.iter().map(|it| if it == new { chosen } else { it }).cloned().collect();
                    jobs.push(
                        Job::recorded(&Record { inputs, ..before.clone() }).recording_faults(rendered.records_faults),
                    );
                }
                suspects.push((at, pin.republished(&new.name).into()));
            }
        }
        let digests = Vec::from_iter(
            self.render_all(view, jobs).await?.into_iter().map(|it| it.ok().map(|it| it.content.manifests.digest)),
        );
        let differs = digests.chunks(2).map(|pair| pair[0].is_none() || pair[0] != pair[1]);
        Ok(suspects.into_iter().zip(differs).filter(|(_, differs)| *differs).map(|(suspect, _)| suspect).collect())
    }
}

/// Each exact pin with the revision that it meant before, and the later one that it means now.
fn replaced<'a>(
    rendered: &'a Rendered,
    before: &'a Record,
) -> impl Iterator<Item = (&'a VersionPin, &'a RecordInput, &'a RecordInput)> {
    rendered.application.instances().iter().filter_map(|instance| {
        let pin = instance.version.as_ref().filter(|pin| pin.exact().is_some())?;
        let chosen = |inputs: &'a [RecordInput]| {
            let own = inputs.iter().filter(|it| it.names(&instance.component.key) && !it.pinned);
            VersionIndex::of(own.map(|it| (it.provides(), it))).choose_again(pin).copied()
        };
        let (old, new) = (chosen(&before.inputs)?, chosen(&rendered.inputs)?);
        // Only an edit of the application can be a move to another repository on purpose.
        let is_unedited = before.inputs.first().is_some_and(|it| it.revision == Some(rendered.subject.revision));
        let is_same = old.defines == new.defines || is_unedited && old.provides().version == new.provides().version;
        (is_same && old.revision < new.revision && old.digest != new.digest).then_some((pin, old, new))
    })
}
