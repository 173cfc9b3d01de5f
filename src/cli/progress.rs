//! A line on stderr that shows that long work goes on. Only a terminal gets it, and it leaves no trace.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::diagnostics::printable;

/// It shows until it is dropped.
pub(super) fn spinner(doing: &str) -> ProgressBar {
    if !std::io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed} {prefix}{wide_msg}").expect("the template is valid");
    let bar = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    bar.set_prefix(printable(doing));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

/// Runs `work` with a spinner that counts the rows which it reads.
#[cfg(feature = "server")]
pub(super) fn counting<T>(doing: &str, work: impl FnOnce(manifestry_server::store::Progress) -> T) -> T {
    use std::collections::HashMap;
    use std::sync::{Arc, Mutex};

    let (bar, counts) = (spinner(doing), Mutex::new(HashMap::<&str, u64>::new()));
    let shown = bar.clone();
    let outcome = work(Some(Arc::new(move |table, rows| {
        let Ok(mut counts) = counts.lock() else { return };
        let count = counts.entry(table).or_default();
        *count += rows as u64;
        shown.set_message(format!(": {} {table}", indicatif::HumanCount(*count)));
    })));
    bar.finish_and_clear();
    outcome
}
