//! Keeps what charts generate: a password, key or time stays while the same call reaches any one of the same fields.
//!
//! Which fields a call reaches is known only after the render, and the render needs its result. So a [`pass`] guesses
//! that calls come in the order of last time, [`matching`] then finds what each should have got, and the chart is run
//! again until both agree. With nothing reordered that is one run, and a replay is always one.
//!
//! Matching is only a best effort. The guarantee is [`guard`], which compares the Secrets with those of the record before.

mod comparison;
mod guard;
mod judge;
mod live;
mod matching;
mod pass;
mod report;
mod restarts;
mod rotation;
mod saved;
mod settle;
mod state;
mod text;

use std::collections::HashSet;

pub(crate) use guard::Change;
pub use rotation::Rotation;
pub use state::State;

use self::pass::Call;
use self::state::Entry;
use crate::chart::{Outside, Reach};
use crate::model::{Digest, GeneratedField};
use crate::render::stages::check::Previous;
use manifestry_value::{Failed, Findings, Node};

/// The generated values of one application, while its instances are rendered in turn.
#[derive(Default)]
pub(crate) struct Keeper {
    /// `None` once an instance has taken it, or it was rotated.
    pool: Vec<Option<Entry>>,
    /// What the instances use, in the order of their calls.
    used: Vec<Entry>,
    /// The digest of the application's sensitive inputs.
    secrets: Option<Digest>,
    rotation: Option<Rotation>,
    /// The objects of a release that is being taken over.
    live: Vec<Node>,
    /// A replay follows no record, and renews nothing.
    follows_a_record: bool,
    fields: Vec<report::Found>,
    /// Of each instance.
    runs: Vec<(Vec<Call>, Vec<Reach>)>,
}

/// What a render leaves of its generated values.
#[derive(Debug, Default)]
pub struct Kept {
    pub state: State,
    pub fields: Vec<GeneratedField>,
}

impl Keeper {
    pub fn new(
        stored: Option<&State>,
        secrets: Digest,
        rotation: Option<&Rotation>,
        previous: Option<&dyn Previous>,
    ) -> Self {
        let stored = stored.filter(|_| !rotation.is_some_and(Rotation::is_of_all));
        // Charts restart pods by the time, which they must when a password has changed. In a Secret it may be a salt.
        let keeps_times = stored.is_some_and(|stored| stored.secrets == Some(secrets));
        let stays = |entry: &&Entry| keeps_times || !entry.is_time || entry.has_been_in_secret();
        Self {
            pool: stored.iter().flat_map(|stored| &stored.values).filter(stays).cloned().map(Some).collect(),
            secrets: Some(secrets),
            rotation: rotation.cloned(),
            live: previous.filter(|it| it.is_live()).map(|it| it.objects().to_vec()).unwrap_or_default(),
            follows_a_record: previous.is_some(),
            ..Self::default()
        }
    }

    /// Stops listing what patches have replaced or removed, which nobody could deploy or rotate.
    pub fn drop_patched(&mut self, objects: &[Node]) {
        let (mut waiting, mut texts) = (Vec::from_iter(objects), HashSet::new());
        while let Some(node) = waiting.pop().filter(|_| !self.fields.is_empty()) {
            texts.extend(node.text());
            waiting.extend(node.children());
        }
        // A block scalar gains its last line end as it is printed.
        let texts = HashSet::<_>::from_iter(texts.into_iter().map(str::trim_end));
        self.fields.retain(|found| found.text.is_empty() || texts.contains(found.text.trim_end()));
    }

    /// After the last instance. Warns of what was made, and of certificates that are about to expire.
    pub fn finish(self, outside: &mut dyn Outside, findings: &mut Findings) -> Result<Kept, Failed> {
        if let Some(rotation) = self
            .rotation
            .as_ref()
            .filter(|it| !it.is_of_all() && !self.fields.iter().any(|found| it.means(&found.field.object, &found.path)))
        {
            return Err(findings.fail(rotation.not_found(&self.fields)));
        }
        let unused = Vec::from_iter(self.pool.into_iter().flatten().filter(Entry::has_been_output));
        if !self.fields.is_empty() {
            report::warn(&self.fields, &unused, outside.now().into(), findings);
        }
        let values = Vec::from_iter(self.used.into_iter().chain(unused.into_iter().map(Entry::retired)));
        let secrets = self.secrets.filter(|_| values.iter().any(|entry| entry.is_time));
        Ok(Kept { state: State { secrets, values }, fields: self.fields.into_iter().map(|it| it.field).collect() })
    }
}
