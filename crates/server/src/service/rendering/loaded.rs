//! A revision as renders read it: with its secrets marked, and for a dry run also with stand-ins for them.

use std::sync::Arc;

use super::stand_ins;
use crate::service::auth::masking;
use crate::service::cache::parsed::Parsed;
use manifestry_engine::model::{Revision, Secrecy};
use manifestry_engine::render::Input;

pub(super) struct Loaded {
    pub real: Parsed,
    /// If it holds secrets that the caller of a dry run may not see.
    pub stand_in: Option<Parsed>,
    /// What is secret in it although it does not say so itself.
    pub secrecy: Arc<Secrecy>,
}

/// A revision whose secrets are yet to be marked.
pub(super) struct Unmarked {
    pub revision: Revision,
    pub parsed: Parsed,
    pub secrecy: Secrecy,
    pub needs_stand_in: bool,
    /// The request's own text of the same document.
    pub sent: Option<Arc<Input>>,
}

impl Unmarked {
    /// Whether [`Unmarked::finish`] has anything to compute.
    pub fn takes_work(&self) -> bool {
        let has_closed_files = || {
            self.revision.provides().repository.is_none()
                && self.parsed.as_ref().is_ok_and(|it| it.may_have_secret_files())
        };
        !self.secrecy.is_empty() || self.needs_stand_in && (self.revision.sensitive || has_closed_files())
    }

    pub fn finish(self) -> Loaded {
        let has_stand_in = self.needs_stand_in && self.takes_work();
        let Unmarked { revision, parsed, secrecy, sent, .. } = self;
        let real = masking::with_secrecy(parsed, &secrecy);
        let swapped = || stand_ins::in_place_of(&revision, &*real.clone()?, &secrecy, sent.as_deref());
        Loaded { stand_in: has_stand_in.then(swapped), real, secrecy: Arc::new(secrecy) }
    }
}
