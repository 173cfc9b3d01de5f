//! `manifestry rekey`

use std::io::{self, Write};

use super::database::DatabaseArg;
use super::keys::KeyFiles;
use super::{Failure, progress, runtime};
use manifestry_server::store::{self, DatabaseUrl, Rekeyed};

#[derive(clap::Args)]
#[command(after_help = "Name the new key first, then any that the database has now. \
                        It can run beside servers that write with the new key, and be stopped and run again.")]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArg,
    #[command(flatten)]
    keys: KeyFiles,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (database, keys) = (args.database.url()?, args.keys.read()?);
    let key = keys.writing().ok_or_else(|| Failure::Usage("name the new key's file with --key-file".into()))?;
    let rekeyed =
        progress::counting("encrypting", |progress| runtime::run(store::rekey(&database, key, &keys, progress)))?;
    let Rekeyed { converted, head } = rekeyed.map_err(|error| Failure::Other(error.to_string()))?;
    if converted > 0 && matches!(database, DatabaseUrl::Postgres(_)) {
        let note = "Postgres keeps the old values in its free space and its log until it overwrites them";
        writeln!(io::stderr(), "note: {note}").ok();
    }
    super::print(format!("converted {converted} values; {database} needs only {key}\ncheckpoint {head}\n").as_bytes())
}
