//! Where the checks say what an API server would refuse.

use crate::schema::kubernetes::VERSION;
use crate::value::{Code, Fault, Findings, Key, Place, did_you_mean};

pub struct Verdicts<'a> {
    pub findings: &'a mut Findings,
    /// `checks: warn`
    pub only_warn: bool,
}

impl Verdicts<'_> {
    pub fn refuse(&mut self, fault: Fault) {
        if self.only_warn { self.findings.warn(fault) } else { self.findings.error(fault) }
    }

    /// Whether nothing more would be listed, so that wording it is wasted work.
    pub fn is_full(&self) -> bool {
        if self.only_warn { self.findings.has_all_warnings() } else { self.findings.is_full() }
    }

    pub fn unknown_field<'k>(
        &mut self,
        key: &Key,
        place: &Place,
        known: impl Iterator<Item = &'k str>,
        built_in: bool,
    ) {
        if self.is_full() {
            return;
        }
        let schema = if built_in { format!("Kubernetes {VERSION}") } else { "its CRD".to_owned() };
        let nearest = if key.secret { String::new() } else { did_you_mean(key.as_str(), known) };
        let advice = if nearest.is_empty() { "; remove it" } else { &nearest };
        let message = format!("{schema} has no field `{}` here{advice}", key.shown());
        self.refuse(Fault {
            secret: key.secret,
            ..Fault::new(Code::UnknownField, message).at(&key.origin).path(place)
        });
    }
}
