//! A comment on a pull request, in markdown. Users' text stands only within fences that it cannot close.

use indexmap::IndexMap;

use super::acceptances;
use super::colours::printable_lines;
use crate::cli::diagnostics::printable;
use manifestry_engine::model::Diagnostic;
use manifestry_engine::render::{ChangeKind, ObjectChange};
use manifestry_engine::review::without_word;

/// GitHub takes 65,536 characters. The rest is for the headline, fences, and notes of what is left out.
pub const ROOM: usize = 64_000;
/// Of one list, so that it cannot crowd out the diffs.
pub const LIST_ROOM: usize = 8000;
/// A diff that would get less is only counted.
const LEAST_ROOM: usize = 1000;
/// With the note of how many lines are left out.
const FENCES: usize = 100;

pub struct Comment(Vec<String>);

/// A change that some applications share.
pub struct Part {
    pub heading: String,
    /// Or why there is none.
    pub diff: Result<String, &'static str>,
    pub applications: usize,
}

impl Comment {
    pub fn new(headline: &str) -> Self {
        Self(vec![format!("### Manifestry: {headline}\n")])
    }

    /// Users' text under a title, unless it is empty.
    pub fn list(&mut self, title: &str, text: &str) {
        if !text.is_empty() {
            let room = LIST_ROOM.min(self.left() / 2);
            self.0.extend([format!("**{title}**\n"), fenced("text", text, room)]);
        }
    }

    pub fn hazards(&mut self, hazards: &[Diagnostic]) {
        if !hazards.is_empty() {
            self.list("Hazards", &list(hazards));
            let trailers = String::from_iter(acceptances(hazards).into_iter().map(|it| format!("Accept: {it}\n")));
            self.words("If they are meant, accept them. With the example pipelines, end a commit message with:\n");
            self.0.push(fenced("text", &trailers, LIST_ROOM));
        }
    }

    /// Only fixed words, numbers and valid names may stand in it.
    pub fn words(&mut self, text: &str) {
        self.0.extend((!text.is_empty()).then(|| cut(text, LIST_ROOM)));
    }

    pub fn note(&mut self, words: &str) {
        self.words(&format!("_Note: {words}._\n"));
    }

    fn left(&self) -> usize {
        ROOM.saturating_sub(self.0.iter().map(|block| block.len() + 1).sum())
    }

    /// Ends with the diffs. `changes` are each application's name and objects.
    pub fn finish<'a>(mut self, parts: &[Part], changes: impl Iterator<Item = (String, &'a [ObjectChange])>) -> String {
        let size = |part: &Part| {
            part.heading.len() + 2 + part.diff.as_ref().map_or(LEAST_ROOM, |it| fenced("diff", it, usize::MAX).len())
        };
        let all_fit = parts.iter().map(size).sum::<usize>() <= self.left();
        // A diff that is cut short must not hide that an object goes.
        if !all_fit {
            let room = self.left().saturating_sub(LEAST_ROOM);
            self.words(
                "**The diffs do not all fit, so here is each object that goes (-), changes (!) or comes (+)**\n",
            );
            self.0.push(fenced("diff", &objects(changes), room));
        }
        let mut left = self.left();
        for (index, Part { heading, diff, .. }) in parts.iter().enumerate() {
            let share = (left / (parts.len() - index)).saturating_sub(heading.len() + FENCES);
            let body = match diff {
                Ok(diff) => fenced("diff", diff, if all_fit { usize::MAX } else { share.max(LEAST_ROOM) }),
                Err(excuse) => format!("_{excuse}_\n"),
            };
            let Some(rest) = left.checked_sub(heading.len() + body.len() + 2) else {
                let count: usize = parts[index..].iter().map(|part| part.applications).sum();
                self.words(&format!(
                    "_The changes of {count} more do not fit here; `manifestry diff` prints them all._\n"
                ));
                break;
            };
            left = rest;
            self.0.extend([heading.clone(), body]);
        }
        self.0.join("\n")
    }
}

/// Every object that goes, changes or comes, in that order. Objects that are named after their applications count as one.
fn objects<'a>(changes: impl Iterator<Item = (String, &'a [ObjectChange])>) -> String {
    let mut found = IndexMap::<_, (&str, String, usize)>::new();
    for (application, objects) in changes {
        for object in objects {
            let rank = [ChangeKind::Removed, ChangeKind::Changed, ChangeKind::Added]
                .iter()
                .position(|it| *it == object.change);
            let own = application.rsplit(['/', '.']).next().unwrap_or_default();
            let key = (rank.unwrap_or(1), without_word(&object.object, own));
            found.entry(key).or_insert_with(|| (&object.object, application.clone(), 0)).2 += 1;
        }
    }
    found.sort_by(|one, _, other, _| one.0.cmp(&other.0));
    let line = |((rank, _), (object, application, count)): ((usize, String), (&str, String, usize))| {
        let more = if count > 1 { format!(", and the like in {} more", count - 1) } else { String::new() };
        format!("{} {} ({application}{more})\n", ['-', '!', '+'][rank], printable(object))
    };
    found.into_iter().map(line).collect()
}

pub fn list<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    diagnostics.into_iter().map(describe).collect()
}

/// The whole lines that fit into `room` bytes, and how many more there are.
pub fn cut(text: &str, room: usize) -> String {
    if text.len() <= room {
        return text.to_owned();
    }
    let (kept, rest) = text.split_at(text[..text.floor_char_boundary(room)].rfind('\n').map_or(0, |at| at + 1));
    format!("{kept}… and {} more lines\n", rest.lines().count())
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
pub fn fenced(language: &str, text: &str, room: usize) -> String {
    let longest = |text: &str| text.split(|char| char != '`').map(str::len).max().unwrap_or_default();
    let text = String::from_iter(printable_lines(text).map(|line| line + "\n"));
    // The fences take room too.
    let text = cut(&text, room.saturating_sub(2 * longest(&text).min(room / 3)));
    let fence = "`".repeat(longest(&text).max(2) + 1);
    format!("{fence}{language}\n{text}{fence}\n")
}
