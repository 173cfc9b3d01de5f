//! A source that is a chart.

use std::sync::Arc;

use super::{Entry, fetch, own_versions};
use crate::chart::SettingForm;
use crate::gitops::files::{File, Source};
use crate::gitops::plan::{Hooks, Layer, Part, Planner, Release, missing};
use crate::gitops::shared::{Nodes, Result, deep_glob, fixed_folder, invalid, is_pattern, not_rendered};
use crate::tree::{self, Remote};
use manifestry_value::Node;

impl<'a> Entry<'_, 'a> {
    pub(super) fn chart(&self, planner: &mut Planner<'_, 'a>, options: &Node) -> Result<Part<'a>> {
        let chart = planner.files.chart(&self.source, &self.folder)?;
        let name = options.word("releaseName").map_or(&*self.application.id.name, Nodes::str);
        let namespace = options.word("namespace").map_or(self.namespace(), Nodes::str);
        let mut release = Release::new(chart, &self.source, &self.folder, name, namespace);
        (release.kubernetes, release.api_versions) = own_versions(options)?;
        (release.checks_schema, release.has_crds) = (!options.flag("skipSchemaValidation"), !options.flag("skipCrds"));
        release.hooks = if options.flag("skipTests") { Hooks::AllButTests } else { Hooks::All };

        self.value_files(planner, options)?.into_iter().for_each(|file| release.add_layer(Layer::File(file)));
        match (options.at("valuesObject"), options.at("values")) {
            (Some(tree), _) if tree.as_map().is_some() => release.add_layer(Layer::Tree(tree.clone())),
            (None, Some(text)) if text.text().is_some() => release.add_layer(Layer::Text(text.clone())),
            (Some(other), _) => return Err(invalid("`valuesObject` must be a map", other)),
            (None, Some(other)) => {
                return Err(invalid("`values` must be a string; write `values: |`, or `valuesObject:`", other));
            }
            (None, None) => {}
        }
        // Helm takes its flags kind by kind.
        for is_string in [false, true] {
            for parameter in options.list_at("parameters").iter().filter(|it| it.flag("forceString") == is_string) {
                let path = parameter.needed("name")?;
                let value = self.expand(planner, &parameter.at("value").cloned().unwrap_or_else(|| path.with_text("")));
                let form = if is_string { SettingForm::Text } else { SettingForm::Typed };
                release.set(path, &with_commas_escaped(value.str()), form, &value, |_| true)?;
            }
        }
        for parameter in options.list_at("fileParameters") {
            let written = parameter.needed("path")?;
            let (source, path) = self.resolve(planner, written)?;
            let file = planner.file(&source, &path)?.ok_or_else(|| missing("file", written))?;
            release.set_literal(parameter.needed("name")?, &file.text(), |_| true)?;
        }
        Ok(Part::Chart(Box::new(release)))
    }

    /// Each once. One that is named outright keeps its own place, also if a pattern matches it earlier.
    fn value_files(&self, planner: &mut Planner<'_, 'a>, options: &Node) -> Result<Vec<Arc<File>>> {
        let written = options.list_at("valueFiles");
        let places = written.iter().map(|each| self.resolve(planner, each)).collect::<Result<Vec<_>>>()?;
        let mut files = Vec::<Arc<File>>::new();
        for (written, (source, path)) in written.iter().zip(&places) {
            let (mut paths, mut is_found) = (vec![path.clone()], false);
            let pattern = tree::relative(&source.root, path);
            if is_pattern(&pattern) {
                let glob = deep_glob(&pattern).ok_or_else(|| invalid("this is not a valid pattern", written))?;
                let start = tree::join(&source.root, fixed_folder(&pattern));
                let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };
                paths = Vec::from_iter(
                    planner.search(source, &start, depth)?.iter().map(|it| tree::join(&start, &it.path)),
                );
                paths.retain(|path| glob.matches(&tree::relative(&source.root, path)));
                is_found = !paths.is_empty();
                paths.retain(|path| places.iter().all(|(_, named)| named != path));
            }
            for path in paths {
                let file = planner.file(source, &path).map_err(|fault| fault.or_at(&written.origin))?;
                is_found |= file.is_some();
                files.extend(file.filter(|file| !files.iter().any(|other| Arc::ptr_eq(file, other))));
            }
            if !is_found && !options.flag("ignoreMissingValueFiles") {
                return Err(missing("value file", written));
            }
        }
        Ok(files)
    }

    /// A path from the chart, from the repository's root, from that of a `$ref`, or a URL.
    fn resolve(&self, planner: &mut Planner<'_, 'a>, written: &Node) -> Result<(Source<'a>, String)> {
        let (first, rest) = written.str().split_once('/').unwrap_or_default();
        let referred = first
            .strip_prefix('$')
            .and_then(|name| self.all.iter().find(|it| it.word("ref").map(Nodes::str) == Some(name)));
        if let Some(spec) = referred {
            let source = fetch(planner, spec, spec.str_at("targetRevision"))?;
            let path = source.path(&source.root, &self.expand(planner, &written.with_text(rest)))?;
            return Ok((source, path));
        }
        let written = self.expand(planner, written);
        match written.str().split_once("://") {
            None => Ok((self.source.clone(), self.source.path(&self.folder, &written)?)),
            Some(("http" | "https", _)) => {
                let source = planner.fetch(&Remote::File { url: written.str().to_owned() }, &written)?;
                Ok((source.clone(), source.root))
            }
            Some(_) => Err(not_rendered("this file needs one of Helm's plugins", &written)),
        }
    }
}

/// Only a value in braces is a list.
fn with_commas_escaped(value: &str) -> String {
    if value.starts_with('{') && value.ends_with('}') {
        return value.to_owned();
    }
    let escape = |part: &str| match part.strip_suffix(',').filter(|start| !start.ends_with('\\')) {
        Some(start) => format!("{start}\\,"),
        None => part.to_owned(),
    };
    value.split_inclusive(',').map(escape).collect()
}
