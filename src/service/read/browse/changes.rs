//! All that lies between two records: who made each step, and as much of their diff as erasures have left.

use crate::model::{DocumentKey, Permission, Record};
use crate::service::read::diff::input_changes;
use crate::service::read::records::find;
use crate::service::{Caller, Comparison, InputChange, Result, Service, Which};
use crate::store::records;

const MOST_STEPS: usize = 1000;

pub(crate) struct Changes {
    /// None before the first record.
    pub from: Option<Record>,
    pub to: Record,
    /// The records after the older end, up to the newer, newest first. Only the last 1,000.
    pub steps: Vec<Record>,
    pub inputs: Vec<InputChange>,
    /// None if `to` has been erased. If `from` has, it is against the nearest intact record before that, unless that is `to`.
    pub comparison: Option<Comparison>,
}

impl Service {
    /// Against record `from`, or else the one before.
    pub(crate) async fn changes(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        to: Which,
        from: Option<Which>,
    ) -> Result<Changes> {
        caller.require_on(Permission::Read, key)?;
        let mut db = self.db_for(caller).await?;
        let to = find(&mut db, key, to).await?;
        let from = match from.unwrap_or(Which::Number(to.number - 1)) {
            Which::Number(0) => None,
            which => Some(find(&mut db, key, which).await?),
        };
        let mut base = from.as_ref().map_or(0, |record| record.number);
        let count = (to.number.abs_diff(base) as usize).min(MOST_STEPS);
        let mut steps = records::list(&mut db, key, to.number.max(base).checked_add(1), count).await?;
        if from.as_ref().is_some_and(|record| record.erased) {
            let earlier = records::list(&mut db, key, Some(base), MOST_STEPS).await?;
            base = earlier.iter().find(|record| !record.erased).map_or(0, |record| record.number);
        }
        drop(db);
        self.withhold_claims(caller, steps.iter_mut().map(Record::claims).collect()).await?;
        let comparison = match to.erased || base == to.number && from.as_ref().is_some_and(|record| record.erased) {
            true => None,
            false => Some(self.comparison(caller, key, Which::Number(to.number), Some(Which::Number(base))).await?),
        };
        let inputs = input_changes(from.as_ref().map_or(&[], |record| &record.inputs), &to.inputs);
        Ok(Changes { from, to, steps, inputs, comparison })
    }
}
