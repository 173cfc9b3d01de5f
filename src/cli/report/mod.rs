//! What the commands that tell of a change print alike, whether a server made the change or Git did.

pub(super) mod colours;
pub(super) mod comment;
mod warnings;

use indexmap::IndexSet;
use serde_json::Value;

#[cfg(feature = "server")]
pub(super) use self::warnings::Summary;
pub(super) use self::warnings::{WarningArgs, distinct};
use super::diagnostics::printable;
use manifestry_engine::model::{Acceptance, Diagnostic};

#[derive(clap::Args)]
pub(super) struct AcceptArgs {
    /// Let a hazard through, for all applications or for one; may be repeated
    #[arg(long, value_name = "CODE[:NAMESPACE/APPLICATION]")]
    pub accept: Vec<Acceptance>,
}

/// For each hazard, the value of `--accept` that would let it through.
pub(super) fn acceptances(hazards: &[Diagnostic]) -> IndexSet<String> {
    let value = |it: &Diagnostic| {
        let own = it.application.as_ref().map(|application| format!("{}:{}", it.code, printable(application)));
        own.filter(|text| text.parse::<Acceptance>().is_ok()).unwrap_or_else(|| it.code.to_string())
    };
    hazards.iter().map(value).collect()
}

/// `1 hazard`, `2 hazards`
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn short(value: &Value) -> String {
    const LONGEST_VALUE: usize = 50;
    let text = value.to_string();
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
