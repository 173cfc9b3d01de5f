//! Runs one instance's chart until every call has got the value that it should.

use std::collections::{BTreeSet, HashSet};

use super::pass::{Call, Fresh, Pass, Plan};
use super::state::{Entry, Holder};
use super::{Keeper, live, matching, report, restarts};
use crate::chart::{Outside, Reach, Rendered};
use crate::model::{Application, Digest, Instance, Time};
use manifestry_value::{Code, Failed, Fault, Findings};

/// A result that is made from others settles one run after those.
const MAX_PASSES: usize = 10;
const MAX_CALLS: usize = 10_000;

type Output = Result<(Rendered, Vec<Reach>), Failed>;

/// A run of a chart in which every call got what it should.
pub(super) struct Settled {
    pub rendered: Rendered,
    pub calls: Vec<Call>,
    pub reaches: Vec<Reach>,
    findings: Findings,
}

/// What the runs of one instance share.
struct Runner<'a> {
    run: &'a mut dyn FnMut(&mut dyn Outside, &mut Findings) -> Output,
    outside: &'a mut dyn Outside,
    findings: &'a mut Findings,
    fresh: Fresh,
}

impl Keeper {
    pub fn settle(
        &mut self,
        outside: &mut dyn Outside,
        (application, instance): (&Application, &Instance),
        findings: &mut Findings,
        mut run: impl FnMut(&mut dyn Outside, &mut Findings) -> Output,
    ) -> Result<Rendered, Failed> {
        let holder = Holder::of(instance);
        let foreign =
            |(index, entry): (usize, &mut Option<Entry>)| Some((index, entry.take_if(|it| !holder.may_take(it))?));
        let foreign = Vec::from_iter(self.pool.iter_mut().enumerate().filter_map(foreign));
        let mut runner = Runner { run: &mut run, outside, findings, fresh: Fresh::default() };
        let rendered = self.settle_own(&mut runner, application, instance, &holder);
        foreign.into_iter().for_each(|(index, entry)| self.pool[index] = Some(entry));
        rendered
    }

    fn settle_own(
        &mut self,
        runner: &mut Runner<'_>,
        application: &Application,
        instance: &Instance,
        holder: &Holder,
    ) -> Result<Rendered, Failed> {
        let (mut settled, now) = (self.converge(runner)?, Time::from(runner.outside.now()));
        for _ in 0..MAX_PASSES {
            if !self.adopt(&settled, now) {
                break;
            }
            settled = self.converge(runner)?;
        }

        let (mut stale, before) = (Vec::new(), Vec::from_iter(settled.calls.iter().filter_map(|it| it.given.entry)));
        let rotated = self.rotation.as_ref().map(|it| it.targets(&settled.calls, &settled.reaches));
        if self.forget(&rotated.unwrap_or_default(), &settled) {
            (stale, settled) = (before, self.converge(runner)?);
        }
        // Each turn drops an entry.
        while self.forget(&live::needing_keys(&settled, &self.pool), &settled) {
            settled = self.converge(runner)?;
        }

        let mut restarting = restarts::find(&settled, application, instance);
        if let Some((calls, digest)) =
            restarting.as_ref().filter(|_| self.follows_a_record || !runner.findings.is_recorded)
        {
            let made_for = |call: usize| self.pool[settled.calls[call].given.entry?].as_ref()?.made_for;
            let outdated = calls.iter().copied().filter(|call| made_for(*call).is_some_and(|old| old != *digest));
            if self.forget(&outdated.collect(), &settled) {
                settled = self.converge(runner)?;
                restarting = restarts::find(&settled, application, instance);
            }
        }

        let Settled { rendered, calls, reaches, findings } = settled;
        runner.findings.absorb(findings);
        let (first, new) = (self.used.len(), self.take(&calls, &reaches, holder, restarting, now));
        self.fields.extend(report::fields(&calls, &self.used[first..], &new, &reaches, &instance.name.origin));
        self.runs.push((calls, reaches));
        // What was made from a rotated value can never come back.
        stale.into_iter().for_each(|entry| self.pool[entry] = None);
        self.pool.iter_mut().for_each(|entry| _ = entry.take_if(|entry| entry.is_fresh));
        Ok(rendered)
    }

