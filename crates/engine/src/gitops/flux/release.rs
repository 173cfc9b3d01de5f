//! A HelmRelease: its chart, its name, and what Flux does to its objects.

use super::kustomization::patches;
use super::sources::Sources;
use super::{local_spec, values};
use crate::gitops::files::{Mentions, Source};
use crate::gitops::plan::{Hooks, Layer, Notable, Part, Planner, PostRender, Recipe, Release, missing};
use crate::gitops::shared::{Fingerprint, Nodes, Result, invalid, map_of};
use crate::tree::Remote;
use manifestry_value::Node;

/// The one that its objects go to.
pub fn namespace(release: &Notable) -> &str {
    release.object.word("spec.targetNamespace").map_or(&release.id.namespace, Nodes::str)
}

pub fn plan<'a>(planner: &mut Planner<'_, 'a>, object: &Notable) -> Result<Recipe<'a>> {
    let spec = local_spec(&object.object)?;
    let (source, path, defaults) = chart(&mut Sources::new(planner), spec, &object.id.namespace)?;
    let at = spec.at("chartRef").or(spec.at("chart.spec.chart")).unwrap_or(spec);
    let chart = planner.files.chart(&source, &path).map_err(|fault| fault.or_at(&at.origin))?;
    let mut release = Release::new(chart, &source, &path, &name(spec, &object.id.name), namespace(object));
    defaults.iter().for_each(|layer| release.note(layer.mentions()));
    release.defaults = defaults;
    values::add(planner, spec, &object.id.namespace, &mut release)?;
    release.has_crds = spec.str_at("install.crds") != "Skip" && !spec.flag("install.skipCRDs");
    release.checks_schema = !spec.flag("install.disableSchemaValidation");
    let installs = !spec.flag("install.disableHooks");
    release.hooks = Hooks::Only { installs, tests: spec.flag("test.enable") };

    let kustomization = |written: &Node| {
        let lists = patches(written)?.into_iter().chain([("images", written.list_at("images").to_vec())]);
        let fields = lists.filter(|(_, items)| !items.is_empty());
        Ok(map_of(fields.map(|(field, items)| (field, Node::list(items, &written.origin))), &written.origin))
    };
    let written = spec.list_at("postRenderers").iter().filter_map(|it| it.at("kustomize"));
    let mut kustomizations = written.map(kustomization).collect::<Result<Vec<_>>>()?;
    kustomizations.iter().for_each(|each| release.note(Mentions::of_tree(each)));
    // Every release passes through kustomize, if only for Flux's labels, and that changes some scalars.
    kustomizations.extend(kustomizations.is_empty().then(|| Node::empty_map(&spec.origin)));
    let (metadata, has_hooks) = (spec.at("commonMetadata").cloned(), spec.str_at("postRenderStrategy") != "nohooks");
    release.post_render = Some(PostRender { kustomizations, metadata, has_hooks });
    Ok(Recipe { parts: vec![Part::Chart(Box::new(release))], steps: Vec::new() })
}

/// Helm takes at most 53 characters.
fn name(spec: &Node, own: &str) -> String {
    let name = match (spec.word("releaseName"), spec.word("targetNamespace")) {
        (Some(name), _) => name.str().to_owned(),
        (None, Some(target)) => format!("{}-{own}", target.str()),
        (None, None) => own.to_owned(),
    };
    match name.get(..40).filter(|_| name.len() > 53) {
        Some(start) => format!("{start}-{}", hex::encode(&Fingerprint::of(&name)[..6])),
        None => name,
    }
}

/// Where the chart is, and its `valuesFiles`.
fn chart<'a>(
    sources: &mut Sources<'_, '_, 'a>,
    spec: &Node,
    namespace: &str,
) -> Result<(Source<'a>, String, Vec<Layer>)> {
    let (template, namespace) = match (spec.at("chartRef"), spec.at("chart.spec")) {
        (Some(reference), None) if reference.str_at("kind") == "HelmChart" => {
            let found =
                sources.object(reference, "HelmChart", namespace)?.ok_or_else(|| missing("HelmChart", reference))?;
            (found.object.needed("spec")?.clone(), found.id.namespace.clone())
        }
        (Some(reference), None) => {
            let source = sources.files(reference, reference.str_at("kind"), namespace)?;
            return Ok((source.clone(), source.root, Vec::new()));
        }
        (None, Some(template)) => (template.clone(), namespace.into()),
        _ => return Err(invalid("a HelmRelease has either `chart` or `chartRef`", spec)),
    };
    let (reference, name) = (template.needed("sourceRef")?, template.needed("chart")?);
    let (source, path) = match reference.str_at("kind") {
        kind @ "HelmRepository" => {
            let found = sources.object(reference, kind, &namespace)?.ok_or_else(|| missing(kind, reference))?;
            let (url, version) = (found.object.needed("spec.url")?, template.str_at("version").to_owned());
            let remote =
                Remote::Chart { repository: url.str().to_owned(), name: name.str().to_owned(), version, devel: false };
            let source = sources.planner.fetch(&remote, if url.holds_secret() { url } else { name })?;
            (source.clone(), source.root)
        }
        kind => {
            let source = sources.files(reference, kind, &namespace)?;
            let path = sources.planner.locate(&source, &source.root, name)?.ok_or_else(|| missing("chart", name))?.path;
            (source, path)
        }
    };
    let mut defaults = Vec::new();
    for written in template.list_at("valuesFiles") {
        match sources.planner.named_file(&source, &source.root, written)? {
            Some(file) => defaults.push(Layer::File(file)),
            None if template.flag("ignoreMissingValuesFiles") => {}
            None => return Err(missing("values file", written)),
        }
    }
    Ok((source, path, defaults))
}
