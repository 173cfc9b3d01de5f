//! Rendering for a caller whose dry run must tell them nothing of an application's secrets.
//!
//! Masking would not do, since a template can show a secret by what it leaves out or by how it fails. So the
//! [`Loader`](super::Loader) swaps each stored secret for a stand-in before any render can reach it, and what the plan is compared
//! with is not the stored record but its inputs, rendered with the same stand-ins.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chacha20::ChaCha20Rng;
use jiff::Timestamp;
use rand::{Rng, SeedableRng};

use crate::service::auth::masking;
use crate::service::cache::parsed::Parsed;
use manifestry_engine::model::{Diagnostic, Digest, FileList, Kind, Revision, Secrecy, stand_in};
use manifestry_engine::render::{Files, Input, Outside, State};
use manifestry_value::{Cause, Code, Fault, Suppression};

/// How a job is rendered with stand-ins.
#[derive(Clone)]
pub struct StandIns {
    /// What its charts start from, in place of the stored generated values.
    pub(super) generated: Arc<State>,
    pub(super) errors: StandInErrors,
}

/// Which errors are put down to the stand-ins, and so are only warnings.
#[derive(Debug, Clone)]
pub(super) enum StandInErrors {
    /// The same inputs are known to render with the real secrets.
    All,
    /// Those about a secret, and those that the record before has too when it is rendered with stand-ins.
    Known(Arc<HashSet<Cause>>),
}

impl Suppression for StandInErrors {
    fn warning_for(&self, error: &Fault) -> Option<Fault> {
        let is_known = match self {
            Self::All => true,
            Self::Known(causes) => error.secret || causes.contains(&error.cause()),
        };
        let message = format!("with stand-ins for the secrets, {}", error.message);
        (is_known && error.code != Code::LimitExceeded).then(|| Fault { code: Code::StandIn, message, ..error.clone() })
    }
}

/// For an application that has no record yet.
impl Default for StandIns {
    fn default() -> Self {
        StandIns { generated: Arc::default(), errors: StandInErrors::Known(Arc::default()) }
    }
}

impl StandIns {
    /// Whether the render is the one that a plan is compared with.
    pub(super) fn is_baseline(&self) -> bool {
        matches!(self.errors, StandInErrors::All)
    }

    pub(super) fn outside(&self) -> impl Outside + use<> {
        // Another seed for each side, so that a value which is made anew shows as a change.
        Seeded(ChaCha20Rng::seed_from_u64(self.is_baseline().into()))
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

/// A revision with only what any reader is shown of it, and the types of its secrets.
///
/// Where the request has the same document, its values stand in for the stored ones. The plan then checks the real new
/// values, and shows no change in them, since that would confirm a guess.
pub(super) fn in_place_of(revision: &Revision, input: &Input, gained: &Secrecy, sent: Option<&Input>) -> Parsed {
    let key = &revision.key;
    if key.kind == Kind::GeneratedValues {
        return Input::from_generated_values(&State::default().to_text(key), key).map(Arc::new);
    }
    if let Some(package) = input.package() {
        let files = without_strays(&package.files, sent.and_then(Input::package).map(|it| &it.files));
        return Input::from_stored_chart(files, key, revision.revision, package.fetched.clone()).map(Arc::new);
    }
    if let Some(swapped) = input.with_stand_ins_for_files(sent) {
        return Ok(Arc::new(swapped));
    }
    let sent = HashMap::<_, _>::from_iter(sent.into_iter().flat_map(|it| gained.secrets(&it.document.root)));
    let mut root = input.document.root.clone();
    masking::secrecy_of(revision, gained.clone()).replace(&mut root, |slot, secret| match sent.get(&slot) {
        Some(own) => own.clone(),
        None => stand_in(secret, &Digest::of(format!("{key} {} {}", slot.0.0, slot.1)).to_string()[7..32]),
    })?;
    let swapped = Input::from_revision(&root.to_yaml_as_written()?, key.namespace.as_ref(), revision.revision);
    masking::with_secrecy(swapped.map(Arc::new), gained)
}

/// A value can name the file that a template prints, so a plan's values must reach no closed one.
fn without_strays(stored: &Files, sent: Option<&Files>) -> Files {
    /// It passes for text, for JSON and for YAML.
    const STAND_IN: &[u8] = br#"{"stand-in": true}"#;
    let mut files = Files::default();
    for (path, bytes) in stored.iter() {
        match FileList::may_be_stray(path) {
            true => files.insert(path, sent.and_then(|sent| sent.get(path)).unwrap_or(STAND_IN).to_vec()),
            false => files.share(path, bytes.clone()),
        }
    }
    files
}

/// The hazard of an application that a plan could not judge.
pub(super) fn not_judged() -> Diagnostic {
    Diagnostic::new(
        Code::StandIn,
        "the plan could not judge this application, since it does not render with stand-ins for its secrets; \
         the real write may be refused, or change what the plan does not show",
    )
}
