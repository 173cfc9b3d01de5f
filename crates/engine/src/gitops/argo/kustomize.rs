//! A source that is a kustomization, with the changes that Argo CD has `kustomize edit` make.

use super::{Entry, own_versions};
use crate::gitops::plan::{Edited, Part, Planner};
use crate::gitops::shared::{Nodes, Result, invalid, map_of};
use crate::tree;
use manifestry_value::{Code, Fault, Node, Style};

impl<'a> Entry<'_, 'a> {
    pub(super) fn kustomization(&self, planner: &mut Planner<'_, 'a>, options: &Node) -> Result<Part<'a>> {
        let none = || {
            Fault::new(Code::NotFound, format!("{} has no kustomization", self.source.space.tree().shown(&self.folder)))
        };
        let mut edited = Edited::open(planner, &self.source, &self.folder)?.ok_or_else(none)?;
        for field in ["namePrefix", "nameSuffix", "namespace"] {
            options.word(field).into_iter().for_each(|value| edited.set(field, value.with_text(value.str())));
        }
        for written in options.list_at("images") {
            let entry = image(&self.expand(planner, written), &edited.list("images"))?;
            replace_named(&mut edited, "images", entry);
        }
        for written in options.list_at("replicas") {
            let (name, mut count) = (written.needed("name")?.clone(), written.needed("count")?.clone());
            count.value = Node::scalar(count.str(), Style::Plain, &count.origin).value;
            replace_named(&mut edited, "replicas", map_of([("name", name), ("count", count)], &written.origin));
        }
        self.add_labels(planner, options, &mut edited)?;
        if let Some(given) = options.at("commonAnnotations").filter(|it| !it.is_zero()) {
            let (forces, expands) = (options.flag("forceCommonAnnotations"), options.flag("commonAnnotationsEnvsubst"));
            let all = self.with_pairs(planner, edited.get("commonAnnotations"), given, forces, expands)?;
            edited.set("commonAnnotations", all);
        }
        edited.append("patches", options.list_at("patches").to_vec());
        for written in options.list_at("components") {
            let is_listed = edited.list("components").iter().any(|own| own.str() == written.str());
            let is_excused = options.flag("ignoreMissingComponents")
                && planner.find(&self.source, &tree::join(&self.folder, written.str())).ok().flatten().is_none();
            edited.append("components", Vec::from_iter((!is_listed && !is_excused).then(|| written.clone())));
        }
        let mut part = edited.into_part(planner.files.checkout.repository.build_options);
        (part.kubernetes, part.api_versions) = own_versions(options)?;
        Ok(part.into())
    }

    fn add_labels(&self, planner: &mut Planner<'_, 'a>, options: &Node, edited: &mut Edited<'a>) -> Result<()> {
        let Some(given) = options.at("commonLabels").filter(|it| !it.is_zero()) else { return Ok(()) };
        let (forces, in_templates) = (options.flag("forceCommonLabels"), options.flag("labelIncludeTemplates"));
        if !options.flag("labelWithoutSelector") {
            if in_templates {
                return Err(invalid("`labelIncludeTemplates` needs `labelWithoutSelector`", given));
            }
            let all = self.with_pairs(planner, edited.get("commonLabels"), given, forces, true)?;
            edited.set("commonLabels", all);
            return Ok(());
        }
        let mut entries = edited.list("labels");
        let is_alike = |entry: &Node| !entry.flag("includeSelectors") && entry.flag("includeTemplates") == in_templates;
        let place = entries.iter().position(is_alike).unwrap_or_else(|| {
            let flag = Node::scalar(in_templates.to_string(), Style::Typed, &given.origin);
            entries.push(map_of([("includeTemplates", flag)], &given.origin));
            entries.len() - 1
        });
        let pairs = self.with_pairs(planner, entries[place].at("pairs"), given, forces, true)?;
        entries[place].set("pairs", pairs);
        edited.set_list("labels", entries);
        Ok(())
    }

    fn with_pairs(
        &self,
        planner: &mut Planner<'_, 'a>,
        own: Option<&Node>,
        given: &Node,
        forces: bool,
        expands: bool,
    ) -> Result<Node> {
        let mut all = own.cloned().unwrap_or_else(|| Node::empty_map(&given.origin));
        for (key, value) in given.entries() {
            if !forces && all.get(key.as_str()).is_some() {
                let message = format!(
                    "the kustomization has `{}` already, and Argo CD replaces it only if forced to",
                    key.shown()
                );
                return Err(invalid(message, value));
            }
            all.set(key.as_str(), if expands { self.expand(planner, value) } else { value.with_text(value.str()) });
        }
        Ok(all)
    }
}

/// The list ends up sorted by name, which decides the order in which images are replaced.
fn replace_named(edited: &mut Edited<'_>, field: &str, entry: Node) {
    let mut entries = edited.list(field);
    entries.retain(|own| own.str_at("name") != entry.str_at("name"));
    entries.push(entry);
    entries.sort_by(|one, other| one.str_at("name").cmp(other.str_at("name")));
    edited.set_list(field, entries);
}

/// The entry for `[NAME=]NEW[:TAG][@DIGEST]`, in which a `*` keeps that part of the kustomization's own entry.
fn image(written: &Node, own: &[Node]) -> Result<Node> {
    let (name, new) = written.str().split_once('=').map_or((None, written.str()), |(name, new)| (Some(name), new));
    let (rest, digest) = new.split_once('@').unwrap_or((new, ""));
    let (bare, tag) = rest.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((rest, ""));
    if bare.is_empty() || (name.is_none() && tag.is_empty() && digest.is_empty()) {
        return Err(invalid(
            "an image is written `NAME:TAG`, `NAME@DIGEST` or `NAME=NEW`, with or without a tag",
            written,
        ));
    }
    let (name, new_name) = name.map_or((bare, ""), |name| (name, bare));
    let own = own.iter().find(|entry| entry.str_at("name") == name);
    let part = |(field, text): (&'static str, &str)| match text {
        "" => None,
        "*" => Some((field, own?.word(field)?.clone())),
        _ => Some((field, written.with_text(text))),
    };
    let parts = [("name", name), ("newName", new_name), ("newTag", tag), ("digest", digest)];
    Ok(map_of(parts.into_iter().filter_map(part), &written.origin))
}
