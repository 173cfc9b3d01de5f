//! The main thread's stack is whatever the system gives it, which may be too little for a render.

use crate::value::limits::STACK_BYTES;

pub(super) fn with_enough<T: Send + 'static>(work: fn() -> T) -> T {
    // A new thread would add a tenth to the time of a small render.
    if make_room() {
        return work();
    }
    match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    }
}

/// Linux grows the main stack up to the limit of the moment, and leaves at least 128 MiB free below it.
#[cfg(target_os = "linux")]
fn make_room() -> bool {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let (limit, needed) = (getrlimit(Resource::Stack), STACK_BYTES as u64);
    limit.current.is_none_or(|current| current >= needed)
        || setrlimit(Resource::Stack, Rlimit { current: Some(needed), ..limit }).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn make_room() -> bool {
    false
}
