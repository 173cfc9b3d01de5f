//! What a service is started with, apart from its database.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{IdentityFile, SigningKey};

/// Far more than any of them takes. The path might be that of a device, or of the database.
const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Settings {
    pub admin_token: Option<String>,
    pub identity_file: Option<IdentityFile>,
    /// Each of them signs, so that a key can be replaced without a gap.
    pub signing_keys: Vec<SigningKey>,
}

/// A file of keys, certificates or JSON, in UTF-8 and without the byte order mark that an editor may have given it.
pub fn read_setting(path: &Path) -> Result<Vec<u8>, String> {
    Ok(as_utf8(&read_bytes(path)?))
}

pub fn as_utf8(text: &[u8]) -> Vec<u8> {
    encoding_rs::UTF_8.decode(text).0.into_owned().into()
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    if name.contains("-----BEGIN") {
        return Err("give the path of a file that holds the PEM text, and not the text itself".into());
    }
    match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(length) if length > MAX_FILE_BYTES => Err(format!("{name} is larger than the limit of 1 MiB")),
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("cannot read {name}: {error}")),
    }
}
