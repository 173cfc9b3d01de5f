//! The sessions that `manifestry login` keeps: a file for each server, which only its user can read.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use crate::cli::fetch::config_folder;
use manifestry_engine::model::Digest;
use manifestry_server::service::Session;

/// It is locked while it is open. An issuer may take a refresh token only once, so commands must renew in turn.
pub(super) struct SessionFile {
    file: File,
    path: PathBuf,
}

impl SessionFile {
    pub fn open(server: &str) -> Result<Option<SessionFile>, String> {
        let Some(path) = path_of(server).filter(|path| path.is_file()) else { return Ok(None) };
        SessionFile::lock(File::options().read(true).write(true).open(&path), path).map(Some)
    }

    pub fn create(server: &str) -> Result<SessionFile, String> {
        let path = path_of(server).ok_or("there is no folder to keep the session in; set HOME or XDG_CONFIG_HOME")?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        SessionFile::lock(folder.and_then(|()| options.write(true).create(true).truncate(false).open(&path)), path)
    }

    /// Whether there was one.
    pub fn remove(server: &str) -> Result<bool, String> {
        let Some(path) = path_of(server) else { return Ok(false) };
        match fs::remove_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            outcome => outcome.map(|()| true).map_err(|error| failure(&path, &error)),
        }
    }

    pub fn read(&self) -> Option<Session> {
        serde_json::from_reader(io::BufReader::new(&self.file)).ok()
    }

    pub fn write(&mut self, session: &Session) -> Result<(), String> {
        let mut write = || {
            self.file.rewind()?;
            self.file.set_len(0)?;
            self.file.write_all(&serde_json::to_vec(session)?)
        };
        write().map_err(|error| failure(&self.path, &error))
    }

    fn lock(file: io::Result<File>, path: PathBuf) -> Result<SessionFile, String> {
        let file = file.and_then(|file| file.lock().map(|()| file)).map_err(|error| failure(&path, &error))?;
        Ok(SessionFile { file, path })
    }
}

/// A session goes only to the very address that it was made for.
fn path_of(server: &str) -> Option<PathBuf> {
    Some(config_folder()?.join("manifestry").join("sessions").join(format!("{}.json", Digest::of(server).hex())))
}

fn failure(path: &Path, error: &io::Error) -> String {
    format!("cannot use {}: {error}", path.display())
}
