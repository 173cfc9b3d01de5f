//! Which of a chart's hooks are output. kubectl and Flux know none, and would run a `pre-delete` Job at once.

use crate::chart::{Document, Hook, Rendered};
use crate::model::Hooks;
use manifestry_value::{Code, Fault};

/// In Helm's order, which has the hooks last.
pub(super) fn output(rendered: &Rendered, hooks: Option<Hooks>) -> Vec<&Document> {
    let is_kept = |hook: &&Document| match hooks.unwrap_or(Hooks::Install) {
        Hooks::Install => installs(hook),
        Hooks::All => installs(hook) || hook.hooks.contains(&Hook::Test),
        Hooks::None => false,
    };
    let (others, hooks): (Vec<_>, Vec<_>) = rendered.documents.iter().partition(|each| each.hooks.is_empty());
    others.into_iter().chain(hooks.into_iter().filter(is_kept)).collect()
}

fn installs(hook: &Document) -> bool {
    hook.hooks.iter().any(|when| matches!(when, Hook::Install | Hook::Upgrade))
}

/// For an instance that does not say which hooks it wants.
pub(super) fn warning(rendered: &Rendered) -> Option<Fault> {
    let hooks = rendered.documents.iter().filter(|each| each.hooks.iter().any(|when| *when != Hook::Test));
    let (kept, left): (Vec<_>, Vec<_>) = hooks.partition(|hook| installs(hook));
    let list = |hooks: &[&Document], what: &str| {
        let names = Vec::from_iter(hooks.iter().flat_map(|hook| rendered.object_labels(hook)));
        if names.is_empty() { String::new() } else { format!("{what}: {}. ", names.join(", ")) }
    };
    let message = format!(
        "the chart has hooks. {}{}Write `hooks: install`, `all` or `none` to choose",
        list(&kept, "Output, to be run by Argo CD as hooks and by kubectl and Flux at once"),
        list(&left, "Left out, as they are for a deletion or a rollback"),
    );
    (!kept.is_empty() || !left.is_empty()).then(|| Fault::new(Code::HelmHook, message))
}
