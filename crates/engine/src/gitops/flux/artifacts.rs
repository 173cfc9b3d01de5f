//! An `ExternalArtifact` that an `ArtifactGenerator` copies together from other sources.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::sources::Sources;
use crate::chart::{Glob, read_values};
use crate::gitops::files::{Assembled, Content, Source};
use crate::gitops::plan::{Notable, Planner, missing};
use crate::gitops::shared::{
    Fingerprint, Nodes, Result, deep_glob, fixed_folder, invalid, is_pattern, merged, not_rendered,
};
use crate::tree;
use manifestry_value::{Code, Fault, Node};

const MAX_FILES: usize = 200_000;

pub fn generated<'a>(sources: &mut Sources<'_, '_, 'a>, generator: &Notable) -> Result<Source<'a>> {
    let (spec, name) = (generator.object.needed("spec")?, &*generator.id.name);
    let artifact = spec.list_at("artifacts").iter().find(|it| it.str_at("name") == name).unwrap_or(spec);
    let (mut by_alias, mut id) = (BTreeMap::new(), Fingerprint::default());
    for step in artifact.list_at("copy") {
        let (from, (alias, _)) = (step.needed("from")?, parts(step.needed("from")?)?);
        if !by_alias.contains_key(alias) {
            let reference = spec.list_at("sources").iter().find(|it| it.str_at("alias") == alias);
            let reference = reference.ok_or_else(|| invalid("the generator has no source with this alias", from))?;
            let source = sources.files(reference, reference.str_at("kind"), &generator.id.namespace)?;
            id.add(source.space.id).add(&source.root);
            by_alias.insert(alias, source);
        }
    }
    let files = sources.planner.files;
    files.assembled(id.add_tree(artifact).finish(), || {
        let mut assembled = Assembled::new(&format!("ExternalArtifact/{name}"));
        for step in artifact.list_at("copy") {
            let (alias, pattern) = parts(step.needed("from")?)?;
            copy(sources.planner, &by_alias[alias], pattern, step, &mut assembled)?;
        }
        Ok(assembled)
    })
}

/// Those of `@ALIAS/PATH`.
fn parts(written: &Node) -> Result<(&str, &str)> {
    let found = written.str().strip_prefix('@').and_then(|rest| rest.split_once('/'));
    found.ok_or_else(|| invalid("this must be `@ALIAS/PATH`", written))
}

/// As `cp` does it: `a/**` gives what is in a folder, and `a/` the folder itself.
fn copy<'a>(
    planner: &mut Planner<'_, 'a>,
    source: &Source<'a>,
    pattern: &str,
    step: &Node,
    into: &mut Assembled,
) -> Result<()> {
    let (from, (_, to)) = (step.needed("from")?, parts(step.needed("to")?)?);
    if let Some(strategy) = step.at("strategy").filter(|it| it.str() == "Extract") {
        return Err(not_rendered("its artifact is extracted from an archive", strategy));
    }
    // A pattern leaves out what it names from the source's root, or from the folder that is copied.
    let base = if is_pattern(pattern) { fixed_folder(pattern) } else { pattern.trim_end_matches('/') };
    let start = source.path(&source.root, &from.with_text(base))?;
    let entry = planner.find(source, &start)?.ok_or_else(|| missing("file or folder", from))?;
    let mut copies = Vec::new();
    if !entry.is_folder {
        let is_in_folder = to.is_empty() || to.ends_with('/') || into.is_folder(to);
        copies.push((
            base.to_owned(),
            if is_in_folder { format!("{to}/{}", tree::name(base)) } else { to.to_owned() },
            entry.path,
        ));
    }
    let glob = Glob::of_paths(pattern).filter(|_| is_pattern(pattern));
    for found in planner.search(source, &start, usize::MAX)?.into_iter().filter(|it| !it.entry.is_folder) {
        let whole = tree::relative(&source.root, &tree::join(&start, &found.path));
        let place = match &glob {
            None => format!("{}/{}", tree::name(base), found.path),
            Some(glob) if !folders_of(&whole).any(|start| glob.matches(start)) => continue,
            Some(_) if pattern.strip_suffix("/**") == Some(base) => found.path,
            Some(_) => whole.clone(),
        };
        copies.push((whole, format!("{to}/{place}"), found.entry.path));
    }
    if copies.is_empty() && glob.is_some() {
        return Err(missing("file that matches", from));
    }
    let excluded = Vec::from_iter(step.list_at("exclude").iter().filter_map(|pattern| deep_glob(pattern.str())));
    for (whole, place, path) in copies {
        let is_excluded = |path: &str| {
            let spellings = [path, path.strip_prefix(base).unwrap_or(path).trim_start_matches('/'), tree::name(path)];
            spellings.iter().any(|path| excluded.iter().any(|glob| glob.matches(path)))
        };
        if folders_of(&whole).any(is_excluded) {
            continue;
        }
        let content = match into.get(&place).filter(|_| step.str_at("strategy") == "Merge") {
            Some(lower) => merge(source, [lower.clone(), source.space.content(&path)], &whole)
                .map_err(|it| it.or_at(&from.origin))?,
            None => source.space.content(&path),
        };
        add(into, &place, content)?;
    }
    Ok(())
}

/// `a`, `a/b` and `a/b/c`.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

fn merge(source: &Source<'_>, contents: [Content; 2], name: &str) -> Result<Content> {
    let mut documents = Vec::new();
    for content in contents {
        documents.extend(read_values(&source.space.bytes_of(content)?, name.into())?.into_iter().next());
    }
    let text =
        documents.into_iter().reduce(|lower, upper| merged(lower, &upper)).map(|all| all.to_yaml()).transpose()?;
    Ok(Content::Made(Arc::new(text.unwrap_or_default().into_bytes())))
}

pub fn add(into: &mut Assembled, path: &str, content: Content) -> Result<()> {
    into.insert(path, content);
    let too_many = || Fault::new(Code::LimitExceeded, "its source has more than the limit of 200,000 files");
    if into.count() > MAX_FILES { Err(too_many()) } else { Ok(()) }
}
