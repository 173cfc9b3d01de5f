//! Which of a render's warnings the record before had too, so that a write can say what it brought.

use std::collections::HashMap;

use serde::Deserialize;

use super::Content;
use manifestry_engine::model::Diagnostic;
use manifestry_value::Code;

/// These tell of the step from one record to the next, so they are news each time.
const ABOUT_THE_CHANGE: [Code; 4] = [Code::GeneratedValue, Code::Regenerated, Code::ImmutableField, Code::LeftBehind];

/// What a warning is about. It stays the same when lines move, or when another version words the message differently.
#[derive(PartialEq, Eq, Hash)]
struct Subject<'a> {
    code: Code,
    policy: Option<&'a str>,
    object: Option<&'a str>,
    path: Option<&'a str>,
    /// The document to blame, and the text of its line.
    source: Option<(&'a str, Option<&'a str>)>,
}

impl<'a> Subject<'a> {
    fn of(warning: &'a Diagnostic) -> Self {
        Subject {
            code: warning.code,
            policy: warning.violated_policy(),
            object: warning.object.as_deref(),
            path: warning.path.as_deref(),
            source: warning.source.as_ref().map(|it| (it.document.as_str(), it.text.as_deref().map(str::trim))),
        }
    }
}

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
    mark_among(warnings, &earlier.warnings, &ABOUT_THE_CHANGE);
    mark_among(faults, &earlier.faults, &[]);
}

fn mark_among(warnings: &mut [Diagnostic], earlier: &[Diagnostic], always_new: &[Code]) {
    // Where a subject has more warnings than it had, any of them may be the new one.
    let (had, has) = (count(earlier), count(warnings));
    let subjects = warnings.iter().map(Subject::of);
    let known = Vec::from_iter(subjects.map(|it| !always_new.contains(&it.code) && had.get(&it) >= has.get(&it)));
    warnings.iter_mut().zip(known).for_each(|(warning, known)| warning.known = known);
}

fn count(warnings: &[Diagnostic]) -> HashMap<Subject<'_>, usize> {
    let mut counts = HashMap::new();
    warnings.iter().for_each(|warning| *counts.entry(Subject::of(warning)).or_default() += 1);
    counts
}
