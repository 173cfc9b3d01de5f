//! Reads a chart from disk: a folder, less `.git` and what its `.helmignore` names, or an archive.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use manifestry_engine::chart::{Allowance, Files, Ignore, archive};
use manifestry_value::{Code, Fault};

pub(super) fn read(path: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
    if path.is_dir() {
        return read_folder(path, allowance);
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Allowance::MAX_BYTES).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    archive::unpack(&bytes, allowance)
        .map_err(|fault| Fault { message: format!("{}: {}", path.display(), fault.message), ..fault })
}

/// As in Helm, links are followed.
fn read_folder(folder: &Path, allowance: &mut Allowance) -> Result<Files, Fault> {
    if !folder.join("Chart.yaml").is_file() {
        return Err(Fault::new(
            Code::InvalidDocument,
            format!("{} is not a chart: it has no Chart.yaml", folder.display()),
        ));
    }
    let ignore = rules(folder)?;
    ignore.hides("Chart.yaml", false, "Chart.yaml").map_or(Ok(()), Err)?;
    let (mut files, mut walk) = (Files::default(), WalkDir::new(folder).min_depth(1).follow_links(true).into_iter());
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| unwalkable(error.path().unwrap_or(folder), &error))?;
        let (path, kind) = (entry.path(), entry.file_type());
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        match Files::is_of_git(&name) || ignore.ignores(&name, kind.is_dir()) {
            true if kind.is_dir() => walk.skip_current_dir(),
            true => {}
            false if kind.is_dir() => allowance.take_folder()?,
            false if kind.is_file() => {
                let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
                let (size, mut file) = opened.map_err(|error| unreadable(path, &error))?;
                allowance.take(&name, size)?;
                let mut bytes = vec![0; size as usize];
                file.read_exact(&mut bytes).map_err(|error| unreadable(path, &error))?;
                files.insert(name, bytes);
            }
            false => return Err(unreadable(path, &"it is neither a file nor a folder")),
        }
    }
    Ok(files)
}

fn rules(folder: &Path) -> Result<Ignore, Fault> {
    let path = folder.join(".helmignore");
    let text = if path.is_file() { fs::read(&path).map_err(|error| unreadable(&path, &error))? } else { Vec::new() };
    Ignore::parse(&text, path.to_string_lossy().into())
}

/// A rule of `.helmignore` that hides the folder's defaults or all of its templates. Helm renders what is left.
pub(super) fn hidden_part(folder: &Path) -> Option<Fault> {
    let (ignore, templates) = (rules(folder).ok()?, folder.join("templates"));
    let in_templates = || {
        let entries = fs::read_dir(&templates).ok()?.filter_map(Result::ok);
        let names = entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path().is_dir()));
        let shown = names.filter(|(name, _)| !name.starts_with(['.', '_']) && name != "NOTES.txt");
        let hides = |(name, is_folder)| {
            let whole = ignore.hides("templates", true, "templates");
            whole.or_else(|| ignore.hides(&format!("templates/{name}"), is_folder, "templates"))
        };
        shown.map(hides).collect::<Option<Vec<_>>>()?.pop()
    };
    let defaults = ignore.hides("values.yaml", false, "values.yaml").filter(|_| folder.join("values.yaml").is_file());
    in_templates().or(defaults)
}

fn unwalkable(path: &Path, error: &walkdir::Error) -> Fault {
    match fs::read_link(path) {
        Ok(target) if !path.exists() => {
            unreadable(path, &format!("it is a link to {}, which leads nowhere; remove the link", target.display()))
        }
        _ => unreadable(path, error),
    }
}

fn unreadable(path: &Path, error: &dyn std::fmt::Display) -> Fault {
    Fault::new(Code::NotFound, format!("cannot read {}: {error}", path.display()))
}
