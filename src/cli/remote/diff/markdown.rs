//! A dry run as a comment on a pull request. Outside its fences stand only numbers and valid names.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::{fate, printable_lines, unified};
use crate::cli::diagnostics::printable;
use crate::cli::remote::submit::{self, Outcome, application_name};
use crate::cli::remote::warnings::Summary;
use manifestry_engine::model::Diagnostic;
use manifestry_engine::render::{ChangeKind, Diff};
use manifestry_server::service::AppliedRender;

/// GitHub takes 65,536 characters. The rest is for the headline, fences, and notes of what is left out.
const ROOM: usize = 64_000;
/// Of one list, so that it cannot crowd out the diffs.
const LIST_ROOM: usize = 8000;
/// A diff that would get less is only counted.
const LEAST_ROOM: usize = 1000;
/// With the note of how many lines are left out.
const FENCES: usize = 100;
const NAMED: usize = 20;

pub fn report(outcome: &Outcome, summary: &Summary) -> String {
    let mut blocks = vec![format!("### Manifestry: {}\n", headline(outcome))];
    let warnings = summary.shown.iter().filter(|_| outcome.errors.is_empty());
    if !outcome.hazards.is_empty() {
        let trailers = String::from_iter(outcome.acceptances().into_iter().map(|it| format!("Accept: {it}\n")));
        blocks.extend(["**Hazards**\n".into(), fenced("text", &list(&outcome.hazards), LIST_ROOM)]);
        blocks.push("If they are meant, accept them. With the example pipelines, end a commit message with:\n".into());
        blocks.push(fenced("text", &trailers, LIST_ROOM));
    }
    for (title, text) in
        [("Errors", list(&outcome.errors)), ("Upgrades", outcome.upgrade_advice()), ("Warnings", list(warnings))]
    {
        if !text.is_empty() {
            blocks.extend([format!("**{title}**\n"), fenced("text", &text, LIST_ROOM)]);
        }
    }
    blocks.extend(summary.left_out().filter(|_| outcome.errors.is_empty()).map(|line| format!("_Note: {line}._\n")));
    let documents = outcome.changed_documents().map(submit::describe);
    blocks.push(cut(
        &String::from_iter(documents.map(|(what, result)| format!("- `{what}` would be {result}\n"))),
        LIST_ROOM,
    ));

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
    let mut left = ROOM.saturating_sub(blocks.iter().map(|block| block.len() + 1).sum());
    // A diff that is cut short must not hide that an object goes.
    let size = |renders: &Vec<&AppliedRender>| {
        let body =
            renders[0].diff.as_ref().map(|it| fenced("diff", &unified(&it.labels, &it.manifests.text), usize::MAX));
        heading(renders).len() + body.map_or(LEAST_ROOM, |it| it.len())
    };
    let sizes = Vec::from_iter(groups.values().map(size));
    let all_fit = sizes.iter().sum::<usize>() + 2 * sizes.len() <= left;
    if !all_fit {
        let title = "**The diffs do not all fit, so here is each object that goes (-), changes (!) or comes (+)**\n";
        let listed = [title.to_owned(), fenced("diff", &objects(outcome), left.saturating_sub(LEAST_ROOM))];
        left = left.saturating_sub(listed.iter().map(|block| block.len() + 1).sum());
        blocks.extend(listed);
    }
    for (index, renders) in groups.values().enumerate() {
        let heading = heading(renders);
        let share = (left / (groups.len() - index)).saturating_sub(heading.len() + FENCES);
        let room = if all_fit { usize::MAX } else { share.max(LEAST_ROOM) };
        let body = match &renders[0].diff {
            Some(diff) => fenced("diff", &unified(&diff.labels, &diff.manifests.text), room),
            None => format!("_{}_\n", outcome.excuse(renders[0])),
        };
        let Some(rest) = left.checked_sub(heading.len() + body.len() + 2) else {
            let count: usize = groups.values().skip(index).map(Vec::len).sum();
            blocks.push(format!("_The changes of {count} more do not fit here; `manifestry diff` prints them all._\n"));
            break;
        };
        left = rest;
        blocks.extend([heading, body]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// Of two stored records.
pub fn diff(advice: &str, text: &str) -> String {
    let blocks = [("text", advice, LIST_ROOM), ("diff", text, ROOM - advice.len().min(LIST_ROOM))];
    let blocks = blocks.into_iter().filter(|(_, text, _)| !text.is_empty());
    Vec::from_iter(blocks.map(|(language, text, room)| fenced(language, text, room))).join("\n")
}

/// Every object that goes, changes or comes, in that order. Objects that are named after their applications count as one.
fn objects(outcome: &Outcome) -> String {
    let mut found = IndexMap::<_, (&str, String, usize)>::new();
    for render in outcome.changed_renders() {
        for object in render.diff.iter().flat_map(|diff| &diff.manifests.objects) {
            let rank = [ChangeKind::Removed, ChangeKind::Changed, ChangeKind::Added]
                .iter()
                .position(|it| *it == object.change);
            let key = (rank.unwrap_or(1), without_word(&object.object, render.application.as_str()));
            found.entry(key).or_insert_with(|| (&object.object, application_name(render), 0)).2 += 1;
        }
    }
    found.sort_by(|one, _, other, _| one.0.cmp(&other.0));
    let line = |((rank, _), (object, application, count)): ((usize, String), (&str, String, usize))| {
        let more = if count > 1 { format!(", and the like in {} more", count - 1) } else { String::new() };
        format!("{} {object} ({application}{more})\n", ['-', '!', '+'][rank])
    };
    found.into_iter().map(line).collect()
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

fn without_word(text: &str, word: &str) -> String {
    let is_whole = |(at, _): &(usize, &str)| {
        !text[..*at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(word)
        .find(is_whole)
        .map_or(text.to_owned(), |(at, _)| format!("{}*{}", &text[..at], &text[at + word.len()..]))
}

fn heading(renders: &[&AppliedRender]) -> String {
    let first = application_name(renders[0]);
    if let [only] = renders {
        return format!("#### `{first}`, {}\n", fate(only));
    }
    let names = Vec::from_iter(renders.iter().take(NAMED).map(|it| format!("`{}`", application_name(it)))).join(", ");
    let more = if renders.len() > NAMED { format!(" and {} more", renders.len() - NAMED) } else { String::new() };
    format!("#### {} applications share this change\n\n{names}{more}. It is shown as in `{first}`.\n", renders.len())
}

fn list<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    diagnostics.into_iter().map(describe).collect()
}

/// The whole lines that fit into `room` bytes, and how many more there are.
fn cut(text: &str, room: usize) -> String {
    if text.len() <= room {
        return text.to_owned();
    }
    let (kept, rest) = text.split_at(text[..text.floor_char_boundary(room)].rfind('\n').map_or(0, |at| at + 1));
    format!("{kept}… and {} more lines\n", rest.lines().count())
}

fn headline(outcome: &Outcome) -> String {
    let applications = |count| format!("{count} application{}", if count == 1 { "" } else { "s" });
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

fn describe(diagnostic: &Diagnostic) -> String {
    let Diagnostic { code, message, application, object, path, source, .. } = diagnostic;
    let place =
        source.as_ref().map(|it| format!("{}:{}:{}", it.file.as_ref().unwrap_or(&it.document), it.line, it.column));
    let context = [&place, application, object, path].into_iter().flatten();
    let message = message.replace('\n', "\n  ");
    format!("{}{message} [{code}]\n", context.map(|part| printable(part) + ": ").collect::<String>())
}

/// Only a run of backticks at least as long as a fence can close it.
fn fenced(language: &str, text: &str, room: usize) -> String {
    let longest = |text: &str| text.split(|char| char != '`').map(str::len).max().unwrap_or_default();
    let text = String::from_iter(printable_lines(text).map(|line| line + "\n"));
    // The fences take room too.
    let text = cut(&text, room.saturating_sub(2 * longest(&text).min(room / 3)));
    let fence = "`".repeat(longest(&text).max(2) + 1);
    format!("{fence}{language}\n{text}{fence}\n")
}
