//! A dry run for a terminal.

use clap::builder::styling::{AnsiColor, Style};

use super::{UNREADABLE, printable_lines};
use crate::cli::apply::past_tense;
use crate::cli::remote::{Outcome, application_name};

const HEADING: Style = Style::new().bold();

pub fn report(outcome: &Outcome, coloured: bool) -> String {
    let mut report = String::new();
    let mut add = |style: Style, line: &str| {
        let style = if coloured { style } else { Style::new() };
        report.push_str(&format!("{style}{line}{style:#}\n"));
    };
    for document in outcome.changed_documents() {
        add(Style::new(), &format!("{} would be {}", document.key, past_tense(document.result)));
    }
    for render in outcome.changed_renders() {
        add(Style::new(), "");
        add(HEADING, &format!("=== {} (record {})", application_name(render), render.number));
        let diff = render.diff.as_ref().map_or(UNREADABLE, |diff| &diff.manifests.text);
        printable_lines(diff).for_each(|line| add(style_of(&line), &line));
    }
    report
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
