//! Which diagnostics were there before a change, so that it can be said what the change brought.

use std::collections::HashMap;

use super::Diagnostic;
use manifestry_value::Code;

/// These tell of the step from one record to the next, so they are news each time.
const ABOUT_THE_CHANGE: [Code; 4] = [Code::GeneratedValue, Code::Regenerated, Code::ImmutableField, Code::LeftBehind];

/// What a diagnostic is about. It stays the same when lines move, or when another version words the message differently.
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
    fn of(diagnostic: &'a Diagnostic) -> Self {
        Subject {
            code: diagnostic.code,
            policy: diagnostic.violated_policy(),
            object: diagnostic.object.as_deref(),
            path: diagnostic.path.as_deref(),
            source: diagnostic.source.as_ref().map(|it| (it.document.as_str(), it.text.as_deref().map(str::trim))),
        }
    }
}

/// Sets `known` on each of `now`.
pub fn mark_known(now: &mut [Diagnostic], earlier: &[Diagnostic]) {
    // Where a subject has more of them than it had, any may be the new one.
    let (had, has) = (count(earlier), count(now));
    let subjects = now.iter().map(Subject::of);
    let known = Vec::from_iter(subjects.map(|it| had.get(&it) >= has.get(&it)));
    now.iter_mut().zip(known).for_each(|(diagnostic, known)| diagnostic.known = known);
}

/// The same, for warnings.
pub fn mark_known_warnings(now: &mut [Diagnostic], earlier: &[Diagnostic]) {
    mark_known(now, earlier);
    now.iter_mut().for_each(|warning| warning.known &= !ABOUT_THE_CHANGE.contains(&warning.code));
}

fn count(diagnostics: &[Diagnostic]) -> HashMap<Subject<'_>, usize> {
    let mut counts = HashMap::new();
    diagnostics.iter().for_each(|diagnostic| *counts.entry(Subject::of(diagnostic)).or_default() += 1);
    counts
}
