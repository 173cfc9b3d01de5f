//! A dry run for a terminal.

use clap::builder::styling::{AnsiColor, Style};

use super::{fate, unified};
use crate::cli::Failure;
use crate::cli::remote::submit::{Outcome, application_name, describe};
use crate::cli::report::acceptances;
use crate::cli::report::colours::{HEADING, print_lines, printable_lines, styled};

/// What must be on the first screen, before any warning.
pub fn print_lead(outcome: &Outcome) -> Result<(), Failure> {
    let hazard =
        |it| (AnsiColor::Red.on_default().bold(), format!("hazard: this would be refused without --accept {it}"));
    let mut lines = Vec::from_iter(acceptances(&outcome.hazards).into_iter().map(hazard));
    lines.extend(printable_lines(&outcome.upgrade_advice()).map(|line| (Style::new(), line)));
    if !lines.is_empty() {
        lines.push(Default::default());
    }
    print_lines(lines)
}

pub fn print_report(outcome: &Outcome) -> Result<(), Failure> {
    let documents = outcome.changed_documents().map(describe);
    let mut lines = Vec::from_iter(documents.map(|(what, result)| (Style::new(), format!("{what} would be {result}"))));
    for render in outcome.changed_renders() {
        lines.extend([
            (Style::new(), String::new()),
            (HEADING, format!("=== {} ({})", application_name(render), fate(render))),
        ]);
        let text = render.diff.as_ref().map(|diff| unified(&diff.labels, &diff.manifests.text));
        lines.extend(styled(match text.as_deref() {
            Some("") => "no object differs",
            Some(text) => text,
            None => outcome.excuse(render),
        }));
    }
    print_lines(lines)
}
