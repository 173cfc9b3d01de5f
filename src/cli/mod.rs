//! The command line: a file for each command.

mod completions;
mod diagnostics;
mod explain;
mod files;
mod import;
#[cfg(feature = "server")]
mod log;
mod render;
#[cfg(feature = "server")]
mod serve;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Kubernetes manifests from templates and layered values, with every value as it was written
#[derive(Parser)]
#[command(name = "manifestry", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service
    #[cfg(feature = "server")]
    Serve(Box<serve::Args>),
    /// Render documents to manifests, with no server
    Render(render::Args),
    /// Render, and print each field with the place that set it
    Explain(explain::Args),
    /// Print a Component that renders these manifests unchanged
    Import(import::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
}

/// Why a command did not succeed.
#[derive(Debug)]
enum Failure {
    /// The documents are bad, and their diagnostics have been printed. Exit 1.
    Documents,
    /// Something else went wrong. Exit 1.
    Other(String),
    /// Exit 2.
    Usage(String),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        #[cfg(feature = "server")]
        Command::Serve(args) => serve::run(*args),
        Command::Render(args) => render::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    let (message, code) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Documents) => return ExitCode::FAILURE,
        Err(Failure::Other(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    writeln!(io::stderr(), "error: {message}").ok();
    ExitCode::from(code)
}

/// A reader that stops early, as `head` does, is no failure.
fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
