//! A review as a comment on a pull request.

use super::wording::{self, Told};
use crate::cli::report::comment::{Comment, Part, list};
use manifestry_engine::review::{Section, some_of};

const NAMED: usize = 20;

pub fn comment(told: &Told<'_>) -> String {
    let (review, mut comment) = (told.review, Comment::new(&told.headline()));
    comment.list("Errors", &list(&told.errors));
    comment.hazards(&review.hazards);
    comment.list("Objects that two applications claim", &list(&review.claims));
    told.dangers().iter().for_each(|(title, text)| comment.list(title, text));
    comment.list("Upgrades", &told.upgrades());
    comment.list("Warnings", &list(&told.warnings));
    comment.list("Images", &told.images());
    told.notes.iter().for_each(|note| comment.note(note));
    let part = |section: &Section| Part {
        heading: heading(&section.applications),
        diff: Ok(wording::diff(section)),
        applications: section.applications.len(),
    };
    let changes = review.applications.iter().map(|it| (it.application.clone(), &it.objects[..]));
    comment.finish(&Vec::from_iter(review.changes.iter().map(part)), changes)
}

fn heading(applications: &[String]) -> String {
    // These stand outside a fence.
    let code = |name: &String| {
        format!("`{}`", name.replace(|it: char| !it.is_ascii_alphanumeric() && !"-./_".contains(it), "?"))
    };
    match applications {
        [only] => format!("#### {}\n", code(only)),
        all => {
            format!("#### {} applications share this change\n\n{}\n", all.len(), some_of(all.iter().map(code), NAMED))
        }
    }
}
