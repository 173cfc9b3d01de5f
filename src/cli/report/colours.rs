//! Lines of a diff for a terminal.

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use crate::cli::diagnostics::printable;
use crate::cli::{Failure, print};

pub const HEADING: Style = Style::new().bold();

/// With no character that could steer a terminal or end a line.
pub fn printable_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(printable)
}

pub fn styled(diff: &str) -> impl Iterator<Item = (Style, String)> {
    printable_lines(diff).map(|line| (style_of(&line), line))
}

pub fn print_lines(lines: impl IntoIterator<Item = (Style, String)>) -> Result<(), Failure> {
    let is_coloured = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
    let show =
        |(style, line): (Style, String)| if is_coloured { format!("{style}{line}{style:#}\n") } else { line + "\n" };
    print(lines.into_iter().map(show).collect::<String>().as_bytes())
}

fn style_of(line: &str) -> Style {
    match line.chars().next() {
        _ if ["--- ", "+++ ", "=== "].iter().any(|start| line.starts_with(start)) => HEADING,
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        Some('@') => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}
