//! The variables of Argo CD's build environment, which some fields of a source expand.

use super::Entry;
use crate::gitops::plan::Planner;
use crate::gitops::shared::{Nodes, stand_in};
use manifestry_value::Node;

impl Entry<'_, '_> {
    /// `$NAME` and `${NAME}`, where an unknown name stands for nothing, and `$$` for `$`.
    pub(super) fn expand(&self, planner: &mut Planner<'_, '_>, written: &Node) -> Node {
        let (mut text, mut rest, mut has_revision) = (String::new(), written.str(), false);
        while let Some((before, after)) = rest.split_once('$') {
            let (name, length) = name_at(after);
            text += before;
            rest = &after[length..];
            match name.strip_prefix("ARGOCD_APP_") {
                _ if length == 0 || name == "$" => text.push('$'),
                Some("REVISION" | "REVISION_SHORT" | "REVISION_SHORT_8") => {
                    has_revision = true;
                    text += stand_in(&written.origin).str();
                }
                name => text += name.map_or("", |name| self.variable(name)),
            }
        }
        let mut expanded = written.with_text(&(text + rest));
        if has_revision {
            planner
                .use_stand_in("the commit that Argo CD will sync is not known, so it has a stand-in".into(), written);
            expanded.mark_secret();
        }
        expanded
    }

    fn variable(&self, name: &str) -> &str {
        match name {
            "NAME" => &self.application.id.name,
            "NAMESPACE" => self.namespace(),
            "PROJECT_NAME" => self.application.object.str_at("spec.project"),
            "SOURCE_REPO_URL" => self.spec.str_at("repoURL"),
            "SOURCE_PATH" => self.spec.str_at("path"),
            "SOURCE_TARGET_REVISION" => self.spec.str_at("targetRevision"),
            _ => "",
        }
    }
}

/// The name that follows a `$`, and how much of the text it takes.
fn name_at(text: &str) -> (&str, usize) {
    if let Some(inner) = text.strip_prefix('{') {
        return inner.find('}').map_or(("", 1), |end| (&inner[..end], end + 2));
    }
    let length = match text.starts_with(|first: char| first.is_ascii_digit() || "*#$@!?-".contains(first)) {
        true => 1,
        false => text.find(|char: char| !char.is_ascii_alphanumeric() && char != '_').unwrap_or(text.len()),
    };
    (&text[..length], length)
}
