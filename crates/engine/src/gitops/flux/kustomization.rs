//! A Kustomization: a folder's own kustomization, or one that lists its files, with the object's fields put into it.

use super::data::data;
use super::local_spec;
use super::sources::Sources;
use crate::gitops::files::Source;
use crate::gitops::plan::{Edited, Notable, Part, Planner, Recipe, Step, Variables, has_kustomization};
use crate::gitops::repository::BuildOptions;
use crate::gitops::shared::{Nodes, Result, invalid, list_of, map_of, visible};
use crate::tree::{self, GitAddress};
use manifestry_value::{Node, Origin};

const OPTIONS: BuildOptions = BuildOptions { runs_helm: false, loads_anywhere: true };

pub fn plan<'a>(planner: &mut Planner<'_, 'a>, kustomization: &Notable) -> Result<Recipe<'a>> {
    let (spec, namespace) = (local_spec(&kustomization.object)?, &*kustomization.id.namespace);
    let reference = spec.needed("sourceRef")?;
    let source = Sources::new(planner).files(reference, reference.str_at("kind"), namespace)?;
    let path = planner.folder(&source, spec.word("path"))?;
    let at = &spec.word("path").unwrap_or(spec).origin;
    let (mut edited, is_own) = open(planner, &source, &path, at).map_err(|fault| fault.or_at(at))?;
    if is_own && edited.list("resources").is_empty() {
        // Flux's way to keep kustomize from calling it empty, which shows in what it generates.
        edited.set("buildMetadata", list_of(["originAnnotations"], at));
    }
    for (field, own) in [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")] {
        spec.word(field).into_iter().for_each(|value| edited.set(own, value.with_text(value.str())));
    }
    patches(spec)?.into_iter().for_each(|(field, patches)| edited.append(field, patches));
    for written in spec.list_at("components") {
        if written.str().starts_with('/') || written.str().contains("://") || GitAddress::parse(written.str()).is_some()
        {
            return Err(invalid("Flux takes only a relative path for a component", written));
        } else if !spec.flag("ignoreMissingComponents")
            || planner.find(&source, &tree::join(&path, written.str()))?.is_some()
        {
            edited.append("components", vec![written.clone()]);
        }
    }
    for image in spec.list_at("images") {
        let mut all = edited.list("images");
        match all.iter_mut().find(|own| own.str_at("name") == image.str_at("name")) {
            Some(own) => *own = image.clone(),
            None => all.push(image.clone()),
        }
        edited.set_list("images", all);
    }
    edited.set_list("buildMetadata", spec.list_at("buildMetadata").to_vec());

    let substitution = variables(planner, spec, namespace)?.map(Step::Substitute);
    let steps = substitution.into_iter().chain(spec.at("commonMetadata").cloned().map(Step::AddMetadata)).collect();
    Ok(Recipe { parts: Vec::from_iter(part(edited, is_own)), steps })
}

/// A folder as Flux reads one, with nothing put into it.
pub fn folder<'a>(
    planner: &mut Planner<'_, 'a>,
    source: &Source<'a>,
    path: &str,
    at: &Origin,
) -> Result<Option<Part<'a>>> {
    let (edited, is_own) = open(planner, source, path, at)?;
    Ok(part(edited, is_own))
}

fn part(edited: Edited<'_>, is_own: bool) -> Option<Part<'_>> {
    let is_empty = !is_own && ["resources", "components"].iter().all(|field| edited.list(field).is_empty());
    (!is_empty).then(|| edited.into_part(OPTIONS).into())
}

/// Also says whether the kustomization is the folder's own.
fn open<'a>(planner: &mut Planner<'_, 'a>, source: &Source<'a>, path: &str, at: &Origin) -> Result<(Edited<'a>, bool)> {
    if let Some(own) = Edited::open(planner, source, path)? {
        return Ok((own, true));
    }
    let mut bases = Vec::new();
    let found = source.space.search(path, &mut planner.reads, &mut |folder| {
        let is_base = has_kustomization(source, &folder.entry.path)?;
        bases.extend(is_base.then(|| folder.path.clone()));
        Ok(!is_base)
    })?;
    let is_manifest = |path: &str| path.ends_with(".yaml") || path.ends_with(".yml");
    let listed =
        found.iter().filter(|it| if it.entry.is_folder { bases.contains(&it.path) } else { is_manifest(&it.path) });
    let mut edited = Edited::create(source, path, at);
    edited.set_list("resources", listed.map(|it| Node::string(format!("./{}", it.path), at)).collect());
    Ok((edited, false))
}

/// A kustomization's fields for the patches of `spec`. Only Flux's beta APIs have the last two, and hold trees there.
pub(super) fn patches(spec: &Node) -> Result<[(&'static str, Vec<Node>); 3]> {
    let as_text =
        |patch: &Node| patch.text().map_or_else(|| Ok(patch.with_text(&patch.to_yaml()?)), |_| Ok(patch.clone()));
    let with_target = |written: &Node| -> Result<Node> {
        let target = written.at("target").map(|target| ("target", target.clone()));
        Ok(map_of([("patch", as_text(written.needed("patch")?)?)].into_iter().chain(target), &written.origin))
    };
    let each = |field: &'static str, convert: &dyn Fn(&Node) -> Result<Node>| {
        spec.list_at(field).iter().map(convert).collect::<Result<Vec<_>>>().map(|all| (field, all))
    };
    Ok([
        each("patches", &with_target)?,
        each("patchesStrategicMerge", &as_text)?,
        each("patchesJson6902", &with_target)?,
    ])
}

/// Later ones win. With none at all, Flux substitutes nothing, not even a default.
fn variables(planner: &mut Planner<'_, '_>, spec: &Node, namespace: &str) -> Result<Option<Variables>> {
    let mut variables = Variables::default();
    let mut add = |name: &str, value: &Node, about: &Node| {
        let is_valid = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_valid || name.starts_with(|first: char| first.is_ascii_digit()) {
            let name = visible(&about.with_text(name));
            return Err(invalid(
                format!("Flux refuses `{name}` as a variable's name; use letters, digits and `_`"),
                about,
            ));
        }
        variables.values.insert(name.into(), value.with_text(&value.str().replace('\n', "")));
        Ok(())
    };
    let mut unknown = None;
    for reference in spec.list_at("postBuild.substituteFrom") {
        match data(planner, reference, namespace)? {
            Some(data) => data.iter().try_for_each(|(name, value)| add(name, value, reference))?,
            None if reference.flag("optional") => {}
            None => unknown = Some(reference.clone()),
        }
    }
    spec.at("postBuild.substitute")
        .into_iter()
        .flat_map(Node::entries)
        .try_for_each(|(name, value)| add(name.as_str(), value, value))?;
    let is_wanted =
        !variables.values.is_empty() || unknown.is_some() || spec.str_at("postBuild.substituteStrategy") == "Always";
    Ok(is_wanted.then_some(Variables { unknown, ..variables }))
}
