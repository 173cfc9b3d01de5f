//! A dry run for a terminal.

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use super::{fate, printable_lines, unified};
use crate::cli::remote::submit::{Outcome, application_name, describe};
use crate::cli::{Failure, print};

const HEADING: Style = Style::new().bold();

/// What must be on the first screen, before any warning.
pub fn print_lead(outcome: &Outcome) -> Result<(), Failure> {
    let hazard =
        |it| (AnsiColor::Red.on_default().bold(), format!("hazard: this would be refused without --accept {it}"));
    let mut lines = Vec::from_iter(outcome.acceptances().into_iter().map(hazard));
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
        lines.extend(styled(text.as_deref().unwrap_or_else(|| outcome.excuse(render))));
    }
    print_lines(lines)
}

pub fn print_unified(diff: &str) -> Result<(), Failure> {
    print_lines(styled(diff))
}

fn styled(diff: &str) -> impl Iterator<Item = (Style, String)> {
    printable_lines(diff).map(|line| (style_of(&line), line))
}

fn print_lines(lines: impl IntoIterator<Item = (Style, String)>) -> Result<(), Failure> {
    let is_coloured = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
    let show =
        |(style, line): (Style, String)| if is_coloured { format!("{style}{line}{style:#}\n") } else { line + "\n" };
    print(lines.into_iter().map(show).collect::<String>().as_bytes())
}

fn style_of(line: &str) -> Style {
    match line.chars().next() {
        _ if line.starts_with("--- ") || line.starts_with("+++ ") => HEADING,
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        Some('@') => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}
