//! The folder of `render --output-dir`. It lists the files that were written, so that a later run can remove those of
//! applications that are gone or fail, and no others.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};

use crate::cli::{Failure, files};
use manifestry_engine::render::Manifests;

const LIST: &str = ".manifestry-files";

/// `only` is the one application that was asked for. Files that are not `masked` are for their owner alone.
pub(super) fn write(
    folder: &Path,
    all: &[(String, &Manifests)],
    only: Option<&str>,
    masked: bool,
) -> Result<(), Failure> {
    let failed =
        |name: &str, error: io::Error| Failure::Other(format!("cannot write {}: {error}", folder.join(name).display()));
    let put = |name: &str, text: &str, is_open: bool| {
        replace(folder, name, Some((text, is_open))).map_err(|it| failed(name, it))
    };
    fs::create_dir_all(folder).map_err(|error| failed("", error))?;
    let earlier = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let mut names = BTreeSet::from_iter(all.iter().map(|(id, _)| format!("{id}.yaml")));
    for name in Vec::from_iter(earlier.lines().filter(|name| is_of_an_application(name) && !names.contains(*name))) {
        match only.is_none_or(|id| name.strip_suffix(".yaml") == Some(id)) {
            true => replace(folder, name, None).map_err(|error| failed(name, error))?,
            false => _ = names.insert(name.to_owned()),
        }
    }
    put(LIST, &String::from_iter(names.into_iter().map(|name| name + "\n")), true)?;
    all.iter().try_for_each(|(id, manifests)| put(&format!("{id}.yaml"), manifests.yaml(), masked))
}

/// The list may come from a commit that nobody has reviewed.
fn is_of_an_application(name: &str) -> bool {
    let parts = Vec::from_iter(Path::new(name).components());
    matches!(parts[..], [Component::Normal(_), Component::Normal(_)])
        && name.ends_with(".yaml")
        && !name.starts_with('.')
}

/// It writes through no link, and leaves no file with the mode that it had.
fn replace(folder: &Path, name: &str, content: Option<(&str, bool)>) -> io::Result<()> {
    let (path, cluster) = (folder.join(name), name.split_once('/').map(|(cluster, _)| folder.join(cluster)));
    if cluster.as_ref().is_some_and(|it| it.is_symlink()) {
        return Err(io::Error::other("its folder is a link"));
    }
    fs::remove_file(&path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    let Some((text, is_open)) = content else {
        // This removes only an empty one.
        cluster.map(fs::remove_dir);
        return Ok(());
    };
    cluster.map(fs::create_dir_all).transpose()?;
    if is_open { fs::File::create(&path) } else { files::create_private(&path) }?.write_all(text.as_bytes())
}
