//! The generator `git`: a row for each folder, or for each map in each file.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Generators;
use super::names::normalized;
use crate::chart::Glob;
use crate::gitops::argo::fetch;
use crate::gitops::files::Source;
use crate::gitops::shared::{Nodes, Result, fixed_folder, invalid, list_of, map_of, wide_glob};
use crate::tree;
use manifestry_value::{Node, Origin};

/// Paths from a repository's root, each with whether it is a folder.
pub type Found = Arc<[(String, bool)]>;

impl<'a> Generators<'_, '_, 'a> {
    pub(super) fn git(&mut self, options: &Node) -> Result<Vec<Node>> {
        let source = fetch(self.planner, options, options.str_at("revision"))?;
        let mut rows = Vec::new();
        if let entries @ [first, ..] = options.list_at("directories") {
            for folder in self.matching(&source, entries, true)? {
                let row = self.place(options, &folder, None, &first.origin)?;
                rows.push(self.with_values(options, row)?);
            }
            return Ok(rows);
        }
        let entries @ [first, ..] = options.list_at("files") else {
            return Err(invalid("a `git` generator has `directories` or `files`", options));
        };
        for path in self.matching(&source, entries, false)? {
            let Some(file) = self.planner.file(&source, &tree::join(&source.root, &path))? else { continue };
            let (documents, fault) = file.documents();
            let content = match (documents.first(), fault) {
                (None, Some(fault)) => return Err(fault.clone()),
                (content, _) => content.cloned().unwrap_or_else(|| Node::empty_map(&first.origin)),
            };
            let (folder, name) = path.rsplit_once('/').unwrap_or((".", &path));
            let place = self.place(options, folder, Some(name), &content.origin)?;
            let maps = content.as_list().unwrap_or(std::slice::from_ref(&content));
            self.count(maps.len(), options)?;
            for map in maps {
                map.as_map()
                    .ok_or_else(|| invalid("a `git` generator takes a map from a file, or a list of maps", map))?;
                let mut row = self.templates.styled(map)?;
                place.entries().for_each(|(key, value)| row.set(key.as_str(), value.clone()));
                rows.push(self.with_values(options, row)?);
            }
        }
        Ok(rows)
    }

    /// For folders a `*` stays within one name. For files the patterns are Git's, where it does not.
    fn matching(&mut self, source: &Source<'a>, entries: &[Node], wants_folders: bool) -> Result<BTreeSet<String>> {
        let (mut included, mut excluded) = (BTreeSet::new(), BTreeSet::new());
        for entry in entries {
            let written = entry.needed("path")?;
            let pattern = if wants_folders {
                written.str()
            } else {
                written.str().trim_start_matches("./").trim_end_matches('/')
            };
            let (glob, depth) = match wants_folders {
                true => (Glob::of_paths(pattern), pattern.split('/').count()),
                false => (wide_glob(&pattern.replace('{', "\\{")), usize::MAX),
            };
            let start = source.path(&source.root, &written.with_text(fixed_folder(pattern)))?;
            let found = self.search(source, start, depth - fixed_folder(pattern).split_terminator('/').count())?;
            self.count(found.len() / 200, entry)?;
            let paths = found.iter().filter(|(_, is_folder)| *is_folder == wants_folders).map(|(path, _)| path);
            let is_named = |path: &&String| match wants_folders {
                true => glob.iter().any(|it| it.matches(path)) && !path.split('/').any(|name| name.starts_with('.')),
                false => glob.iter().any(|it| it.matches(path)) || tree::is_within(path, pattern),
            };
            if entry.flag("exclude") { &mut excluded } else { &mut included }.extend(paths.filter(is_named).cloned());
        }
        self.count(included.len(), &entries[0])?;
        Ok(&included - &excluded)
    }

    fn search(&mut self, source: &Source<'a>, start: String, depth: usize) -> Result<Found> {
        let key = (source.space.id, start, depth);
        if let Some(found) = self.searched.get(&key) {
            return Ok(found.clone());
        }
        let from_root = |path: &str| tree::relative(&source.root, &tree::join(&key.1, path));
        let found = self.planner.search(source, &key.1, depth)?;
        let found = Found::from_iter(found.iter().map(|it| (from_root(&it.path), it.entry.is_folder)));
        self.searched.insert(key, found.clone());
        Ok(found)
    }

    /// The parameters that say where a folder or file is.
    fn place(&mut self, options: &Node, folder: &str, file: Option<&str>, at: &Origin) -> Result<Node> {
        let mut names = Node::empty_map(at);
        for (key, name) in [("basename", tree::name(folder))].into_iter().chain(file.map(|name| ("filename", name))) {
            names.set(key, Node::string(name, at));
            names.set(&format!("{key}Normalized"), Node::string(normalized(name), at));
        }
        let prefix = options.word("pathParamPrefix").map(Nodes::str);
        if self.templates.is_go {
            names.set("path", Node::string(folder, at));
            names.set("segments", list_of(folder.split('/'), at));
            return Ok(prefix.into_iter().fold(map_of([("path", names)], at), |inner, key| map_of([(key, inner)], at)));
        }
        let key = prefix.map_or_else(|| "path".to_owned(), |prefix| format!("{prefix}.path"));
        let mut row = self.templates.flat(&map_of([(&*key, names)], at))?;
        row.set(&key, Node::string(folder, at));
        folder
            .split('/')
            .enumerate()
            .for_each(|(index, name)| row.set(&format!("{key}[{index}]"), Node::string(name, at)));
        Ok(row)
    }
}
