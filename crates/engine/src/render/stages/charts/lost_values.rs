//! Values that reach no field as they were meant. A waiver names such a value by its own path, and has no target.

use crate::model::{Application, Checks, Waiver};
use manifestry_value::{Fault, Findings, Path};

pub(super) fn refuse(faults: &[Fault], application: &Application, findings: &mut Findings) {
    findings.turn_to(None);
    for fault in faults.iter().cloned() {
        let path = fault.path.as_deref().and_then(|path| Path::parse(path).ok()).unwrap_or_default();
        let covers = |waiver: &&Waiver| !waiver.target.is_narrow() && path.steps.starts_with(&waiver.path.steps);
        match application.waivers.iter().find(covers) {
            Some(waiver) => findings.warn(waiver.excuse(fault)),
            None if application.checks == Checks::Warn => findings.warn(fault),
            None => findings.newer_error(fault),
        }
    }
}
