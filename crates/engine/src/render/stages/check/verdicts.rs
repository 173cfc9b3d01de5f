//! Where the checks say what an API server would refuse.

use super::{Standard, object};
use crate::model::Waiver;
use crate::schema::kubernetes::{Release, Struct};
use manifestry_value::{Budget, Code, Failed, Fault, Findings, Key, Node, Path, Place, Step, did_you_mean};

pub struct Verdicts<'a> {
    pub findings: &'a mut Findings,
    pub release: &'static Release,
    standard: Standard<'a>,
    /// `checks: warn`, or a part that this release does not look at.
    pub only_warn: bool,
    /// The object at hand, and its waivers, if it has any.
    waived: Option<(Node, Vec<&'a Waiver>)>,
}

impl<'a> Verdicts<'a> {
    pub(super) fn new(
        findings: &'a mut Findings,
        release: &'static Release,
        standard: Standard<'a>,
        only_warn: bool,
    ) -> Self {
        Self { findings, release, standard, only_warn, waived: None }
    }

    pub fn turn_to(&mut self, object: &Node, budget: &mut Budget) -> Result<(), Failed> {
        self.findings.turn_to(Some(object::label(object)));
        self.findings.check(budget.spend(self.standard.waivers.len()))?;
        let waivers = Vec::from_iter(self.standard.waivers.iter().filter(|it| object::is_target(object, &it.target)));
        self.waived = (!waivers.is_empty()).then(|| (object.clone(), waivers));
        Ok(())
    }

    /// Whether the cluster is older than any known release, and so may serve what they all have lost.
    pub fn is_before_all(&self) -> bool {
        !self.standard.is_exact && self.release.minor == Release::all()[0].minor
    }

    pub fn has_waivers(&self) -> bool {
        self.waived.is_some()
    }

    pub fn refuse(&mut self, fault: Fault) {
        match self.waiver_for(&fault) {
            Some(waiver) => self.findings.warn(waiver.excuse(fault)),
            None if self.only_warn => self.findings.warn(fault),
            None => self.findings.error(fault),
        }
    }

    /// For a check that the first engine did not have.
    pub fn refuse_newer(&mut self, fault: Fault) {
        if self.findings.is_recorded { self.findings.warn(fault) } else { self.refuse(fault) }
    }

    fn waiver_for(&self, fault: &Fault) -> Option<&'a Waiver> {
        let (object, waivers) = self.waived.as_ref()?;
        let steps = fault.path.as_deref().map_or(Some(Path::default()), |path| Path::parse(path).ok())?.steps;
        let covers = |waiver: &&Waiver| {
            let is_met = |(at, wanted): (usize, &Step)| match (wanted, steps.get(at)) {
                (Step::EveryItem | Step::Matching { .. }, Some(Step::Index(_))) => {
                    Path { steps: steps[..=at].to_vec() }.select(object).iter().any(|item| wanted.picks(item))
                }
                (wanted, step) => Some(wanted) == step,
            };
            waiver.path.steps.iter().enumerate().all(is_met)
        };
        waivers.iter().copied().find(covers)
    }

    /// Whether nothing more would be listed, so that wording it is wasted work.
    pub fn is_full(&self) -> bool {
        if self.only_warn { self.findings.has_all_warnings() } else { self.findings.is_full() }
    }

    /// `built_in` is the type that lacks it, unless a CRD's does.
    pub fn unknown_field<'k>(
        &mut self,
        key: &Key,
        place: &Place,
        known: impl Iterator<Item = &'k str>,
        built_in: Option<&Struct>,
    ) {
        if self.is_full() {
            return;
        }
        let schema = built_in.map_or("its CRD".to_owned(), |_| format!("Kubernetes {}", self.release));
        let is_in = |release: &'static Release| {
            built_in.and_then(|of| release.structure(of.name)?.field(key.as_str())).is_some()
        };
        let advice = match self.release.history(is_in) {
            _ if key.secret => String::new(),
            Some(history) => format!("; {history}"),
            None => did_you_mean(key.as_str(), known),
        };
        let message = format!(
            "{schema} has no field `{}` here{}",
            key.shown(),
            if advice.is_empty() { "; remove it" } else { &advice }
        );
        let fault = Fault { secret: key.secret, ..Fault::new(Code::UnknownField, message).at(&key.origin).path(place) };
        match built_in.filter(|_| !self.standard.is_exact) {
            None => self.refuse(fault),
            Some(of) if !self.is_before_all() && !key.secret && of.has_near_miss(key.as_str()) => {
                self.refuse_newer(fault)
            }
            // The cluster's release may have it.
            Some(_) => self.findings.warn(fault),
        }
    }
}
