//! Prints the objects, or writes them to a file or to a folder, as kustomize does.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{Args, explain};
use crate::cli::{Failure, files, print};
use manifestry_engine::kustomize::{self, Id};
use manifestry_value::{Code, Fault, Node};

/// The text for each file, or for standard output. All are made before any is written.
pub(super) struct Output(Vec<(Option<PathBuf>, Vec<u8>)>);

impl Output {
    pub fn of(objects: &[Node], args: &Args) -> Result<Output, Fault> {
        let text = |objects: &[Node]| match args.explain {
            true => Ok(objects.iter().map(explain::annotated).collect::<Result<Vec<_>, _>>()?.join(&b"---\n"[..])),
            false => kustomize::print(objects).map(String::into_bytes),
        };
        match args.output() {
            Some(folder) if folder.is_dir() => {
                let file = |(name, objects): (String, Vec<Node>)| Ok((Some(folder.join(name)), text(&objects)?));
                by_file(objects)?.into_iter().map(file).collect::<Result<_, Fault>>().map(Output)
            }
            file => Ok(Output(vec![(file.map(Path::to_owned), text(objects)?)])),
        }
    }

    pub fn write(&self) -> Result<(), Failure> {
        self.0.iter().try_for_each(|(file, text)| file.as_ref().map_or_else(|| print(text), |file| save(file, text)))
    }
}

/// `apps_v1_deployment_web.yaml`, after the namespace if there are several. Names that differ only in case share a file.
fn by_file(objects: &[Node]) -> Result<IndexMap<String, Vec<Node>>, Fault> {
    let ids = Vec::from_iter(objects.iter().map(Id::of));
    let namespaces = HashSet::<_>::from_iter(ids.iter().filter(|id| !id.is_cluster_wide).map(Id::effective_namespace));
    let mut files = IndexMap::<_, Vec<_>>::new();
    for (id, object) in ids.iter().zip(objects) {
        let namespace = if namespaces.len() > 1 && !id.is_cluster_wide { id.effective_namespace() } else { "" };
        let parts = [namespace, &id.group, &id.version, &id.kind, &id.name].into_iter().filter(|part| !part.is_empty());
        let name = format!("{}.yaml", Vec::from_iter(parts).join("_").to_lowercase());
        if name.contains(std::path::is_separator) {
            let message = format!("{id} has a `/`, so it cannot be a file's name; give --output a file instead");
            return Err(Fault::new(Code::InvalidValue, message).at(&object.origin));
        }
        files.entry(name).or_default().push(object.clone());
    }
    Ok(files)
}

fn save(path: &Path, text: &[u8]) -> Result<(), Failure> {
    files::create_private(path)
        .and_then(|mut file| file.write_all(text))
        .map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}