    fn converge(&self, Runner { run, outside, findings, fresh }: &mut Runner<'_>) -> Result<Settled, Failed> {
        let mut plan = Plan::default();
        for _ in 0..MAX_PASSES {
            let (mut pass, mut found) = (Pass::new(&self.pool, &plan, fresh, *outside), findings.trial());
            let Ok((rendered, reaches)) = run(&mut pass, &mut found) else {
                findings.absorb(found);
                return Err(Failed);
            };
            let calls = pass.finish(&reaches);
            if self.used.len() + calls.len() > MAX_CALLS {
                let message = "the charts ask for more random values and times than the limit of 10,000";
                return Err(findings.fail(Fault::new(Code::LimitExceeded, message)));
            }
            let choices = matching::choose(&self.pool, &calls, &reaches);
            if calls.iter().zip(&choices).all(|(call, choice)| call.given == *choice) {
                return Ok(Settled { rendered, calls, reaches, findings: found });
            }
            plan = calls.into_iter().map(|call| call.id).zip(choices).collect();
        }
        let message = "the chart's random values decide which fields they go to, so they cannot all be kept; \
            give them as values, or rotate them all";
        Err(findings.fail(Fault::new(Code::TemplateFailed, message)))
    }

    /// Puts the live release's values in the place of the calls' own, and says whether there were any.
    fn adopt(&mut self, settled: &Settled, now: Time) -> bool {
        let mut offers = live::offers(settled, &self.live);
        if offers.is_empty() {
            return false;
        }
        // Calls that look alike are matched by their order, so those that take nothing need an entry too.
        for (number, call) in settled.calls.iter().enumerate() {
            let own = || Entry::new(call, now).used_by(call, &settled.reaches);
            let entry = match offers.remove(&number) {
                Some(live::Offer { result, lacks_key }) => Entry { result, lacks_key, ..own() },
                None if call.given.entry.is_none() && call.unsigned_by.is_none() => Entry { is_fresh: true, ..own() },
                None => continue,
            };
            match call.given.entry {
                Some(place) => self.pool[place] = Some(entry),
                None => self.pool.push(Some(entry)),
            }
        }
        true
    }

    /// Drops what these calls got, and whatever is out of use and could come back to their fields. Says whether any of
    /// them had got a stored value.
    fn forget(&mut self, calls: &BTreeSet<usize>, settled: &Settled) -> bool {
        let calls = || calls.iter().map(|call| &settled.calls[*call]);
        if calls().all(|call| call.given.entry.is_none()) {
            return false;
        }
        let fields: HashSet<_> =
            calls().flat_map(|call| &call.reaches).flat_map(|it| &settled.reaches[*it].identities).collect();
        calls().filter_map(|call| call.given.entry).for_each(|entry| self.pool[entry] = None);
        for entry in &mut self.pool {
            entry.take_if(|entry| !entry.is_used && entry.former.iter().any(|field| fields.contains(field)));
        }
        true
    }

    /// Moves the calls' entries to those in use. Says of each whether it is output for the first time.
    fn take(
        &mut self,
        calls: &[Call],
        reaches: &[Reach],
        holder: &Holder,
        restarting: Option<(BTreeSet<usize>, Digest)>,
        now: Time,
    ) -> Vec<bool> {
        let take = |(number, call): (usize, &Call)| {
            let stored = call.given.entry.and_then(|entry| self.pool[entry].take());
            let entry = stored.unwrap_or_else(|| Entry::new(call, now));
            let is_new = entry.is_fresh || !entry.has_been_output();
            let made_for = restarting.as_ref().filter(|(calls, _)| calls.contains(&number)).map(|(_, digest)| *digest);
            self.used.push(Entry {
                instance: Some(holder.clone()),
                made_for,
                is_fresh: false,
                ..entry.used_by(call, reaches)
            });
            is_new
        };
        calls.iter().enumerate().map(take).collect()
    }
}
