//! Which of a render's warnings the record before had too, so that a write can say what it brought.

use serde::Deserialize;

use super::Content;
use manifestry_engine::model::{Diagnostic, mark_known, mark_known_warnings};

/// A damaged record had no warnings.
pub(super) fn mark(warnings: &mut [Diagnostic], faults: &mut [Diagnostic], before: &Content) {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Earlier {
        warnings: Vec<Diagnostic>,
        faults: Vec<Diagnostic>,
    }
    if warnings.is_empty() && faults.is_empty() {
        return;
    }
    let earlier = before.details.unpack().ok().and_then(|text| serde_json::from_slice::<Earlier>(&text).ok());
    let earlier = earlier.unwrap_or_default();
    mark_known_warnings(warnings, &earlier.warnings);
    mark_known(faults, &earlier.faults);
}
