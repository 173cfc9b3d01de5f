//! `generators`, `transformers` and `validators`: the built-in plugins, configured by objects of their own.

use super::gather::Gathered;
use super::generate::{self, Generator};
use super::kustomization::Kustomization;
use super::objects::{FieldSpec, Resource, Set, as_printed, resources_of};
use super::transform::{self, Affix, Namespace};
use super::{Context, Fields, bases, patch, text_of, tracking};
use manifestry_value::{Code, Fault, Node};

/// Each entry is a file, a folder with a kustomization, or YAML.
pub fn load(cx: &mut Context<'_>, kustomization: &Kustomization, entries: &[Node]) -> Result<Vec<Resource>, Fault> {
    let (mut found, mut paths) = (Gathered::default(), Vec::new());
    for entry in entries {
        match cx.inline(entry).and_then(resources_of) {
            Ok(resources) => resources.into_iter().try_for_each(|mut resource| {
                tracking::note_file(cx, &Node::string(kustomization.file_name, &entry.origin), &mut resource);
                found.set.push(resource)
            })?,
            Err(fault) if text_of(entry).contains('\n') => return Err(fault),
            Err(_) => paths.push(entry),
        }
    }
    paths.into_iter().try_for_each(|path| bases::add_resource(cx, path, &mut found))?;
    let plugins = found.set.into_resources();
    match plugins.iter().find(|plugin| plugin.id().api_version() != "builtin") {
        Some(other) => {
            let message = format!(
                "{} is a plugin that runs a program, and only those with `apiVersion: builtin` run here; commit its output instead",
                other.id().label()
            );
            Err(Fault::new(Code::Unsupported, message).at(&other.node.origin))
        }
        None => Ok(plugins),
    }
}

pub fn generate(
    cx: &mut Context<'_>,
    kustomization: &Kustomization,
    entries: &[Node],
    set: &mut Set,
) -> Result<(), Fault> {
    for plugin in load(cx, kustomization, entries)? {
        let (config, by) = (as_printed(&plugin.node), tracking::plugin(cx, &plugin));
        match plugin.id().kind.as_str() {
            "ConfigMapGenerator" => Generator::ConfigMap.as_plugin(cx, &config, by.as_ref(), set)?,
            "SecretGenerator" => Generator::Secret.as_plugin(cx, &config, by.as_ref(), set)?,
            "HelmChartInflationGenerator" => generate::chart_as_plugin(cx, &config, by.as_ref(), set)?,
            _ => return Err(unknown(&plugin, "generator")),
        }
    }
    Ok(())
}

pub fn transform(cx: &mut Context<'_>, plugin: &Resource, set: &mut Set) -> Result<(), Fault> {
    run(cx, plugin, set).map_err(|fault| fault.or_at(&plugin.node.origin))?;
    let by = tracking::plugin(cx, plugin);
    tracking::note_transformer(cx, by.as_ref(), set)
}

/// A validator is a transformer that must change nothing.
pub fn validate(cx: &mut Context<'_>, plugin: &Resource, set: &Set) -> Result<(), Fault> {
    let mut after = set.clone();
    cx.hand_over(set.iter().count())?;
    run(cx, plugin, &mut after).map_err(|fault| fault.or_at(&plugin.node.origin))?;
    let mut after = after.iter().map(|(_, resource)| resource);
    let is_same = |before: &Resource, after: &Resource| {
        let mut node = after.node.clone();
        if let Some(labels) = node.get_mut("metadata").and_then(|it| it.get_mut("labels")?.as_map_mut())
            && labels.shift_remove("validated-by").is_some()
            && labels.is_empty()
        {
            node.get_mut("metadata").and_then(Node::as_map_mut).map(|metadata| metadata.shift_remove("labels"));
        }
        before.node.same_as(&node) && before.earlier_ids() == after.earlier_ids()
    };
    match set.iter().find(|(_, before)| !after.next().is_some_and(|after| is_same(before, after))) {
        Some((_, changed)) => {
            let message = format!("a validator may change nothing, and this one changes {}", changed.id());
            Err(Fault::new(Code::InvalidDocument, message).at(&plugin.node.origin))
        }
        None => Ok(()),
    }
}

fn run(cx: &mut Context<'_>, plugin: &Resource, set: &mut Set) -> Result<(), Fault> {
    let (kind, config) = (plugin.id().kind.as_str(), as_printed(&plugin.node));
    let fields = Fields::lenient(&config)?;
    let specs = || FieldSpec::read_all(&fields, "fieldSpecs");
    let mut affix = |affix: Affix, key: &str| {
        if fields.get("fieldSpecs").is_none() {
            return Err(Fault::new(Code::MissingField, "this transformer needs `fieldSpecs`"));
        }
        let text = fields.string(key)?.unwrap_or_else(|| Node::string("", &config.origin));
        affix.apply(cx, &text, &specs()?, set)
    };
    match kind {
        "PrefixTransformer" => affix(Affix::Prefix, "prefix"),
        "SuffixTransformer" => affix(Affix::Suffix, "suffix"),
        "PrefixSuffixTransformer" => affix(Affix::Prefix, "prefix").and_then(|()| affix(Affix::Suffix, "suffix")),
        "LabelTransformer" => transform::add_pairs(cx, &fields.pairs("labels")?, &specs()?, set),
        "AnnotationsTransformer" => transform::add_pairs(cx, &fields.pairs("annotations")?, &specs()?, set),
        "NamespaceTransformer" => Namespace::read(&fields)?.map_or(Ok(()), |it| it.apply(cx, &specs()?, set)),
        "HashTransformer" => transform::add_hashes(cx, set),
        _ => patch::plugin(cx, kind, &config, set)?.ok_or_else(|| unknown(plugin, "transformer")),
    }
}

fn unknown(plugin: &Resource, role: &str) -> Fault {
    let message = format!("kustomize has no built-in {role} of the kind {}", plugin.id().kind);
    Fault::new(Code::UnknownType, message).at(&plugin.node.get("kind").unwrap_or(&plugin.node).origin)
}
