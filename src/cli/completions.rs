//! `manifestry completions`

use clap::CommandFactory;

use super::{Cli, Failure};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "manifestry", &mut script);
    super::print(&script)
}
