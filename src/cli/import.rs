//! `manifestry import`

use std::path::PathBuf;

use manifestry_engine::model::{Name, read_trees};
use manifestry_engine::render;
use manifestry_value::limits::{MAX_INPUT_BYTES, input_too_large};
use manifestry_value::{Extent, Failed, Findings};

use super::Failure;
use super::diagnostics::DiagnosticsArgs;
use super::files::{Found, OnDisk};
use super::input::Kustomizations;

#[derive(clap::Args)]
pub struct Args {
    /// The component's name
    #[arg(long, value_parser = Name::parse)]
    name: Name,
    /// Files, folders, kustomizations, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    diagnostics: DiagnosticsArgs,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let (mut found, mut findings) = (Found::under(&OnDisk, &args.paths, false)?, Findings::default());
    let kustomizations =
        Kustomizations::build(&OnDisk, &mut found, &args.paths, &Default::default(), &mut findings).overlays;
    let (files, has_failed) = (found.read(&OnDisk, &args.paths)?, !findings.errors.is_empty());
    let objects = findings.stage(|findings| {
        if files.iter().map(|file| file.bytes.len()).sum::<usize>() > MAX_INPUT_BYTES {
            return Err(findings.fail(input_too_large()));
        }
        let (mut objects, mut extent) = (Vec::new(), Extent::default());
        for file in &files {
            objects.extend(read_trees(&file.bytes, Some(&file.name), &mut extent, findings));
            if findings.is_past_a_limit() {
                break;
            }
        }
        for kustomization in &kustomizations {
            objects.extend(kustomization.objects(None, None, findings)?);
        }
        if has_failed { Err(Failed) } else { Ok(objects) }
    });
    let component = objects.and_then(|objects| render::import(&args.name, &objects, &mut findings));
    args.diagnostics.print(&findings.into())?;
    super::print(component.map_err(|_| Failure::Documents)?.as_bytes())
}
