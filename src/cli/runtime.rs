//! The async runtime of the commands that use a database.

use super::Failure;
use manifestry_value::limits::STACK_BYTES;

/// Its threads have the stack that a render needs. Tasks that outlive `work` are not waited for.
pub(super) fn run<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_multi_thread().thread_stack_size(STACK_BYTES).enable_all().build();
    let runtime = runtime.map_err(|error| Failure::Other(format!("cannot start: {error}")))?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(outcome)
}
