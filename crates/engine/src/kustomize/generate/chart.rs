//! `helmCharts`, the older `helmChartInflationGenerator`, and the plugin of that name. Our chart engine renders them.

use std::sync::Arc;

use super::absorb::{Behavior, absorb};
use super::{chart_objects, chart_values};
use crate::chart::{Allowance, Chart, Files, Hook, KubeVersion, Release, Request};
use crate::kustomize::objects::Set;
use crate::kustomize::{Context, Fields, text_of, tracking};
use crate::tree::{self, Reader, Remote};
use manifestry_value::{Code, Fault, Findings, Key, Node};

#[rustfmt::skip]
const FIELDS: [&str; 17] = [
    "name", "version", "repo", "releaseName", "namespace", "valuesFile", "additionalValuesFiles", "valuesInline",
    "valuesMerge", "includeCRDs", "skipHooks", "skipTests", "apiVersions", "kubeVersion", "nameTemplate", "debug", "devel",
];
/// The older form's fields, and what each is called now. Those with no name do nothing.
#[rustfmt::skip]
const OLDER_FIELDS: [(&str, &str); 13] = [
    ("chartName", "name"), ("chartVersion", "version"), ("chartRepoUrl", "repo"), ("values", "valuesFile"),
    ("valuesLocal", "valuesInline"), ("valuesMerge", "valuesMerge"), ("releaseName", "releaseName"), ("chartHome", ""),
    ("chartRepoName", ""), ("helmBin", ""), ("helmHome", ""), ("releaseNamespace", ""), ("extraArgs", ""),
];
/// What running a chart counts for, in objects. Each run has bounds of its own.
const RUN: usize = 500;
/// How many steps of a template count as one of the build.
const TEMPLATE_STEPS: usize = 2;

pub(super) fn as_fields(
    cx: &mut Context<'_>,
    fields: &Fields<'_>,
    by: Option<&Node>,
    set: &mut Set,
) -> Result<(), Fault> {
    let mut home = fields.within("helmGlobals", &["chartHome", "configHome"])?.string("chartHome")?;
    let mut entries = fields.list("helmCharts")?.to_vec();
    for entry in fields.list("helmChartInflationGenerator")? {
        let older = fields.item(entry, &OLDER_FIELDS.map(|(name, _)| name))?;
        home = older.string("chartHome")?.filter(|_| fields.get("helmGlobals").is_none()).or(home);
        let renamed =
            |(old, new): (&str, &str)| older.get(old).map(|value| (Key::new(new, &value.origin), value.clone()));
        let kept = OLDER_FIELDS.into_iter().filter(|(_, new)| !new.is_empty());
        entries.push(Node::map(kept.filter_map(renamed).collect(), &entry.origin));
    }
    entries.iter().try_for_each(|entry| {
        let own = fields.item(entry, &FIELDS)?;
        let namespace = own.string("namespace")?.or_else(|| cx.frame().namespace.clone());
        inflate(cx, &own, home.as_ref(), namespace, by, set).map_err(|fault| fault.or_at(&entry.origin))
    })
}

pub fn chart_as_plugin(cx: &mut Context<'_>, config: &Node, by: Option<&Node>, set: &mut Set) -> Result<(), Fault> {
    let fields = Fields::lenient(config)?;
    let inflated = inflate(cx, &fields, fields.string("chartHome")?.as_ref(), fields.string("namespace")?, by, set);
    inflated.map_err(|fault| fault.or_at(&config.origin))
}

