//! The parts of a review as plain lines, which each format then sets in its own way.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use crate::cli::diagnostics::printable;
use crate::cli::report::{counted, distinct, short};
use manifestry_engine::model::Diagnostic;
use manifestry_engine::render::ChangeKind;
use manifestry_engine::review::{ImageChange, Place, Reason, Review, Section, Unread, Upgrade, some_of};

/// How many applications or objects a line names.
pub const NAMED: usize = 3;
/// Of the changed defaults of one chart.
const DEFAULTS: usize = 20;

pub struct Told<'a> {
    pub review: &'a Review,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Only numbers and fixed words.
    pub notes: Vec<String>,
}

impl<'a> Told<'a> {
    /// `left_out` says which warnings are not among `warnings`.
    pub fn new(review: &'a Review, warnings: Vec<Diagnostic>, left_out: Option<String>) -> Self {
        let count =
            |all: &[Diagnostic], noun, rest| (!all.is_empty()).then(|| format!("{} {rest}", counted(all.len(), noun)));
        let known = count(&review.known_errors, "error", "from before this change, which `manifestry render` prints");
        let notes = [known, count(&review.accepted, "hazard", "accepted"), left_out].into_iter().flatten().collect();
        Self { review, errors: distinct(&review.errors), warnings, notes }
    }

    pub fn headline(&self) -> String {
        let Review { errors, hazards, applications, .. } = self.review;
        let failing = BTreeSet::from_iter(errors.iter().filter_map(|error| error.application.as_deref())).len();
        match applications.len() {
            _ if failing > 0 => format!("{} would fail", counted(failing, "application")),
            _ if !errors.is_empty() => "this would fail".into(),
            _ if !hazards.is_empty() => format!("{} must be accepted", counted(hazards.len(), "hazard")),
            0 if self.review.not_compared.is_empty() => "nothing would change".into(),
            0 => "nothing that could be compared would change".into(),
            count => format!("{} would change", counted(count, "application")),
        }
    }

    /// Each has a title and users' text, which may be empty.
    pub fn dangers(&self) -> [(&'static str, String); 2] {
        let removed = self.review.applications.iter().filter(|it| it.change == ChangeKind::Removed);
        let removed = removed.map(|it| format!("{}, with {}", it.application, counted(it.objects.len(), "object")));
        let mut reasons = IndexMap::<_, Vec<_>>::new();
        self.review.not_compared.iter().for_each(|it| reasons.entry(why(it.reason)).or_default().push(&it.application));
        // Whoever reviews must see all that a change takes out of sight.
        let most = |reason| if reason == why(Reason::SkippedNow) { usize::MAX } else { NAMED };
        let unseen = reasons.into_iter().map(|(reason, names)| format!("{}: {reason}", some_of(names, most(reason))));
        [("Applications that go", lines(removed)), ("Not compared", lines(unseen))]
    }

    pub fn upgrades(&self) -> String {
        lines(self.review.upgrades.iter().flat_map(upgrade))
    }

    pub fn images(&self) -> String {
        lines(self.review.images.iter().map(image))
    }
}

/// A name or a key may have a line end in it.
fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| printable(&line) + "\n").collect()
}

fn why(reason: Reason) -> &'static str {
    match reason {
        Reason::FailsNow => "not rendered after this change",
        Reason::FailedBefore => "not rendered in the base",
        Reason::FailsOnBothSides => "not rendered in the base, nor after this change",
        Reason::SkippedNow => "skipped from now on",
        Reason::SkippedBefore => "skipped in the base",
    }
}

fn upgrade(Upgrade { chart, from, to, applications, unread, defaults }: &Upgrade) -> Vec<String> {
    let mut lines = vec![format!("{chart} {from} -> {to} ({})", some_of(applications, NAMED))];
    lines.extend(unread.iter().map(|value| {
        let place = value.source.as_ref().and_then(|it| Some(format!(" ({}:{})", it.file.as_ref()?, it.line)));
        format!("  {}{}", no_longer_read(value), place.unwrap_or_default())
    }));
    for default in defaults.iter().take(DEFAULTS) {
        let [from, to] = [&default.from, &default.to].map(|value| value.as_ref().map_or("none".into(), short));
        lines.push(format!("  the default of {}: {from} -> {to}", default.path));
    }
    if let more @ 1.. = defaults.len().saturating_sub(DEFAULTS) {
        lines.push(format!("  `--format json` lists {}", counted(more, "more default")));
    }
    lines
}

pub fn no_longer_read(Unread { path, likely_name, .. }: &Unread) -> String {
    let guess = likely_name.as_ref().map(|name| format!("; it is likely {name} now"));
    format!("your value {path} is no longer read{}", guess.unwrap_or_default())
}

fn image(ImageChange { from, to, applications }: &ImageChange) -> String {
    let change = match (from, to) {
        (Some(from), Some(to)) => match from.split_once(':').zip(to.split_once(':')) {
            Some(((name, _), (other, tag))) if name == other && !tag.contains('/') => format!("{from} -> {tag}"),
            _ => format!("{from} -> {to}"),
        },
        (Some(from), None) => format!("{from} is no longer used"),
        (None, to) => format!("{} is new", to.as_deref().unwrap_or_default()),
    };
    format!("{change} ({})", some_of(applications, NAMED))
}

/// A line that starts with `@@` for each place, and then what changes there.
pub fn diff(section: &Section) -> String {
    let mut all = Vec::new();
    for edit in &section.edits {
        for Place { path, objects } in &edit.places {
            let labels = IndexSet::<_>::from_iter(objects.iter().map(|(_, label)| label));
            let mut named = some_of(&labels, NAMED);
            if objects.len() > labels.len() {
                named += &format!(" ({} objects)", objects.len());
            }
            all.push(match edit.change {
                ChangeKind::Added if path.is_empty() => format!("@@ adds {named}"),
                ChangeKind::Removed if path.is_empty() => format!("@@ removes {named}"),
                _ => format!("@@ {named}: {path}"),
            });
        }
        let first =
            edit.places.first().and_then(|it| it.objects.first()).filter(|_| edit.varies && !edit.lines.is_empty());
        all.extend(first.map(|(application, _)| {
            format!("@@ as in {application}; the others differ only in their own name, their cluster's, or a checksum")
        }));
        all.extend(edit.lines.iter().cloned());
    }
    lines(all)
}
