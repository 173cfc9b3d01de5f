//! A source that is a folder of manifests.

use super::Entry;
use crate::gitops::plan::{Part, Planner};
use crate::gitops::shared::{Nodes, Result, not_rendered, wide_glob};
use manifestry_value::Node;

impl<'a> Entry<'_, 'a> {
    pub(super) fn directory(&self, planner: &mut Planner<'_, 'a>, options: &Node) -> Result<Part<'a>> {
        // A broken pattern matches nothing.
        let [include, exclude] = ["include", "exclude"].map(|field| options.word(field).map(|it| wide_glob(it.str())));
        let matches = |glob: &Option<Option<crate::chart::Glob>>, path: &str| {
            glob.as_ref().map(|it| it.iter().any(|it| it.matches(path)))
        };
        let mut objects = Vec::new();
        for found in planner.search(&self.source, &self.folder, if options.flag("recurse") { usize::MAX } else { 1 })? {
            let extension = found.path.rsplit_once('.').map_or("", |(_, extension)| extension);
            let is_wanted = (options.flag("disableExtensionFilter")
                || ["yaml", "yml", "json", "jsonnet"].contains(&extension))
                && matches(&include, &found.path) != Some(false)
                && matches(&exclude, &found.path) != Some(true);
            let file = if is_wanted { planner.file(&self.source, &found.entry.path)? } else { None };
            let Some(file) = file.filter(|file| !file.has("+argocd:skip-file-rendering")) else { continue };
            if extension == "jsonnet" {
                return Err(not_rendered(format!("{} is Jsonnet", file.name), &self.spec));
            }
            // Any other file is taken to be YAML of some other kind.
            if extension == "json"
                || ["apiVersion:", "kind:", "metadata:"].iter().all(|word| file.has(word))
                || file.documents().0.first().is_some_and(|first| first.word("kind").is_some())
            {
                objects.extend(file.objects()?);
            }
        }
        Ok(Part::Objects(objects))
    }
}
