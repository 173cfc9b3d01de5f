//! Keeps what charts generate: a password, key or time stays while the same call reaches any one of the same fields.
//!
//! Which fields a call reaches is known only after the render, and the render needs its result. So a [`pass`] guesses
//! that calls come in the order of last time, [`matching`] then finds what each should have got, and the chart is run
//! again until both agree. With nothing reordered that is one run, and a replay is always one.

mod matching;
mod pass;
mod report;
mod rotation;
mod state;

use std::collections::HashSet;

pub use rotation::Rotation;
pub use state::State;

use self::pass::{Call, Fresh, Pass, Plan};
use self::state::Entry;
use crate::chart::{Outside, Reach};
use crate::model::{Digest, GeneratedField};
use manifestry_value::{Code, Failed, Fault, Findings, Node, Origin};

/// A result that is made from others settles one run after those.
const MAX_PASSES: usize = 10;
const MAX_CALLS: usize = 10_000;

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
    fields: Vec<report::Found>,
}

/// What a render leaves of its generated values.
#[derive(Debug, Default)]
pub struct Kept {
    pub state: State,
    pub fields: Vec<GeneratedField>,
}

/// A run of a chart in which every call got what it should.
struct Settled<T> {
    output: T,
    calls: Vec<Call>,
    reaches: Vec<Reach>,
    findings: Findings,
}

impl Keeper {
    pub fn new(stored: Option<&State>, secrets: Digest, rotation: Option<&Rotation>) -> Self {
        let stored = stored.filter(|_| !rotation.is_some_and(Rotation::is_of_all));
        // Charts restart pods by the time, which they must when a password has changed.
        let keeps_times = stored.is_some_and(|stored| stored.secrets == Some(secrets));
        let entries = stored.iter().flat_map(|stored| &stored.values).filter(|entry| keeps_times || !entry.is_time);
        Self {
            pool: entries.cloned().map(Some).collect(),
            secrets: Some(secrets),
            rotation: rotation.cloned(),
            ..Self::default()
        }
    }

    /// Runs a chart as often as it takes. `at` is its instance.
    pub fn settle<T>(
        &mut self,
        outside: &mut dyn Outside,
        at: &Origin,
        findings: &mut Findings,
        mut run: impl FnMut(&mut dyn Outside, &mut Findings) -> Result<(T, Vec<Reach>), Failed>,
    ) -> Result<T, Failed> {
        let mut settled = self.converge(outside, findings, &mut run)?;
        let rotated = self.rotation.iter().flat_map(|it| it.targets(&settled.calls, &settled.reaches));
        let rotated = Vec::from_iter(rotated);
        let mut stale = Vec::new();
        if rotated.iter().any(|call| settled.calls[*call].given.entry.is_some()) {
            stale.extend(settled.calls.iter().filter_map(|call| call.given.entry));
            self.forget(&rotated, &settled);
            settled = self.converge(outside, findings, &mut run)?;
        }
        let Settled { output, calls, reaches, findings: found } = settled;
        findings.absorb(found);
        self.take(calls, &reaches, outside.now().into(), at);
        // What was made from a rotated value can never come back.
        stale.into_iter().for_each(|entry| self.pool[entry] = None);
        Ok(output)
    }

    fn converge<T>(
        &self,
        outside: &mut dyn Outside,
        findings: &mut Findings,
        run: &mut impl FnMut(&mut dyn Outside, &mut Findings) -> Result<(T, Vec<Reach>), Failed>,
    ) -> Result<Settled<T>, Failed> {
        let (mut plan, mut fresh) = (Plan::default(), Fresh::default());
        for _ in 0..MAX_PASSES {
            let (mut pass, mut found) = (Pass::new(&self.pool, &plan, &mut fresh, outside), findings.trial());
            let Ok((output, reaches)) = run(&mut pass, &mut found) else {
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
                return Ok(Settled { output, calls, reaches, findings: found });
            }
            plan = calls.into_iter().map(|call| call.id).zip(choices).collect();
        }
        let message = "the chart's random values decide which fields they go to, so they cannot all be kept; \
            give them as values, or rotate them all";
        Err(findings.fail(Fault::new(Code::TemplateFailed, message)))
    }

    /// Drops what these calls got, and whatever is out of use and could come back to their fields.
    fn forget<T>(&mut self, rotated: &[usize], settled: &Settled<T>) {
        let calls = || rotated.iter().map(|call| &settled.calls[*call]);
        let fields: HashSet<_> =
            calls().flat_map(|call| &call.reaches).flat_map(|it| &settled.reaches[*it].identities).collect();
        calls().filter_map(|call| call.given.entry).for_each(|entry| self.pool[entry] = None);
        for entry in &mut self.pool {
            entry.take_if(|entry| !entry.is_used && entry.former.iter().any(|field| fields.contains(field)));
        }
    }

    fn take(&mut self, calls: Vec<Call>, reaches: &[Reach], now: crate::model::Time, at: &Origin) {
        let first = self.used.len();
        for call in &calls {
            let stored = call.given.entry.and_then(|entry| self.pool[entry].take());
            self.used.push(stored.unwrap_or_else(|| Entry::new(call, now)).used_by(call, reaches));
        }
        self.fields.extend(report::fields(&calls, &self.used[first..], reaches, at));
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
