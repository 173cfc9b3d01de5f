//! `manifestry copy`

use super::keys::KeyFiles;
use super::{Failure, progress, runtime};
use manifestry_server::store::{self, Copied, DatabaseUrl, Keys};

#[derive(clap::Args)]
#[command(after_help = "Copies everything or nothing. Writes that the source accepts after the start are left out.")]
pub struct Args {
    /// The database to read: sqlite://FILE or postgres://USER:PASSWORD@HOST/NAME
    #[arg(long, env = "MANIFESTRY_FROM", hide_env_values = true, value_name = "URL")]
    from: String,
    /// The database to fill, which must be empty; an SQLite file is created
    #[arg(long, env = "MANIFESTRY_TO", hide_env_values = true, value_name = "URL")]
    to: String,
    #[command(flatten)]
    keys: KeyFiles,
    /// Leave the target unencrypted; otherwise the first key encrypts it
    #[arg(long)]
    decrypt: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let from: DatabaseUrl = args.from.parse().map_err(Failure::Usage)?;
    let to: DatabaseUrl = args.to.parse().map_err(Failure::Usage)?;
    let keys = args.keys.read()?;
    let to_keys = if args.decrypt { Keys::default() } else { keys.clone() };
    let copied =
        progress::counting("copying", |progress| runtime::run(store::copy(&from, &keys, &to, &to_keys, progress)))?;
    let Copied { rows, head } = copied.map_err(|error| Failure::Other(error.to_string()))?;
    super::print(format!("copied {rows} rows to {to}\ncheckpoint {head}\n").as_bytes())
}
