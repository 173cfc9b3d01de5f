//! Reads the files, folders and standard input that a command is given, and creates the files that it writes.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use manifestry_engine::chart::{Allowance, Files, archive};
use manifestry_engine::kustomize::FILE_NAMES;
use manifestry_engine::tree::Tree;
use manifestry_value::Fault;
use manifestry_value::limits::MAX_INPUT_BYTES;

use super::Failure;

pub(super) struct File {
    /// As diagnostics name it.
    pub name: Arc<str>,
    pub bytes: Vec<u8>,
}

/// Where a command's paths are looked up: on disk, or for a review in a commit.
pub(super) trait Storage {
    fn is_dir(&self, path: &Path) -> bool;
    fn is_file(&self, path: &Path) -> bool;
    /// The same for all paths that lead to one place.
    fn real(&self, path: &Path) -> PathBuf;
    fn read(&self, path: &Path, limit: usize) -> Result<File, Failure>;
    fn chart(&self, path: &Path, allowance: &mut Allowance) -> Result<Files, Fault>;
    /// Visits a folder and the files and folders beneath it, in name order and without hidden ones. `visit` is told
    /// whether it has a folder, and says whether to go into it.
    fn walk(&self, folder: &Path, visit: &mut dyn FnMut(&Path, bool) -> bool) -> Result<(), Failure>;
    /// Unless it is the disk: its tree, and the folder there from which paths start.
    fn tree(&self) -> Option<(&dyn Tree, &str)>;
}

pub(super) struct OnDisk;

impl Storage for OnDisk {
    fn is_dir(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn real(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.into())
    }

    fn read(&self, path: &Path, limit: usize) -> Result<File, Failure> {
        read_up_to(path, limit)
    }

    fn chart(&self, path: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
        super::chart_folder::read(path, allowance)
    }

    fn walk(&self, folder: &Path, visit: &mut dyn FnMut(&Path, bool) -> bool) -> Result<(), Failure> {
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let mut walk = walk.filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."));
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(|error| Failure::Usage(format!("cannot read {}: {error}", folder.display())))?;
            let kind = entry.file_type();
            if (kind.is_dir() || kind.is_file()) && !visit(entry.path(), kind.is_dir()) && kind.is_dir() {
                walk.skip_current_dir();
            }
        }
        Ok(())
    }

    fn tree(&self) -> Option<(&dyn Tree, &str)> {
        None
    }
}

/// What a command's paths stand for, each once.
#[derive(Default)]
pub(super) struct Found {
    pub files: Vec<PathBuf>,
    /// Folders, as are the kustomizations.
    pub charts: Vec<PathBuf>,
    pub kustomizations: Vec<PathBuf>,
}

impl Found {
    /// A folder gives its YAML and JSON files at any depth, in name order, without hidden ones. One that has a
    /// kustomization gives only itself. So, `with_charts`, does one that has a `Chart.yaml`, and archives count too.
    pub fn under(storage: &dyn Storage, paths: &[PathBuf], with_charts: bool) -> Result<Found, Failure> {
        let (mut all, mut seen, mut found) = (Vec::new(), HashSet::new(), Found::default());
        for path in paths {
            let is_kustomization = FILE_NAMES.iter().any(|name| path.ends_with(name)) && storage.is_file(path);
            match storage.is_dir(path) {
                true => all.extend(paths_in(storage, path, with_charts)?),
                false if is_kustomization => found.kustomizations.push(Found::folder_of(path)),
                false => all.push(path.clone()),
            }
        }
        all.retain(|path| paths.len() == 1 || seen.insert(storage.real(path)));
        for path in all {
            match storage.is_dir(&path) {
                true if with_charts && is_chart(storage, &path) => found.charts.push(path),
                true => found.kustomizations.push(path),
                false => found.files.push(path),
            }
        }
        Ok(found)
    }

    pub fn folder_of(file: &Path) -> PathBuf {
        file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new(".")).into()
    }

    /// Of the archives that are not among the `named` paths, only charts'. Reading stops just past the input limit,
    /// which is left for the engine to report.
    pub fn read(&self, storage: &dyn Storage, named: &[PathBuf]) -> Result<Vec<File>, Failure> {
        let is_wanted = |(file, path): &(File, &PathBuf)| {
            named.contains(path) || !has_extension(path, &["tgz"]) || archive::may_hold_chart(&file.bytes)
        };
        Ok(read_each(storage, &self.files)?
            .into_iter()
            .zip(&self.files)
            .filter(is_wanted)
            .map(|(file, _)| file)
            .collect())
    }
}

fn is_chart(storage: &dyn Storage, folder: &Path) -> bool {
    storage.is_file(&folder.join("Chart.yaml"))
}

fn read_each(storage: &dyn Storage, paths: &[PathBuf]) -> Result<Vec<File>, Failure> {
    let mut room = MAX_INPUT_BYTES + 1;
    paths.iter().map(|path| storage.read(path, room).inspect(|file| room -= file.bytes.len())).collect()
}

pub(super) fn read(path: &Path) -> Result<File, Failure> {
    read_up_to(path, MAX_INPUT_BYTES + 1)
}

fn read_up_to(path: &Path, limit: usize) -> Result<File, Failure> {
    let mut bytes = Vec::new();
    let (name, outcome) = if path == Path::new("-") {
        ("<stdin>".into(), io::stdin().take(limit as u64).read_to_end(&mut bytes))
    } else {
        let outcome = fs::File::open(path).and_then(|file| {
            bytes.reserve(limit.min(file.metadata()?.len() as usize));
            file.take(limit as u64).read_to_end(&mut bytes)
        });
        (path.to_string_lossy().into(), outcome)
    };
    match outcome {
        Ok(_) => Ok(File { name, bytes }),
        Err(error) => Err(Failure::Usage(format!("cannot read {name}: {error}"))),
    }
}

pub(super) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn paths_in(storage: &dyn Storage, folder: &Path, with_charts: bool) -> Result<Vec<PathBuf>, Failure> {
    let mut paths = Vec::new();
    storage.walk(folder, &mut |path, is_dir| {
        let is_wanted = match is_dir {
            true => {
                with_charts && is_chart(storage, path) || FILE_NAMES.iter().any(|it| storage.is_file(&path.join(it)))
            }
            false => has_extension(path, &["yaml", "yml", "json"]) || (with_charts && has_extension(path, &["tgz"])),
        };
        paths.extend(is_wanted.then(|| path.to_owned()));
        !is_wanted
    })?;
    // One side of a change may have nothing.
    if paths.is_empty() && storage.tree().is_none() {
        return Err(Failure::Usage(format!("{} holds no .yaml, .yml or .json file", folder.display())));
    }
    Ok(paths)
}

/// Creates or empties a file. A new one is for its owner alone, since manifests and downloads may hold secrets.
pub(super) fn create_private(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}
