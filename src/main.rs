use std::process::ExitCode;

fn main() -> ExitCode {
    manifestry::cli::main()
}
