//! Which calls a request to rotate means.

use std::collections::BTreeSet;

use super::pass::Call;
use super::report::{Found, outermost};
use crate::chart::Reach;
use manifestry_value::{Code, Fault, Path};

/// With neither part, it is of all values.
#[derive(Debug, Clone, Default)]
pub struct Rotation {
    /// `Kind/name`
    pub object: Option<String>,
    /// The fields at or below it.
    pub path: Option<Path>,
}

impl Rotation {
    pub(super) fn is_of_all(&self) -> bool {
        self.object.is_none() && self.path.is_none()
    }

    pub(super) fn means(&self, object: &str, path: &Path) -> bool {
        self.object.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(object))
            && self.path.as_ref().is_none_or(|own| path.steps.starts_with(&own.steps))
    }

    /// The calls whose results the fields hold, those that only went into these, and those that a chart repeats for a
    /// checksum of them.
    pub(super) fn targets(&self, calls: &[Call], reaches: &[Reach]) -> BTreeSet<usize> {
        let meant = reaches.iter().filter(|_| !self.is_of_all()).filter(|it| self.means(&it.object, &it.path));
        let mut targets: BTreeSet<usize> = meant.flat_map(|reach| outermost(reach, calls)).collect();
        // To shuffle or hash the same password again would change nothing for whoever knows it.
        let changing: BTreeSet<usize> = targets.iter().flat_map(|call| &calls[*call].reaches).copied().collect();
        let inner = BTreeSet::from_iter(targets.iter().flat_map(|call| &calls[*call].generation.made_from).copied());
        targets.extend(inner.into_iter().filter(|call| calls[*call].reaches.iter().all(|it| changing.contains(it))));
        let is_for_checksum = |(number, call): &(usize, &Call)| {
            let mut own = call.reaches.iter().map(|reach| &reaches[*reach]).peekable();
            own.peek().is_some() && own.all(|reach| reach.calls[number] && !reach.is_in_secret)
        };
        let repeats = Vec::from_iter(calls.iter().enumerate().filter(is_for_checksum));
        for target in Vec::from_iter(targets.iter().map(|target| &calls[*target].generation.sites)) {
            // One helper may make all of a chart's passwords, so the includes that led to it must agree too.
            let likeness = |call: &Call| target.iter().zip(&call.generation.sites).take_while(|(a, b)| a == b).count();
            let best = repeats.iter().map(|(_, call)| likeness(call)).max().filter(|best| *best > 0);
            targets.extend(repeats.iter().filter(|(_, call)| Some(likeness(call)) == best).map(|(number, _)| *number));
        }
        targets
    }

    pub(super) fn not_found(&self, present: &[Found]) -> Fault {
        const LISTED: usize = 20;
        let wanted = Vec::from_iter(self.object.clone().into_iter().chain(self.path.as_ref().map(Path::to_string)));
        let names = present.iter().take(LISTED).map(|it| format!("{} {}", it.field.object, it.field.path));
        let message = format!(
            "no generated value is at {}; they are at [{}]",
            wanted.join(" "),
            Vec::from_iter(names).join(", ")
        );
        Fault::new(Code::NotFound, message)
    }
}
