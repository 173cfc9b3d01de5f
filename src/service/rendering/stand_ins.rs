//! Rendering for a caller who may plan a write and must learn no secret from it.
//!
//! Masking would not do, since a template can show a secret by what it leaves out or by how it fails. So the
//! [`Loader`] swaps each stored secret for a stand-in before any render can reach it, and what the plan is compared
//! with is not the stored record but its inputs, rendered with the same stand-ins.

use std::sync::Arc;

use chacha20::ChaCha20Rng;
use jiff::Timestamp;
use rand::{Rng, SeedableRng};

use super::{Content, Job, Loader};
use crate::model::{Digest, Kind, Record, Revision};
use crate::render::{Input, Outside, State};
use crate::service::Result;
use crate::service::auth::masking::replace_secrets;
use crate::service::cache::parsed::Parsed;
use crate::service::view::View;
use crate::value::{Code, Node, Pardon, Reading, Style};

/// How a job is rendered with stand-ins.
#[derive(Clone)]
pub struct StandIns {
    /// What its charts start from, in place of the stored generated values.
    pub(super) generated: Arc<State>,
    pub(super) pardon: Pardon,
}

/// For an application that has no record yet.
impl Default for StandIns {
    fn default() -> Self {
        StandIns { generated: Arc::default(), pardon: Pardon::Like(Arc::default()) }
    }
}

impl StandIns {
    pub(super) fn outside(&self) -> impl Outside + use<> {
        // Another seed for each side, so that a value which is made anew shows as a change.
        Seeded(ChaCha20Rng::seed_from_u64(matches!(self.pardon, Pardon::All).into()))
    }
}

/// No clock and no chance, so that a plan is the same each time.
struct Seeded(ChaCha20Rng);

impl Outside for Seeded {
    fn now(&mut self) -> Timestamp {
        Timestamp::constant(946_684_800, 0)
    }

    fn random(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        self.0.fill_bytes(bytes);
        Ok(())
    }
}

/// The record that a render follows, as the caller may compare with it.
#[derive(Clone)]
pub(in crate::service) struct Predecessor {
    pub record: Arc<Record>,
    pub content: Known,
    pub stand_ins: StandIns,
}

#[derive(Clone)]
pub(in crate::service) enum Known {
    Stored,
    Rendered(Content),
    /// Its inputs do not render with stand-ins.
    No,
}

impl From<Arc<Record>> for Predecessor {
    fn from(record: Arc<Record>) -> Self {
        Predecessor { record, content: Known::Stored, stand_ins: StandIns::default() }
    }
}

impl Loader {
    /// One for each record, in order.
    pub async fn predecessors(&mut self, view: &mut View<'_>, records: Vec<Arc<Record>>) -> Result<Vec<Predecessor>> {
        if !self.uses_stand_ins {
            return Ok(records.into_iter().map(Predecessor::from).collect());
        }
        let stand_ins = StandIns { generated: Arc::default(), pardon: Pardon::All };
        let jobs = records.iter().map(|record| Job { stand_ins: stand_ins.clone(), ..Job::recorded(record) });
        let renders = self.render_all(view, jobs.collect()).await?;

        let predecessor = |(record, rendered): (Arc<Record>, Result<super::Rendered, _>)| {
            let (digest, details, inputs, erased, changed) = (Digest::ZERO, Digest::ZERO, Vec::new(), false, true);
            let blank = Record { digest, details, inputs, erased, changed, ..Arc::unwrap_or_clone(record) };
            let Ok(rendered) = rendered else { return Predecessor { content: Known::No, ..Arc::new(blank).into() } };
            let pardoned = rendered.warnings.iter().filter(|warning| warning.code == Code::StandIn);
            let keys = pardoned.map(|warning| Pardon::key(warning.path.as_deref(), &warning.message));
            let (digest, details) = (rendered.content.manifests.digest, rendered.content.details.digest);
            Predecessor {
                stand_ins: StandIns { pardon: Pardon::Like(Arc::new(keys.collect())), generated: rendered.generated },
                record: Arc::new(Record { digest, details, inputs: rendered.inputs, ..blank }),
                content: if rendered.is_whole { Known::Rendered(rendered.content) } else { Known::No },
            }
        };
        Ok(records.into_iter().zip(renders).map(predecessor).collect())
    }
}

/// A sensitive revision with only what any reader is shown of it, and the types of its values.
pub(super) fn in_place_of(revision: &Revision, input: &Input) -> Parsed {
    let key = &revision.key;
    if key.kind == Kind::GeneratedValues {
        return Input::from_generated_values(&State::default().to_text(key), key).map(Arc::new);
    }
    let (mut root, mut count) = (input.document.root.clone(), 0);
    replace_secrets(&mut root, |secret| {
        count += 1;
        match secret.read() {
            Some(Reading::Null) => Node::null(&secret.origin),
            Some(Reading::Bool(_)) => Node::scalar("true", Style::Plain, &secret.origin),
            Some(Reading::Number(_)) => Node::scalar("1", Style::Plain, &secret.origin),
            // It passes for a name, for base64, and for a long enough password.
            _ => Node::string(format!("standin{count:025}"), &secret.origin),
        }
    });
    Input::from_revision(&root.to_yaml()?, key.namespace.as_ref(), revision.revision).map(Arc::new)
}
