//! Parses a chart's templates and schemas on a second core, while the first reads its values.
//!
//! A render takes what is ready and parses the rest itself, so this changes no result, and nothing waits for it. It saves
//! a quarter of `template` on Bitnami's postgresql and keycloak, and nothing on a small chart.

use std::sync::mpsc;
use std::thread;

use manifestry_engine::chart::Preparation;
use manifestry_value::limits::STACK_BYTES;

/// It also parses subcharts that turn out to be disabled, and no limit of a render counts those.
const MOST_BYTES: usize = 4 << 20;

pub(super) fn start() -> impl FnMut(Vec<Preparation>) {
    let (sender, receiver) = mpsc::channel::<Vec<Preparation>>();
    let work = move || {
        let mut bytes = 0;
        let within_bound = |work: &Preparation| {
            bytes += work.bytes();
            bytes <= MOST_BYTES
        };
        receiver.into_iter().flatten().take_while(within_bound).for_each(Preparation::run);
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).ok();
    move |work| _ = sender.send(work)
}
