//! The values of a document, each under a path that means the same in its other revisions.

use manifestry_value::{Extent, Node, Style, parse_embedded};

use crate::model::Kind;

/// Stands for the items of a list in [`sections`].
const EACH: &str = "*";
/// The fields that tell apart the items of a document's own lists.
const ITEM_NAMES: [&str; 4] = ["name", "parameterKey", "path", "componentName"];

/// The hash of a path, so that storing it keeps none of a document's text. Stored rows depend on it, so it can never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathId(pub u64);

impl PathId {
    /// Stands for every path of a document. No real path has this hash.
    pub const ALL: Self = Self(0);
    const ROOT: Self = Self(0xcbf2_9ce4_8422_2325);

    /// FNV-1a, cut to an odd number that fits a signed column. Two paths with one hash only mask more.
    fn then(self, step: &str) -> Self {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(step.bytes().chain([0]).fold(self.0, mix) >> 1 | 1)
    }
}

/// Where a kind of document has values, below its `spec`. The rest says what it is and what it refers to.
fn sections(kind: Kind) -> &'static [&'static [&'static str]] {
    match kind {
        Kind::ParameterSet | Kind::GeneratedValues => &[&["values"]],
        Kind::Application => &[
            &["patches", EACH, "value"],
            &["components", EACH, "values"],
            &["components", EACH, "parameterValues", EACH, "value"],
            &["components", EACH, "patches", EACH, "value"],
            &["components", EACH, "traits", EACH, "trait"],
            &["prerendered", "objects"],
        ],
        Kind::Component => &[
            &["values"],
            &["schema"],
            &["parameters", EACH, "default"],
            &["parameters", EACH, "schema"],
            &["workload"],
            &["let"],
            &["resources"],
        ],
        Kind::ConfigMap | Kind::Crd | Kind::Policy | Kind::PolicyBinding => &[],
    }
}

pub(super) fn kind_of(root: &Node) -> Option<Kind> {
    root.text_at("kind")?.parse().ok()
}

/// Visits each scalar among a document's values. A template's expressions are code, and no values.
pub fn each_value(root: &Node, visit: &mut impl FnMut(PathId, &Node)) {
    let Some(kind) = kind_of(root) else { return };
    for section in sections(kind) {
        let is_template = kind == Kind::Component && matches!(section[0], "let" | "resources");
        root.get("spec").inspect(|spec| descend(spec, section, PathId::ROOT, is_template, visit));
    }
    for (key, entry) in root.get("data").filter(|_| kind == Kind::ConfigMap).into_iter().flat_map(Node::entries) {
        let path = PathId::ROOT.then(key.as_str());
        [Some(entry), embedded(entry).as_ref()].into_iter().flatten().for_each(|it| walk(it, path, false, visit));
    }
}

/// The map in a ConfigMap's entry, if its values have lines of their own. Then each is masked by itself.
pub fn embedded(entry: &Node) -> Option<Node> {
    entry.as_scalar().filter(|scalar| scalar.style == Style::Literal)?;
    parse_embedded(entry, &mut Extent::default()).ok().filter(|tree| tree.as_map().is_some())
}

fn descend(node: &Node, steps: &[&str], path: PathId, is_template: bool, visit: &mut impl FnMut(PathId, &Node)) {
    match steps {
        [] => walk(node, path, is_template, visit),
        [EACH, rest @ ..] => node.items().iter().for_each(|item| {
            let name = ITEM_NAMES.iter().find_map(|field| item.text_at(field)).unwrap_or_default();
            descend(item, rest, path.then(name), is_template, visit);
        }),
        [key, rest @ ..] => _ = node.get(key).inspect(|it| descend(it, rest, path.then(key), is_template, visit)),
    }
}

/// The items of a list share a path, since their positions change. Only Kubernetes objects are told apart, by kind.
fn walk(node: &Node, path: PathId, is_template: bool, visit: &mut impl FnMut(PathId, &Node)) {
    if node.as_scalar().is_some_and(|scalar| !(is_template && has_expression(&scalar.text))) {
        visit(path, node);
    }
    for item in node.items() {
        walk(item, path.then(item.text_at("kind").unwrap_or_default()), is_template, visit);
    }
    for (key, value) in node.entries() {
        if !(is_template && matches!(key.as_str(), "$if" | "$for" | "$merge")) {
            walk(value, path.then(key.as_str()), is_template, visit);
        }
    }
}

fn has_expression(text: &str) -> bool {
    text.match_indices("${{").any(|(at, _)| !text[..at].ends_with('$'))
}
