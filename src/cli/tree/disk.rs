//! The file system as the engine's tree. It resolves links, so that the engine can tell where a path really leads.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use manifestry_engine::chart::Files;
use manifestry_engine::tree::{self, Entry, Tree};
use manifestry_value::limits::MAX_INPUT_BYTES;
use manifestry_value::{Code, Fault};

pub(in crate::cli) struct Disk {
    /// What the tree's `/` stands for, with no links in it.
    top: PathBuf,
    /// If there are any, nothing outside these folders is read, and nothing in a `.git`.
    bounds: Vec<String>,
    names: Names,
    /// Where each folder really is. Resolving costs a system call for each part of a path, and most files share a folder.
    folders: Mutex<HashMap<String, PathBuf>>,
}

/// How messages name a file.
enum Names {
    /// By its way from this folder.
    From(String),
    /// By its whole path, after this text.
    After(String),
}

impl Disk {
    /// The whole file system, and the path that `start` has in it. Files are named as `start` is: from the current
    /// folder, or in full.
    pub fn around(start: &Path) -> Result<(Disk, String), Fault> {
        let real = start.canonicalize().map_err(|error| unreadable(&start.to_string_lossy(), &error))?;
        let mut disk = Disk::beneath(real.ancestors().last().unwrap_or(&real), String::new());
        let here = start.is_relative().then(|| Path::new(".").canonicalize().ok()).flatten();
        if let Some(here) = here.and_then(|here| disk.path_of(&here)) {
            disk.names = Names::From(here);
        }
        let path = disk.path_of(&real).ok_or_else(|| unreadable(&start.to_string_lossy(), &"its path is not UTF-8"))?;
        Ok((disk, path))
    }

    /// One folder as a whole tree, which no link may leave. `top` has no links in it. Files' names start with `prefix`.
    pub fn beneath(top: &Path, prefix: String) -> Disk {
        Disk { top: top.into(), bounds: Vec::new(), names: Names::After(prefix), folders: Mutex::default() }
    }

    /// Reads only beneath these folders, which are paths as `find` gives them. Files are named from the first.
    pub fn within(self, bounds: Vec<String>) -> Disk {
        Disk { names: bounds.first().cloned().map_or(self.names, Names::From), bounds, ..self }
    }

    /// The same, but files keep their names.
    pub fn bounded(self, bounds: Vec<String>) -> Disk {
        Disk { bounds, ..self }
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        let mut on_disk = self.top.clone();
        on_disk.extend(path.split('/').filter(|part| !part.is_empty()));
        on_disk
    }

    fn path_of(&self, real: &Path) -> Option<String> {
        Some(format!("/{}", real.strip_prefix(&self.top).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/")))
    }

    fn allows(&self, path: &str) -> bool {
        let is_in = |bound: &String| tree::is_within(path, bound) && !Files::is_of_git(&path[bound.len()..]);
        self.bounds.is_empty() || self.bounds.iter().any(is_in)
    }

    /// `real` is where `path` leads, if that is beneath the top.
    pub fn admit(&self, real: Option<String>, path: &str) -> Result<String, Fault> {
        real.filter(|real| self.allows(real)).ok_or_else(|| {
            let message = format!("{} leads out of its repository's files, so it is not read", self.shown(path));
            Fault::new(Code::Forbidden, message)
        })
    }

    fn resolve(&self, path: &str) -> io::Result<(PathBuf, fs::Metadata)> {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let folders = || self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let known = folders().get(folder).map(|real| real.join(name));
        let real = match known {
            Some(real) => real,
            None => {
                let real = self.on_disk(folder).canonicalize()?;
                folders().entry(folder.to_owned()).or_insert(real).join(name)
            }
        };
        let about = real.symlink_metadata()?;
        if about.is_symlink() || name == ".." {
            Ok((real.canonicalize()?, real.metadata()?))
        } else {
            Ok((real, about))
        }
    }
}

impl Tree for Disk {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
        let (real, about) = match self.resolve(path) {
            Ok(found) => found,
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput) => {
                return Ok(None);
            }
            Err(error) => return Err(unreadable(&self.shown(path), &error)),
        };
        let real = self.admit(self.path_of(&real), path)?;
        // A pipe or a device may never end.
        if !about.is_dir() && !about.is_file() {
            return Err(unreadable(&self.shown(path), &"it is neither a file nor a folder"));
        }
        Ok(Some(Entry { path: real, is_folder: about.is_dir() }))
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        const MOST: u64 = MAX_INPUT_BYTES as u64;
        let read = || {
            let file = File::open(self.on_disk(path))?;
            let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
            if size <= MOST {
                bytes.reserve_exact(size as usize);
                file.take(MOST + 1).read_to_end(&mut bytes)?;
            }
            io::Result::Ok((size.max(bytes.len() as u64) <= MOST).then_some(bytes))
        };
        let bytes = read().map_err(|error| unreadable(&self.shown(path), &error))?;
        bytes.map(Arc::new).ok_or_else(|| {
            Fault::new(Code::LimitExceeded, format!("{} is larger than the limit of 32 MiB", self.shown(path)))
        })
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
        let names =
            fs::read_dir(self.on_disk(folder)).and_then(|entries| entries.map(name).collect::<io::Result<Vec<_>>>());
        let mut names = names.map_err(|error| unreadable(&self.shown(folder), &error))?;
        names.retain(|name| self.bounds.is_empty() || name != ".git");
        names.sort_unstable();
        Ok(names)
    }

    fn shown(&self, path: &str) -> String {
        match &self.names {
            Names::From(folder) => tree::relative(folder, path),
            Names::After(prefix) => format!("{prefix}{path}"),
        }
    }
}

fn unreadable(name: &str, error: &dyn std::fmt::Display) -> Fault {
    Fault::new(Code::NotFound, format!("cannot read {name}: {error}"))
}
