//! A dry run as a comment on a pull request. Outside its fences stand only numbers and valid names.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::{fate, unified};
use crate::cli::remote::submit::{self, Outcome, application_name};
use crate::cli::report::comment::{Comment, LIST_ROOM, Part, ROOM, fenced, list};
use crate::cli::report::{Summary, counted};
use manifestry_engine::render::Diff;
use manifestry_engine::review::{some_of, without_word};
use manifestry_server::service::AppliedRender;

const NAMED: usize = 20;

pub fn report(outcome: &Outcome, summary: &Summary) -> String {
    let mut comment = Comment::new(&headline(outcome));
    comment.hazards(&outcome.hazards);
    comment.list("Errors", &list(&outcome.errors));
    comment.list("Upgrades", &outcome.upgrade_advice());
    if outcome.errors.is_empty() {
        comment.list("Warnings", &list(&summary.shown));
        summary.left_out().inspect(|line| comment.note(line));
    }
    let documents = outcome.changed_documents().map(submit::describe);
    comment.words(&String::from_iter(documents.map(|(what, result)| format!("- `{what}` would be {result}\n"))));

    let mut groups = IndexMap::<_, Vec<_>>::new();
    for render in outcome.changed_renders() {
        groups
            .entry(
                render
                    .diff
                    .as_ref()
                    .map(|it| (essence(&it.manifests, render.application.as_str()), unified(&it.labels, "")))
                    .ok_or(outcome.excuse(render)),
            )
            .or_default()
            .push(render);
    }
    let part = |renders: &Vec<&AppliedRender>| Part {
        heading: heading(renders),
        diff: renders[0]
            .diff
            .as_ref()
            .map(|it| unified(&it.labels, &it.manifests.text))
            .ok_or(outcome.excuse(renders[0])),
        applications: renders.len(),
    };
    let objects = outcome
        .changed_renders()
        .filter_map(|it| Some((application_name(it), &it.diff.as_ref()?.manifests.objects[..])));
    comment.finish(&Vec::from_iter(groups.values().map(part)), objects)
}

/// Of two stored records.
pub fn diff(advice: &str, text: &str) -> String {
    let blocks = [("text", advice, LIST_ROOM), ("diff", text, ROOM - advice.len().min(LIST_ROOM))];
    let blocks = blocks.into_iter().filter(|(_, text, _)| !text.is_empty());
    Vec::from_iter(blocks.map(|(language, text, room)| fenced(language, text, room))).join("\n")
}

/// What two applications' diffs must have in common to be one: the same lines added and removed, at the same paths of
/// objects that are named alike but for the application's own name.
fn essence<'a>(diff: &'a Diff, application: &str) -> (Vec<String>, Vec<&'a str>) {
    let places = diff
        .objects
        .iter()
        .flat_map(|object| [&object.object].into_iter().chain(object.fields.iter().map(|field| &field.path)));
    let is_change =
        |line: &&str| line.starts_with(['+', '-']) && !line.starts_with("--- a/") && !line.starts_with("+++ b/");
    (places.map(|place| without_word(place, application)).collect(), diff.text.lines().filter(is_change).collect())
}

fn heading(renders: &[&AppliedRender]) -> String {
    let first = application_name(renders[0]);
    if let [only] = renders {
        return format!("#### `{first}`, {}\n", fate(only));
    }
    let names = some_of(renders.iter().map(|it| format!("`{}`", application_name(it))), NAMED);
    format!("#### {} applications share this change\n\n{names}. It is shown as in `{first}`.\n", renders.len())
}

fn headline(outcome: &Outcome) -> String {
    let applications = |count| counted(count, "application");
    let broken = BTreeSet::from_iter(outcome.errors.iter().filter_map(|error| error.application.as_deref()));
    match (broken.len(), outcome.changed_renders().count()) {
        (0, _) if !outcome.errors.is_empty() => "this cannot be applied".into(),
        (0, _) if !outcome.hazards.is_empty() => match outcome.hazards.len() {
            1 => "1 hazard must be accepted before this can be applied".into(),
            count => format!("{count} hazards must be accepted before this can be applied"),
        },
        (0, 0) if outcome.changed_documents().next().is_none() => "nothing would change".into(),
        (0, 0) => "no manifests would change".into(),
        (0, changed) => format!("{} would change", applications(changed)),
        (broken, _) => format!("{} would break, so this cannot be applied", applications(broken)),
    }
}
