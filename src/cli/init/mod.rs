//! `manifestry init`: looks at a checkout, and writes its `Repository` document.
//!
//! It renders and fetches nothing, since a root often cannot render until someone has given its values. So it goes by
//! what the files say, and tells what it could not learn from them.

mod clusters;
mod document;
mod roots;
mod sources;
mod survey;

use std::io::Write;
use std::path::PathBuf;

use self::survey::Survey;
use super::diagnostics::printable;
use super::git::WorkTree;
use super::report::counted;
use super::repository::FILE_NAME;
use super::tree::Disk;
use super::{Failure, print};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The top of the checkout [default: that of the current Git work tree, or else the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Print the document, and write no file
    #[arg(long)]
    print: bool,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let top = || WorkTree::around(".".as_ref()).filter(|(_, within)| !within.is_empty()).map(|(it, _)| it.top);
    let folder = args.folder.clone().or_else(top).unwrap_or_default();
    let (file, folder) = (folder.join(FILE_NAME), if folder.as_os_str().is_empty() { ".".into() } else { folder });
    if !args.print && file.symlink_metadata().is_ok() {
        return Err(Failure::Other(format!(
            "{} is there already; `--print` shows what would be written",
            file.display()
        )));
    }
    let (disk, root) = Disk::around(&folder).map_err(|fault| Failure::Usage(fault.message))?;
    let survey = Survey::of(&disk.within(vec![root.clone()]), &root)?;
    let mut notes = Vec::new();
    let roots = roots::find(&survey, &mut notes);
    if roots.is_empty() {
        return Err(Failure::Other(format!(
            "found no Application or ApplicationSet of Argo CD, and no Kustomization or HelmRelease of Flux, in {}; \
             if they are kept elsewhere, write {FILE_NAME} with the folders that they name as roots",
            folder.display()
        )));
    }
    let remotes = WorkTree::around(&folder).map(|(it, _)| it.remotes()).unwrap_or_default();
    let sources = sources::find(&survey, &remotes, &mut notes);
    let clusters = clusters::find(&survey, &roots, &mut notes);
    let text = document::write(&sources, &clusters, survey.build_options.as_deref());
    if args.print {
        print(text.as_bytes())?;
    } else {
        let written = std::fs::File::create_new(&file).and_then(|mut it| it.write_all(text.as_bytes()));
        written.map_err(|error| Failure::Other(format!("cannot write {}: {error}", file.display())))?;
        let roots = counted(clusters.iter().map(|it| it.roots.len()).sum(), "root");
        print(
            format!("wrote {}, with {} and {roots}\n", file.display(), counted(clusters.len(), "cluster")).as_bytes(),
        )?;
    }
    notes.iter().for_each(|note| _ = writeln!(anstream::stderr(), "note: {}", printable(note)));
    Ok(())
}
