//! The `--key-file` flag.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

use super::Failure;
use manifestry_server::store::{KEY_BYTES, Key, Keys};

/// Far more than a key takes. The path might be that of a device, or of the database.
const MAX_FILE_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub(super) struct KeyFiles {
    /// A file with a key that encrypts stored content: 32 bytes in base64. Of several, the first writes and any reads
    #[arg(long, env = "MANIFESTRY_KEY_FILE", hide_env_values = true, value_delimiter = ',', value_name = "FILE")]
    key_file: Vec<PathBuf>,
}

impl KeyFiles {
    pub fn read(&self) -> Result<Keys, Failure> {
        let keys: Result<_, _> = self.key_file.iter().map(|path| read_key(path)).collect();
        keys.map(Keys::new).map_err(Failure::Usage)
    }
}

/// No message shows anything of a key.
fn read_key(path: &Path) -> Result<Key, String> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    if let Err(error) = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)) {
        return Err(match decode(&name) {
            Some(key) if key.len() == KEY_BYTES && name.ends_with('=') => {
                "--key-file takes the path of a file that holds the key, and not the key itself".into()
            }
            _ => format!("cannot read the key file {name}: {error}"),
        });
    }
    let problem = match decode(&encoding_rs::UTF_8.decode(&bytes).0) {
        Some(secret) => match secret[..].try_into() {
            Ok(secret) => return Ok(Key::new(secret, name)),
            Err(_) => format!("holds {} bytes", secret.len()),
        },
        None => "is not base64".into(),
    };
    Err(format!(
        "the key file {name} {problem}; a key is {KEY_BYTES} bytes in base64, as from `openssl rand -base64 32`"
    ))
}

fn decode(text: &str) -> Option<Vec<u8>> {
    STANDARD_PAD_INDIFFERENT.decode(text.trim()).or_else(|_| URL_SAFE_PAD_INDIFFERENT.decode(text.trim())).ok()
}
