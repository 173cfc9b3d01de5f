//! A write in one namespace makes records in others, whose readers were not meant by its message.

use std::collections::BTreeSet;

use crate::service::read::events::may_see;
use crate::service::{Caller, Result, Scope, Service};
use crate::store::documents;
use manifestry_engine::model::{Attribution, Claims, Permission, Time};

impl Service {
    /// Drops the claims of each write, known by its time, that changed only documents which the caller cannot read.
    pub async fn withhold_claims(&self, caller: &Caller, shown: Vec<(&mut Attribution, Time)>) -> Result<()> {
        if shown.is_empty() || caller.may(Permission::Read, Scope::Everywhere) {
            return Ok(());
        }
        let times = BTreeSet::from_iter(shown.iter().map(|(_, at)| *at));
        let written = documents::audiences_written_at(&mut *self.db_for(caller).await?, &times).await?;
        let mut foreign = BTreeSet::<_>::from_iter(written.iter().map(|(at, _)| *at));
        written.iter().filter(|(_, audience)| may_see(caller, audience)).for_each(|(at, _)| _ = foreign.remove(at));
        for (attribution, _) in shown.into_iter().filter(|(_, at)| foreign.contains(at)) {
            attribution.claims = Claims { withheld: true, ..Claims::default() };
        }
        Ok(())
    }
}
