//! The texts of the identity file. They have no table: each is the message of an event.

use super::events::{self, Filter, Parts};
use super::journal::NewEvent;
use crate::store::{Connection, Journal, Result};
use manifestry_engine::model::{Action, Subject};

const SUBJECT: &str = "Identity";

/// The journal's message is the new text, or none if there is no file any more.
pub fn add(journal: &mut Journal) {
    let has_text = journal.attribution().claims.message.is_some();
    let action = if has_text { Action::IdentityChanged } else { Action::IdentityRemoved };
    let subject = Subject { name: SUBJECT.into(), audience: Subject::ADMINISTRATORS.into() };
    journal.append_event(NewEvent { action, subject, number: None, digest: None }, None);
}

pub async fn last(db: &mut Connection) -> Result<Option<String>> {
    let filter =
        Filter { between: (0, u64::MAX), subject: Some(SUBJECT), actor: None, audience: None, newest_first: true };
    Ok(events::list(db, filter, Parts::default(), 1).await?.pop().and_then(|event| event.attribution.claims.message))
}
