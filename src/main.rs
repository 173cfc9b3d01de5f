use std::process::ExitCode;

/// A render makes and frees many small blocks, and takes a tenth less time with this than with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    manifestry::run_command_line()
}
