//! A review for a terminal.

use std::io::Write;

use annotate_snippets::Level;
use clap::builder::styling::Style;

use super::wording::{self, NAMED, Told};
use crate::cli::Failure;
use crate::cli::diagnostics::{printable, show};
use crate::cli::report::acceptances;
use crate::cli::report::colours::{HEADING, print_lines, styled};
use manifestry_engine::model::Diagnostic;
use manifestry_engine::review::some_of;

pub fn print(told: &Told<'_>) -> Result<(), Failure> {
    let review = told.review;
    let plain = |line: String| (Style::new(), line);
    let list = |title: &str, text: &str| {
        let lines = text.lines().map(|line| plain(format!("  {line}")));
        let lines = [(HEADING, title.to_owned())].into_iter().chain(lines).chain([Default::default()]);
        if text.is_empty() { Ok(()) } else { print_lines(lines) }
    };
    let faults = |level: Level<'_>, all: &[Diagnostic]| {
        let text = String::from_iter(all.iter().map(|it| show(level.clone(), it)));
        // What cannot be written is reported with the last lines.
        anstream::stdout().write_all(text.as_bytes()).ok();
    };
    faults(Level::ERROR, &told.errors);
    faults(Level::ERROR.with_name("hazard"), &review.hazards);
    let flags = String::from_iter(acceptances(&review.hazards).into_iter().map(|it| format!("Accept: {it}\n")));
    list("If that is meant, add --accept with each of these values, or end a commit message with", &flags)?;
    faults(Level::WARNING, &review.claims);
    told.dangers().iter().try_for_each(|(title, text)| list(title, text))?;
    list("Upgrades", &told.upgrades())?;
    faults(Level::WARNING, &told.warnings);
    list("Images", &told.images())?;
    for section in &review.changes {
        let heading = (HEADING, printable(&format!("=== {}", some_of(&section.applications, 2 * NAMED))));
        print_lines([heading].into_iter().chain(styled(&wording::diff(section))).chain([Default::default()]))?;
    }
    print_lines(told.notes.iter().map(|note| plain(format!("note: {note}"))).chain([(HEADING, told.headline())]))
}
