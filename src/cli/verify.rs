//! `manifestry verify`

use std::io::{self, Write};
use std::path::PathBuf;

use super::database::DatabaseArg;
use super::diagnostics::printable;
use super::keys::KeyFiles;
use super::{Failure, progress, runtime};
use manifestry_engine::model::Checkpoint;
use manifestry_engine::render::ENGINE;
use manifestry_server::service::{self, SignedCheckpoint, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Changes nothing, and can run beside a server. Exits 1 if it finds a flaw.")]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArg,
    #[command(flatten)]
    keys: KeyFiles,
    /// A head of the chain that was noted earlier, and must still be part of it; may be repeated
    #[arg(long, value_name = "SEQ:HASH")]
    checkpoint: Vec<Checkpoint>,
    /// The same as a saved answer of /v1/events/checkpoint, whose signature is checked first; may be repeated
    #[arg(long, requires = "public_key", value_name = "FILE")]
    signed_checkpoint: Vec<PathBuf>,
    /// The public half of the server's signing key, in PEM
    #[arg(long, requires = "signed_checkpoint", value_name = "FILE")]
    public_key: Option<PathBuf>,
    /// Also render every record again, compare the bytes, and check the search index
    #[arg(long)]
    replay: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (database, keys) = (args.database.url()?, args.keys.read()?);
    let mut checkpoints = args.checkpoint.clone();
    for (file, key) in args.signed_checkpoint.iter().filter_map(|file| Some((file, args.public_key.as_ref()?))) {
        checkpoints.push(SignedCheckpoint::read(file, key).map_err(Failure::Usage)?);
    }
    let verdict = progress::counting("verifying", |progress| {
        runtime::run(service::verify(&database, &keys, &checkpoints, args.replay, progress))
    })?;
    let Verdict { audit, replayed, superseded } = verdict.map_err(|error| Failure::Other(error.to_string()))?;
    if !superseded.is_empty() {
        let list = String::from_iter(superseded.iter().map(|record| format!("  {}\n", printable(record))));
        write!(
            io::stderr(),
            "note: another engine made these records, and {ENGINE} differs; their stored bytes stand:\n{list}"
        )
        .ok();
    }
    let Some(head) = audit.head.filter(|_| audit.flaws.is_empty()) else {
        writeln!(io::stderr(), "{}", audit.flaws.join("\n")).ok();
        let more = if audit.unlisted > 0 { ", and has more flaws than are listed" } else { "" };
        return Err(Failure::Other(format!("{database} does not verify{more}")));
    };
    if let Some(unconverted) = audit.unconverted {
        writeln!(io::stderr(), "warning: {unconverted}").ok();
    }
    let replayed = replayed.map_or(String::new(), |count| match superseded.len() {
        0 => format!(", and replayed {count} records"),
        some => format!(", and replayed {count} records, of which {some} from another engine render otherwise now"),
    });
    super::print(
        format!("verified {} events and {} blobs{replayed}\ncheckpoint {head}\n", head.seq, audit.blobs).as_bytes(),
    )
}
