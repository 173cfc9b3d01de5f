//! Why one value fails one demand.

use super::select::Spot;
use super::wording;
use manifestry_value::{Code, Fault, Place};

/// The rule's conditions go between what is wrong and what to do, so the two are kept apart.
pub struct Objection<'a> {
    code: Code,
    spot: Spot<'a>,
    path: String,
    problem: String,
    advice: String,
}

impl<'a> Objection<'a> {
    pub fn invalid(spot: Spot<'a>, place: &Place, problem: String, advice: impl Into<String>) -> Self {
        Self { code: Code::InvalidValue, spot, path: place.to_string(), problem, advice: advice.into() }
    }

    pub fn missing(spot: Spot<'a>, place: &Place, problem: String, advice: &str) -> Self {
        Self { code: Code::MissingField, ..Self::invalid(spot, place, problem, advice) }
    }

    /// `wanted` completes "it must be …".
    pub fn must_be(spot: Spot<'a>, place: &Place, wanted: impl AsRef<str>) -> Self {
        let problem = match (spot, place) {
            (Spot::Key(_), Place::Key(map, _)) => format!("{} is not allowed in {}", spot.shown(), wording::field(map)),
            _ => format!("{} cannot be {}", wording::field(place), spot.shown()),
        };
        Self::invalid(spot, place, problem, format!("it must be {}", wanted.as_ref()))
    }

    pub fn into_fault(self, when: &str) -> Fault {
        self.spot.locate(Fault::new(self.code, format!("{}{when}; {}", self.problem, self.advice))).path(self.path)
    }
}
