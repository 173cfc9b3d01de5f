//! How a write that parses or renders is run: planned without the lock, then checked and stored under it.
//!
//! A plan reads only through a [`View`], so what it read is known. Under the lock those answers are refreshed. If one
//! has changed, the plan is made again, and renders only what has other inputs now. A refusal or a dry run is checked
//! in the same way against a snapshot, since its reads may be of different moments, and never takes the lock.
//!
//! Rendering under the lock has an allowance of time. A write that needs more lets go, catches up, and comes back with
//! twice as much. So it holds the lock about as long as the writes that got in its way took, and still lands if those
//! never stop.

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::entries::Entries;
use super::transaction::{WriteOptions, check_claims, in_any_transaction, open_journal};
use crate::service::queue::Permit;
use crate::service::rendering::{Job, Loader, Rendered, Results};
use crate::service::view::queries::Revoked;
use crate::service::view::{Computing, ReadSet, View};
use crate::service::{Caller, Error, Requester, Result, Service};
use crate::store::{Connection, events};
use manifestry_engine::model::{Checkpoint, Name};

/// One for each round. The longest is less than another process waits for SQLite's lock.
const ALLOWANCES_MS: [u64; 12] = [25, 50, 100, 200, 400, 800, 1600, 3200, 3200, 3200, 3200, 3200];
/// Writes with a longer allowance queue for the lock one at a time, so that no other waits behind several.
const SHORT_ALLOWANCE: Duration = Duration::from_millis(50);

pub(in crate::service) trait Operation: Send + 'static {
    type Plan: Send + 'static;
    type Output: Send + 'static;

    /// Decides everything, and changes nothing. It may run several times, and be broken off where it computes.
    fn plan(&mut self, draft: &mut Draft<'_>) -> impl Future<Output = Result<Self::Plan>> + Send;

    /// Runs once, for a plan that holds. In a dry run, `entries` are then thrown away.
    fn enter(&mut self, plan: Self::Plan, entries: &mut Entries) -> Self::Output;
}

/// All that a plan has to go by.
pub(in crate::service) struct Draft<'a> {
    pub view: View<'a>,
    pub loader: Loader,
    pub caller: &'a Caller,
    pub options: &'a WriteOptions,
    permit: &'a mut Option<Permit>,
}

impl Draft<'_> {
    /// From here on the write counts among its token's heavy requests, of which only a few run at once.
    pub async fn admit(&mut self) -> Result<()> {
        if self.permit.is_none() && !self.view.keeps_a_connection() {
            self.view.give_back().await?;
            *self.permit = Some(self.view.service.admit(self.caller).await?);
        }
        Ok(())
    }

    pub async fn render(&mut self, job: Job) -> Result<Rendered> {
        self.loader.render_one(&mut self.view, job).await
    }
}

/// What a write keeps from round to round.
struct Run<O> {
    service: Arc<Service>,
    caller: Caller,
    options: WriteOptions,
    operation: O,
    /// Nothing for an ID token, which has no revocation.
    token: Option<Revoked>,
    reads: ReadSet,
    results: Results,
    permit: Option<Permit>,
}

#[derive(Clone, Copy, PartialEq)]
enum Under {
    Lock,
    Snapshot,
}

impl Service {
    /// A dry run is a heavy request from before its body is parsed until its diffs are made.
    pub(in crate::service) async fn admit_dry_run(
        &self,
        caller: &Caller,
        options: &WriteOptions,
    ) -> Result<Option<Permit>> {
        Ok(if options.dry_run { Some(self.admit(caller).await?) } else { None })
    }

    pub(in crate::service) async fn perform<O: Operation>(
        self: &Arc<Self>,
        caller: &Caller,
        options: WriteOptions,
        operation: O,
    ) -> Result<O::Output> {
        check_claims(&options.claims)?;
        let (started, dry_run) = (Instant::now(), options.dry_run);
        let name = caller.attested.is_none().then(|| Name::parse(caller.actor())).transpose();
        let token = name.map_err(|_| Error::internal("writing", "the actor is no name"))?.map(Revoked);
        let mut reads = ReadSet::after(caller.head);
        if let Some(token) = &token {
            reads.insert(token.clone(), false);
        }
        let (service, caller, results) = (self.clone(), caller.clone(), Results::default());
        let run = Run { service, caller, options, operation, token, reads, results, permit: None };
        let _running = self.operations.clone();
        let answer = Box::pin(run.finish()).await;
        if !dry_run {
            self.conclude_write(answer.as_ref().err(), started);
        }
        answer
    }
}

