//! One kustomization, in kustomize's steps and order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::config::Config;
use super::kustomization::Kustomization;
use super::objects::Set;
use super::transform::{self, Affix, Namespace, Var};
use super::{Context, Fields, bases, generate, patch, plugins, tracking};
use manifestry_value::{Code, Fault, Text};

/// What a kustomization has so far. Its user gets all of it.
#[derive(Default)]
pub struct Gathered {
    pub set: Set,
    pub config: Option<Arc<Config>>,
    pub vars: BTreeMap<Text, Var>,
}

impl Gathered {
    pub fn configure(&mut self, cx: &mut Context<'_>, more: &Arc<Config>) -> Result<(), Fault> {
        self.config = Some(Config::merged(self.config.as_ref(), more, &mut cx.budget)?);
        Ok(())
    }

    pub fn declare(&mut self, var: Var) -> Result<(), Fault> {
        let origin = var.origin.clone();
        self.vars.insert(var.name.clone(), var).map_or(Ok(()), |first| {
            let message = format!("the var `{}` is declared twice; it is first at {}", first.name, first.origin);
            Err(Fault::new(Code::DuplicateKey, message).at(&origin))
        })
    }
}

pub fn run(cx: &mut Context<'_>, kustomization: &Kustomization, into: &mut Gathered) -> Result<(), Fault> {
    let fields = &kustomization.fields()?;
    if let (Some(namespace), Some(frame)) = (fields.string("namespace")?, cx.frames.last_mut()) {
        frame.namespace = Some(namespace);
    }
    transform::Sorting::check(fields)?;
    into.set.use_scopes(cx.scopes.as_ref())?;
    for entry in [fields.strings("resources")?, fields.strings("bases")?].concat() {
        bases::add_resource(cx, &entry, into)?;
    }
    let own = Config::of_kustomization(cx, fields)?;
    own.iter().try_for_each(|config| into.configure(cx, config))?;
    generate::all(cx, kustomization, fields, &mut into.set)?;
    plugins::generate(cx, kustomization, &fields.strings("generators")?, &mut into.set)?;
    for entry in fields.strings("components")? {
        bases::add_component(cx, &entry, into)?;
    }
    let transformers = plugins::load(cx, kustomization, &fields.strings("transformers")?)?;
    let validators = plugins::load(cx, kustomization, &fields.strings("validators")?)?;

    cx.is_component = kustomization.is_component;
    let config = into.config.clone().unwrap_or_default();
    built_in(cx, kustomization, fields, &config, &mut into.set)?;
    transformers.iter().try_for_each(|plugin| plugins::transform(cx, plugin, &mut into.set))?;
    validators.iter().try_for_each(|plugin| plugins::validate(cx, plugin, &into.set))?;
    for entry in fields.list("vars")? {
        let var = Var::read(fields, entry, &mut into.set)?;
        into.declare(var)?;
    }
    Ok(())
}

fn built_in(
    cx: &mut Context<'_>,
    kustomization: &Kustomization,
    fields: &Fields<'_>,
    config: &Config,
    set: &mut Set,
) -> Result<(), Fault> {
    let ran = |cx: &mut Context<'_>, set: &mut Set, kind: &str| {
        let by = tracking::built_in(cx, kustomization, kind);
        tracking::note_transformer(cx, by.as_ref(), set)
    };
    if !fields.list("patchesStrategicMerge")?.is_empty() {
        patch::strategic_merge(cx, fields, set)?;
        ran(cx, set, "PatchStrategicMergeTransformer")?;
    }
    for entry in fields.list("patches")? {
        patch::patch(cx, entry, set)?;
        ran(cx, set, "PatchTransformer")?;
    }
    if let Some(name) = fields.string("namespace")? {
        Namespace::new(&name).apply(cx, &config.namespace, set)?;
        ran(cx, set, "NamespaceTransformer")?;
    }
    if let Some(prefix) = fields.string("namePrefix")? {
        Affix::Prefix.apply(cx, &prefix, &config.name_prefix, set)?;
        ran(cx, set, "PrefixTransformer")?;
    }
    if let Some(suffix) = fields.string("nameSuffix")? {
        Affix::Suffix.apply(cx, &suffix, &config.name_suffix, set)?;
        ran(cx, set, "SuffixTransformer")?;
    }
    let (labels, common_labels) = (fields.list("labels")?, fields.pairs("commonLabels")?);
    for entry in labels {
        transform::add_labels(cx, entry, config, set)?;
        ran(cx, set, "LabelTransformer")?;
    }
    if !labels.is_empty() || !common_labels.is_empty() {
        transform::add_pairs(cx, &common_labels, &config.common_labels, set)?;
        ran(cx, set, "LabelTransformer")?;
    }
    let annotations = fields.pairs("commonAnnotations")?;
    if !annotations.is_empty() {
        transform::add_pairs(cx, &annotations, &config.common_annotations, set)?;
        ran(cx, set, "AnnotationsTransformer")?;
    }
    for entry in fields.list("patchesJson6902")? {
        patch::json6902(cx, entry, set)?;
        ran(cx, set, "PatchJson6902Transformer")?;
    }
    for entry in fields.list("replicas")? {
        patch::replicas(cx, fields, entry, &config.replicas, set)?;
        ran(cx, set, "ReplicaCountTransformer")?;
    }
    let images = [fields.list("images")?, fields.list("imageTags")?].concat();
    if !images.is_empty() {
        patch::images(cx, fields, &images, &config.images, set)?;
        images.iter().try_for_each(|_| ran(cx, set, "ImageTagTransformer"))?;
    }
    if !fields.list("replacements")?.is_empty() {
        patch::replacements(cx, fields, set)?;
        ran(cx, set, "ReplacementTransformer")?;
    }
    Ok(())
}
