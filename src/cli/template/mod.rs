//! `manifestry template`: `helm template`, with Helm's flags and Helm's output, so that a script changes one word.

mod explain;
mod flags;
mod kubeconfig;
#[cfg_attr(not(feature = "server"), path = "no_network.rs")]
mod network;
mod output;
mod prefetch;
mod source;
mod values;

use manifestry_engine::chart::{Chart, KubeVersion, Release, Rendered, Request};
use manifestry_engine::render::{System, check_as_printed};
use manifestry_value::{Code, Failed, Fault, Findings, Node};

use self::network::Network;
use super::Failure;

pub use flags::Args;
pub(super) use flags::with_optional_value;

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let mut findings = Findings::default();
    let selected = render(args, &mut findings).and_then(|rendered| {
        let sections = findings.check(output::select(rendered, args))?;
        if args.check {
            let mut groups = objects_to_check(rendered, args);
            let release = args.kube_version.as_deref().and_then(KubeVersion::parse);
            check_as_printed(&mut groups, release.map(|version| version.major_and_minor()), &mut findings);
        }
        Ok((rendered, sections))
    });
    args.diagnostics.print(&findings.into())?;
    let (rendered, sections) = selected.map_err(|Failed| Failure::Documents)?;
    output::write(rendered, &sections, args)
}

/// The chart and its output are left for the end of the process, which frees them at once.
fn render(args: &Args, findings: &mut Findings) -> Result<&'static Rendered, Failed> {
    let kubernetes = args.kube_version.as_deref().filter(|text| !text.is_empty()).map(|text| {
        KubeVersion::parse(text).ok_or_else(|| {
            Fault::new(Code::InvalidValue, format!("--kube-version takes a version such as 1.34.0, not {text:?}"))
        })
    });
    let kubernetes = findings.check(kubernetes.transpose())?.unwrap_or_default();
    let name = findings.check(args.chart().map_err(|message| Fault::new(Code::InvalidValue, message)))?;
    let mut network = Network::new(&args.source);
    let (layers, settings) = findings.check(args.values.read(&mut network))?;
    let chart = args.source.load(name.trim(), &mut network);
    network.take_warnings().into_iter().for_each(|warning| findings.warn(warning));
    let chart: &Chart = Box::leak(Box::new(findings.check(chart)?));
    if args.source.repository().is_none() {
        super::chart_folder::hidden_part(name.trim().as_ref()).into_iter().for_each(|warning| findings.warn(warning));
    }
    let request = Request {
        release: Release {
            name: args.release_name().to_owned(),
            namespace: args.namespace(),
            is_upgrade: args.is_upgrade,
        },
        kubernetes,
        api_versions: &args.api_versions,
        layers: &layers,
        settings: &settings,
        checks_schema: !args.skip_schema_validation,
        // Their schemas type the chart's custom objects, also where they are not printed.
        has_crds: args.include_crds || args.check,
        keeps_objects: args.check,
        keeps_values: false,
        fills_defaults: false,
        shapes: None,
    };
    Ok(Box::leak(Box::new(chart.render(&request, &mut System, findings)?)))
}

/// What is installed together, and then each hook alone.
fn objects_to_check(rendered: &Rendered, args: &Args) -> Vec<Vec<Node>> {
    let mut groups = vec![Vec::new()];
    for document in rendered.documents.iter().filter(|document| args.keeps(document)) {
        let objects = document.objects.clone();
        if document.hooks.is_empty() { groups[0].extend(objects) } else { groups.push(objects) }
    }
    // A subchart that is used twice brings its CRDs twice, and Helm installs them once.
    groups.extend(rendered.crds.iter().map(|file| file.objects.clone()));
    groups
}