impl<O: Operation> Run<O> {
    async fn finish(mut self) -> Result<O::Output> {
        let (service, requester) = (self.service.clone(), self.caller.requester.clone());
        for allowance in ALLOWANCES_MS.map(Duration::from_millis) {
            let (plan, computing) = self.plan(service.view(&self.caller)).await?;
            let under = if plan.is_ok() && !self.options.dry_run { Under::Lock } else { Under::Snapshot };
            // Catching up might take as long again, and the lock would be held in vain.
            if computing.took > allowance && self.has_fallen_behind().await? {
                continue;
            }
            let settle = in_any_transaction(move |db| {
                Box::pin(async move { self.settle(db, under, plan, allowance).await.map(|output| (self, output)) })
            });
            let output;
            (self, output) = match under {
                Under::Snapshot => service.in_snapshot(&requester, settle).await?,
                Under::Lock if allowance <= SHORT_ALLOWANCE => service.under_lock(&requester, settle).await?,
                Under::Lock => {
                    let _alone = service.slow_commit.lock().await;
                    service.under_lock(&requester, settle).await?
                }
            };
            if let Some(output) = output {
                return Ok(output);
            }
        }
        Err(Error::Overloaded("other writes keep changing what this one renders from"))
    }

    /// The inner error is the operation's refusal, which stands only if what it read does.
    async fn plan(&mut self, view: View<'_>) -> Result<(Result<O::Plan>, Computing)> {
        let (view, loader) =
            (view.knowing(take(&mut self.reads)), Loader::reusing(take(&mut self.results), &self.caller));
        let mut draft = Draft { view, loader, caller: &self.caller, options: &self.options, permit: &mut self.permit };
        // Rendering can take minutes, and a revocation must not leave a write of that token still to come.
        if let Some(token) = &self.token
            && draft.view.ask(token.clone()).await?
        {
            return Err(Error::Unauthenticated("the token has been revoked"));
        }
        let plan = self.operation.plan(&mut draft).await;
        self.results = draft.loader.into_results();
        let (reads, computing) = draft.view.close().await?;
        self.reads = reads;
        match plan {
            Err(error) if !error.follows_from_data() && !computing.overran => Err(error),
            plan => Ok((plan, computing)),
        }
    }

    async fn refresh(&mut self, db: &mut Connection, head: Checkpoint) -> Result<bool> {
        let changed = self.reads.refresh(db, head).await?;
        if changed {
            self.service.metrics.count_write_conflict();
        }
        Ok(changed)
    }

    async fn has_fallen_behind(&mut self) -> Result<bool> {
        let mut db = self.service.db_for(&self.caller).await?;
        db.begin_snapshot().await?;
        let (head, _) = events::head(&mut db).await?;
        let changed = self.refresh(&mut db, head).await?;
        db.commit().await?;
        Ok(changed)
    }

    /// Ends the write as of the moment that `db` sees, or gives `None` if that takes another round.
    async fn settle(
        &mut self,
        db: &mut Connection,
        under: Under,
        mut plan: Result<O::Plan>,
        allowance: Duration,
    ) -> Result<Option<O::Output>> {
        self.caller.requester.check_present()?;
        let journal = open_journal(db, &self.caller, self.options.claims.clone()).await?;
        if self.refresh(db, journal.head()).await? {
            let service = self.service.clone();
            let view =
                if under == Under::Lock { service.view(&Requester::server()) } else { service.view(&self.caller) };
            let computing;
            (plan, computing) = self.plan(view.keeping(db, allowance)).await?;
            if computing.overran {
                return Ok(None);
            }
        }
        let plan = plan?;
        if under == Under::Snapshot && !self.options.dry_run {
            // What made it fail has been mended meanwhile.
            return Ok(None);
        }
        let mut entries = Entries::new(journal);
        let output = self.operation.enter(plan, &mut entries);
        if under == Under::Lock {
            entries.save(db).await?;
        }
        Ok(Some(output))
    }
}
