//! What the crate root offers: enough to read documents, render them and start a server.
//!
//! Its types wrap or copy those of the layers, and share none with them, so that the layers are free to change.

mod diagnostic;
mod documents;
mod manifests;
#[cfg(feature = "server")]
mod server;

use std::process::ExitCode;

pub use diagnostic::{Diagnostic, Error, Location};
pub use documents::{Documents, RenderOptions};
pub use manifests::{Diff, Field, Manifests, Object};
#[cfg(feature = "server")]
pub use server::{Server, ServerError, ServerOptions};

use manifestry_value::limits::STACK_BYTES;

/// The version of this crate, and of the Kubernetes whose types it checks against. Every record names it.
///
/// ```
/// assert!(manifestry::ENGINE.contains("kubernetes 1."));
/// ```
pub const ENGINE: &str = manifestry_engine::render::ENGINE;

/// Runs the `manifestry` command on this process's arguments, and gives its exit code.
pub fn run_command_line() -> ExitCode {
    crate::cli::main()
}

/// The caller's own stack may be too small for input that is within the limits.
fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