fn inflate(
    cx: &mut Context<'_>,
    fields: &Fields<'_>,
    home: Option<&Node>,
    namespace: Option<Node>,
    by: Option<&Node>,
    set: &mut Set,
) -> Result<(), Fault> {
    let disabled = || Fault::new(Code::Unsupported, "a kustomization's charts are rendered only with --enable-helm");
    cx.helm.as_ref().ok_or_else(disabled)?;
    cx.charts_run += 1;
    cx.hand_over(RUN)?;
    let (chart, local) = load(cx, fields, home)?;
    let layers = chart_values::layers(cx, fields, &chart, local.as_ref())?;
    let version =
        fields.string("kubeVersion")?.map(|own| text_of(&own).to_string()).or(cx.options.kube_version.clone());
    let kubernetes = version.filter(|text| !text.is_empty()).map(|text| {
        KubeVersion::parse(&text).ok_or_else(|| {
            Fault::new(Code::InvalidValue, format!("a version of Kubernetes is such as 1.34.0, not {text:?}"))
        })
    });
    let own_versions = Vec::from_iter(fields.strings("apiVersions")?.iter().map(|it| text_of(it).to_string()));
    let given = if own_versions.is_empty() { &cx.options.api_versions } else { &own_versions };
    let request = Request {
        release: Release {
            name: release_name(fields)?,
            namespace: namespace.map_or("default".into(), |name| text_of(&name).into()),
            is_upgrade: false,
        },
        kubernetes: kubernetes.transpose()?.unwrap_or_default(),
        api_versions: &Vec::from_iter(given.iter().flat_map(|list| list.split(',')).map(String::from)),
        layers: &layers,
        settings: &[],
        checks_schema: true,
        has_crds: fields.flag("includeCRDs")?,
        keeps_objects: true,
        keeps_values: false,
        fills_defaults: false,
        shapes: None,
    };
    let mut findings = Findings::default();
    let rendered = cx.helm.as_mut().ok_or_else(disabled)?(&chart, &request, &mut findings);
    findings.warnings.into_iter().for_each(|warning| cx.warn(warning));
    let failed = || Fault::new(Code::TemplateFailed, "the chart could not be rendered");
    let rendered = rendered.map_err(|_| findings.errors.into_iter().next().unwrap_or_else(failed))?;
    cx.budget.spend(rendered.steps / TEMPLATE_STEPS)?;

    let (skips_hooks, skips_tests) = (fields.flag("skipHooks")?, fields.flag("skipTests")?);
    let (mut hooks, others): (Vec<_>, Vec<_>) = rendered.documents.iter().partition(|it| !it.hooks.is_empty());
    hooks.retain(|hook| !(skips_hooks || (skips_tests && hook.hooks.contains(&Hook::Test))));
    let last = others.last().copied().or(rendered.crds.last());
    for document in rendered.crds.iter().chain(others).chain(hooks) {
        for mut resource in chart_objects::read(cx, document, last.is_some_and(|last| std::ptr::eq(last, document)))? {
            resource.is_from_chart = true;
            tracking::note_generator(by, &mut resource);
            absorb(cx, resource, Behavior::Create, set)?;
        }
    }
    Ok(())
}

fn release_name(fields: &Fields<'_>) -> Result<String, Fault> {
    match (fields.string("releaseName")?, fields.string("nameTemplate")?) {
        (Some(_), Some(template)) => {
            Err(Fault::new(Code::InvalidValue, "a chart takes `releaseName` or `nameTemplate`, not both")
                .about(&template))
        }
        (None, Some(template)) if text_of(&template).contains("{{") => {
            Err(Fault::new(Code::Unsupported, "a `nameTemplate` with actions is not run; give a `releaseName`")
                .about(&template))
        }
        (name, template) => Ok(name.or(template).map_or("release-name".into(), |name| text_of(&name).into())),
    }
}

/// The chart, and its folder as a path from the kustomization unless it was fetched.
fn load(cx: &mut Context<'_>, fields: &Fields<'_>, home: Option<&Node>) -> Result<(Arc<Chart>, Option<Node>), Fault> {
    let name = fields.string("name")?.ok_or_else(|| Fault::new(Code::MissingField, "this chart needs a `name`"))?;
    let (own, version, repository) = (text_of(&name), fields.text("version")?, fields.text("repo")?);
    let home = home.map_or("charts".into(), text_of);
    let within =
        if version.is_empty() || repository.is_empty() { own.to_string() } else { format!("{own}-{version}/{own}") };
    let folder = Node::string(format!("{home}/{within}"), &name.origin);
    let (path, local) = match cx.find(&folder)?.filter(|entry| entry.is_folder) {
        Some(entry) => (entry.path, Some(folder)),
        None if repository.is_empty() => {
            return Err(cx.missing(&folder, "`repo` to fetch the chart from, and no folder"));
        }
        None => {
            let (repository, devel) = (repository.into(), fields.flag("devel")?);
            (cx.reader.fetch(&Remote::Chart { repository, name: own.into(), version: version.into(), devel })?, None)
        }
    };
    let mut reader = Reader::new(cx.reader.tree);
    let read = |reader: &mut Reader<'_>| {
        let files: Files = reader.chart_files(&path)?;
        Ok((Arc::new(Chart::load(&files, &reader.tree.shown(&path), &mut Allowance::default())?), reader.reads.clone()))
    };
    let loaded = match cx.options.overlay.is_within(&path) {
        true => read(&mut reader),
        false => cx.cache.charts.get_or_make(path.clone(), || read(&mut reader)),
    };
    let reads = loaded.as_ref().map_or(&reader.reads, |(_, reads)| reads);
    cx.reader.reads.extend(reads);
    // kustomize lets `chartHome` be anywhere, but a link in a chart is held to the load restrictor.
    for linked in reads.files.iter().filter(|file| local.is_some() && !tree::is_within(file, &path)) {
        cx.confine(linked, &name.origin).and_then(|()| cx.allow(linked, &name.origin))?;
    }
    Ok((loaded?.0, local))
}
