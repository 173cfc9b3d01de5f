//! Runs the engine's work on every core, and shows how far it is.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use indicatif::ProgressBar;

use crate::cli::progress::spinner;
use manifestry_engine::gitops::Workers;
use manifestry_value::limits::STACK_BYTES;

pub(in crate::cli) struct Cores {
    count: usize,
    bar: ProgressBar,
}

impl Cores {
    pub fn showing(doing: &str) -> Self {
        Self { count: thread::available_parallelism().map_or(1, usize::from), bar: spinner(doing) }
    }
}

impl Workers for Cores {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let take_turns = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|at| *at < count).for_each(work)
        };
        thread::scope(|scope| {
            for _ in 1..self.count.min(count) {
                // If the system gives no thread, this one does its share.
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_turns).ok();
            }
            take_turns();
        });
    }

    fn progress(&self, done: usize, known: usize) {
        self.bar.set_message(format!(": {done} of {known} applications"));
    }
}
