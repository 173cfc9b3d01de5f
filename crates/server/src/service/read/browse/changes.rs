//! All that lies between two records: who made each step, and as much of their diff as erasures have left.

use crate::service::read::diff::{Baseline, input_changes};
use crate::service::read::records::find;
use crate::service::{Caller, InputChange, RecordDiff, Result, Service, Which};
use crate::store::records;
use manifestry_engine::model::{DocumentKey, Permission, Record};

const MOST_STEPS: usize = 1000;

pub struct Changes {
    /// None before the first record.
    pub from: Option<Record>,
    /// What `to` is compared with, or 0 for nothing. It is `from`, unless that has been erased and another can stand in.
    pub start: u32,
    pub to: Record,
    /// The records after the older of `start` and `to`, up to the newer, newest first. Only the last 1,000.
    pub steps: Vec<Record>,
    pub inputs: Vec<InputChange>,
    /// None if `to` or `start` has been erased.
    pub comparison: Option<RecordDiff>,
}

impl Service {
    /// Against record `from`, or else the one before.
    pub async fn changes(&self, caller: &Caller, key: &DocumentKey, to: Which, from: Option<Which>) -> Result<Changes> {
        caller.require_on(Permission::Read, key)?;
        let mut db = self.db_for(caller).await?;
        let to = find(&mut db, key, to).await?;
        let Baseline { asked: from, nearest_intact } = Baseline::find(&mut db, &to, from).await?;
        let is_replaced = from.as_ref().is_some_and(|it| it.erased && !to.erased)
            && nearest_intact.as_ref().is_none_or(|it| it.number != to.number);
        let base = if is_replaced { nearest_intact } else { from.clone() };
        let start = base.as_ref().map_or(0, |record| record.number);
        let count = (to.number.abs_diff(start) as usize).min(MOST_STEPS);
        let mut steps = records::list(&mut db, key, to.number.max(start).checked_add(1), count).await?;
        drop(db);
        self.withhold_claims(caller, steps.iter_mut().map(Record::claims).collect()).await?;
        let comparison = match to.erased || base.as_ref().is_some_and(|record| record.erased) {
            true => None,
            false => Some(self.compare_records(caller, base.clone(), to.clone()).await?),
        };
        let inputs = input_changes(base.as_ref().map_or(&[], |record| &record.inputs), &to.inputs);
        Ok(Changes { from, start, to, steps, inputs, comparison })
    }
}
