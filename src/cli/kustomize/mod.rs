//! `manifestry kustomize`: `kustomize build`, with its flags and its output, so that a script changes one word.

mod explain;
mod flags;
mod output;

use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::Arc;

use self::output::Output;
use super::Failure;
use super::tree::{Disk, Fetching, Remotes};
use manifestry_engine::chart::{Chart, KubeVersion, Request};
use manifestry_engine::kustomize::{Builder, Options, as_printed};
use manifestry_engine::render::{System, check_as_printed};
use manifestry_engine::tree::GitAddress;
use manifestry_value::{Code, Failed, Fault, Findings, Node};

pub use flags::Args;

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let (target, options, mut findings) = (args.target()?, args.options(), Findings::default());
    let output = build(target, args, &options, &mut findings).and_then(|objects| {
        if args.check {
            check(objects, &options, &mut findings);
        }
        findings.check(Output::of(objects, args))
    });
    args.diagnostics.print(&findings.into())?;
    output.map_err(|Failed| Failure::Documents)?.write()
}

/// The objects and the parsed files are left for the end of the process, which frees them at once.
fn build(target: &str, args: &Args, options: &Options, findings: &mut Findings) -> Result<&'static [Node], Failed> {
    let is_remote = GitAddress::parse(target).is_some();
    let (local, folder) = findings.check(Disk::around(Path::new(if is_remote { "." } else { target })))?;
    let remotes = Remotes::new(&args.fetch).with_local_repositories();
    let builder = ManuallyDrop::new(Builder::new(Arc::new(Fetching { local, remotes: &remotes })));
    let mut helm =
        |chart: &Chart, request: &Request<'_>, findings: &mut Findings| chart.render(request, &mut System, findings);
    let build = builder.build(
        if is_remote { target } else { &folder },
        options,
        if args.runs_charts() { Some(&mut helm) } else { None },
    );
    remotes.take_warnings().into_iter().chain(build.warnings).for_each(|warning| findings.warn(warning));
    Ok(findings.check(build.objects.map_err(Fault::from))?.leak())
}

fn check(objects: &[Node], options: &Options, findings: &mut Findings) {
    let release = options.kube_version.as_deref().map(|text| {
        let message = format!("--helm-kube-version takes a version such as 1.34.0, not {text:?}");
        KubeVersion::parse(text).map(|it| it.major_and_minor()).ok_or_else(|| Fault::new(Code::InvalidValue, message))
    });
    if let Ok(release) = findings.check(release.transpose()) {
        check_as_printed(&mut [objects.iter().map(as_printed).collect()], release, findings);
    }
}
