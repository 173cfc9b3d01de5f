//! The command line: a file for each command.
//!
//! A command parses its flags, calls a layer and prints. It returns a [`Failure`] instead of exiting, so that exit codes
//! are decided in one place.

mod chart_folder;
mod comments;
mod completions;
#[cfg(feature = "server")]
mod copy;
#[cfg(feature = "server")]
mod database;
mod diagnostics;
mod diff;
mod explain;
#[cfg(feature = "server")]
mod fetch;
mod files;
#[cfg_attr(not(feature = "server"), allow(dead_code, reason = "only fetching sets bounds on git"))]
mod git;
mod import;
mod init;
mod input;
#[cfg(feature = "server")]
mod keys;
mod kustomize;
#[cfg(feature = "server")]
mod log;
mod progress;
#[cfg(feature = "server")]
mod rekey;
#[cfg(feature = "server")]
mod remote;
mod render;
mod report;
mod repository;
#[cfg(feature = "server")]
mod runtime;
#[cfg(feature = "server")]
mod serve;
mod setting;
mod template;
mod tree;
#[cfg(feature = "server")]
mod verify;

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
#[command(defer = true)]
enum Command {
    /// Run the service
    #[cfg(feature = "server")]
    Serve(Box<serve::Args>),
    /// Render documents, or an Argo CD or Flux repository, with no server
    Render(Box<render::Args>),
    /// Print each field of a render or a stored record with the place that set it
    Explain(Box<explain::Args>),
    /// Render a Helm chart, as `helm template` does
    Template(Box<template::Args>),
    /// Build a kustomization, as `kustomize build` does
    Kustomize(Box<kustomize::Args>),
    /// Print a Component that renders these manifests unchanged
    Import(import::Args),
    /// Describe an Argo CD or Flux repository in a manifestry.yaml
    Init(init::Args),
    /// Store documents on a server, all or none, and render what they affect
    #[cfg(feature = "server")]
    Apply(Box<remote::apply::Args>),
    /// Review a change against a commit or a server, or show how two records differ
    Diff(Box<diff::Args>),
    /// List documents, or print one
    #[cfg(feature = "server")]
    Get(Box<remote::get::Args>),
    /// Print an application's manifests
    #[cfg(feature = "server")]
    Manifests(Box<remote::records::Args>),
    /// Show who changed an application, when and why
    #[cfg(feature = "server")]
    History(Box<remote::history::Args>),
    /// Find who runs an image or an object, or did at some time
    #[cfg(feature = "server")]
    Search(Box<remote::search::Args>),
    /// Go back to an earlier record's inputs, and hold the application there
    #[cfg(feature = "server")]
    Rollback(Box<remote::holds::RollbackArgs>),
    /// End a hold, and render the current documents
    #[cfg(feature = "server")]
    Release(Box<remote::holds::Args>),
    /// Make an application's generated passwords, keys and certificates anew
    #[cfg(feature = "server")]
    Rotate(Box<remote::holds::RotateArgs>),
    /// Delete a document, or one version of a component
    #[cfg(feature = "server")]
    Delete(Box<remote::delete::Args>),
    /// Sign in to a server, in a browser
    #[cfg(feature = "server")]
    Login(Box<remote::credentials::login::Args>),
    /// Forget the session with a server
    #[cfg(feature = "server")]
    Logout(Box<remote::credentials::login::LogoutArgs>),
    /// Make, list and revoke tokens
    #[cfg(feature = "server")]
    #[command(subcommand)]
    Token(Box<remote::token::Command>),
    /// Check a database's hash chain and every stored digest
    #[cfg(feature = "server")]
    Verify(verify::Args),
    /// Copy a whole history to an empty database, SQLite or Postgres
    #[cfg(feature = "server")]
    Copy(copy::Args),
    /// Encrypt a database's content, or change its key
    #[cfg(feature = "server")]
    Rekey(rekey::Args),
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
    /// The command has codes of its own, and has printed all that there is to say.
    Exit(u8),
}

impl From<manifestry_value::Fault> for Failure {
    fn from(fault: manifestry_value::Fault) -> Self {
        Failure::Other(diagnostics::printable(&fault.message))
    }
}

pub fn main() -> ExitCode {
    // The main thread's stack is whatever the system gives it, which may be too little for a render.
    stacker::grow(manifestry_value::limits::STACK_BYTES, run)
}

fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        #[cfg(feature = "server")]
        Command::Serve(args) => serve::run(*args),
        Command::Render(args) => render::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Template(args) => template::run(&args),
        Command::Kustomize(args) => kustomize::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Import(args) => import::run(&args),
        #[cfg(feature = "server")]
        Command::Apply(args) => remote::apply::run(&args),
        Command::Diff(args) => diff::run(&args),
        #[cfg(feature = "server")]
        Command::Get(args) => remote::get::run(&args),
        #[cfg(feature = "server")]
        Command::Manifests(args) => remote::records::run(&args),
        #[cfg(feature = "server")]
        Command::History(args) => remote::history::run(&args),
        #[cfg(feature = "server")]
        Command::Search(args) => remote::search::run(&args),
        #[cfg(feature = "server")]
        Command::Rollback(args) => remote::holds::roll_back(&args),
        #[cfg(feature = "server")]
        Command::Release(args) => remote::holds::release(&args),
        #[cfg(feature = "server")]
        Command::Rotate(args) => remote::holds::rotate(&args),
        #[cfg(feature = "server")]
        Command::Delete(args) => remote::delete::run(&args),
        #[cfg(feature = "server")]
        Command::Login(args) => remote::credentials::login::log_in(&args),
        #[cfg(feature = "server")]
        Command::Logout(args) => remote::credentials::login::log_out(&args),
        #[cfg(feature = "server")]
        Command::Token(args) => remote::token::run(&args),

        #[cfg(feature = "server")]
        Command::Verify(args) => verify::run(&args),
        #[cfg(feature = "server")]
        Command::Copy(args) => copy::run(&args),
        #[cfg(feature = "server")]
        Command::Rekey(args) => rekey::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    let (message, code) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Documents) => return ExitCode::FAILURE,
        Err(Failure::Exit(code)) => return ExitCode::from(code),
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
