//! A review as the commands of GitHub Actions that put a message on a line. Each is one line of output, which no text
//! can end early.

use super::wording::{self, NAMED, Told};
use crate::cli::diagnostics::printable;
use crate::cli::report::acceptances;
use crate::cli::report::comment::cut;
use manifestry_engine::model::{Diagnostic, Location};
use manifestry_engine::review::some_of;

/// GitHub cuts a message at 4,096 characters.
const ROOM: usize = 4000;

pub fn of(told: &Told<'_>) -> String {
    let (review, mut out) = (told.review, String::new());
    out.extend(told.errors.iter().map(|it| fault("error", it, "")));
    for hazard in &review.hazards {
        let trailer = String::from_iter(acceptances(std::slice::from_ref(hazard)));
        out += &fault("error", hazard, &format!("\nIf this is meant, end a commit message with: Accept: {trailer}"));
    }
    out.extend(review.claims.iter().map(|it| fault("warning", it, "")));
    out.extend(told.dangers().iter().map(|(title, text)| annotation("warning", title, None, text)));
    for (upgrade, value) in
        review.upgrades.iter().flat_map(|upgrade| upgrade.unread.iter().map(move |it| (upgrade, it)))
    {
        let title = format!("{} {}", upgrade.chart, upgrade.to);
        out += &annotation("warning", &title, value.source.as_ref(), &wording::no_longer_read(value));
    }
    out.extend(told.warnings.iter().map(|it| fault("warning", it, "")));
    let section = |it: &manifestry_engine::review::Section| {
        format!("=== {}\n{}", some_of(&it.applications, NAMED), wording::diff(it))
    };
    let changes = String::from_iter(review.changes.iter().map(section));
    let summary = [&[told.headline()], &told.notes[..]].concat().join("\n");
    for (title, text) in
        [("Upgrades", told.upgrades()), ("Images", told.images()), ("Changes", changes), ("Manifestry", summary)]
    {
        out += &annotation("notice", title, None, &text);
    }
    out
}

fn fault(level: &str, diagnostic: &Diagnostic, advice: &str) -> String {
    let Diagnostic { code, message, application, object, path, source, .. } = diagnostic;
    let elsewhere = source.as_ref().filter(|it| file_of(it).is_none());
    let elsewhere = elsewhere.map(|it| format!("{}:{}", it.file.as_ref().unwrap_or(&it.document), it.line));
    let context =
        String::from_iter([&elsewhere, application, object, path].into_iter().flatten().map(|it| format!("{it}: ")));
    annotation(level, &code.to_string(), source.as_ref(), &format!("{context}{message}{advice}"))
}

/// Unless it is a file of a fetched chart, or lies outside the checkout.
fn file_of(place: &Location) -> Option<&str> {
    place.file.as_deref().filter(|file| !file.contains("://") && !file.starts_with("../") && !file.starts_with('/'))
}

/// Nothing for an empty text.
fn annotation(level: &str, title: &str, place: Option<&Location>, text: &str) -> String {
    let data = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let at = place.and_then(|it| Some(format!("file={},line={},col={},", property(file_of(it)?), it.line, it.column)));
    match text.trim_end() {
        "" => String::new(),
        text => format!(
            "::{level} {}title={}::{}\n",
            at.unwrap_or_default(),
            property(title),
            data(cut(text, ROOM).trim_end())
        ),
    }
}
