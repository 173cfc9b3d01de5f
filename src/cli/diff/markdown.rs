//! A dry run as a comment on a pull request. Outside its fences stand only numbers and valid names.

use super::{UNREADABLE, printable_lines};
use crate::cli::apply::past_tense;
use crate::cli::diagnostics::printable;
use crate::cli::remote::{Outcome, application_name};
use crate::model::Diagnostic;

pub fn report(outcome: &Outcome) -> String {
    let mut blocks = vec![format!("### Manifestry: {}\n", headline(outcome))];
    for (title, diagnostics) in [("Errors", &outcome.errors), ("Warnings", &outcome.warnings)] {
        if !diagnostics.is_empty() {
            blocks.push(format!("**{title}**\n"));
            blocks.push(fenced("text", &diagnostics.iter().map(describe).collect::<String>()));
        }
    }
    let documents = outcome.changed_documents();
    blocks.push(documents.map(|it| format!("- `{}` would be {}\n", it.key, past_tense(it.result))).collect());
    for render in outcome.changed_renders() {
        blocks.push(format!("#### `{}`, record {}\n", application_name(render), render.number));
        blocks.push(render.diff.as_ref().map_or(format!("_{UNREADABLE}_\n"), |it| fenced("diff", &it.manifests.text)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn headline(outcome: &Outcome) -> String {
    let applications = |count| format!("{count} application{}", if count == 1 { "" } else { "s" });
    match (outcome.broken_applications().len(), outcome.changed_renders().count()) {
        (0, _) if !outcome.errors.is_empty() => "this cannot be applied".into(),
        (0, 0) if outcome.changed_documents().next().is_none() => "nothing would change".into(),
        (0, 0) => "no manifests would change".into(),
        (0, changed) => format!("{} would change", applications(changed)),
        (broken, _) => format!("{} would break, so this cannot be applied", applications(broken)),
    }
}

fn describe(diagnostic: &Diagnostic) -> String {
    let Diagnostic { code, message, application, object, path, source } = diagnostic;
    let place =
        source.as_ref().map(|it| format!("{}:{}:{}", it.file.as_ref().unwrap_or(&it.document), it.line, it.column));
    let context = [&place, application, object, path].into_iter().flatten();
    printable(&format!("{}{message} [{code}]", context.map(|part| format!("{part}: ")).collect::<String>())) + "\n"
}

/// Only a run of backticks at least as long as a fence can close it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|char| char != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}{fence}\n", printable_lines(text).map(|line| line + "\n").collect::<String>())
}
