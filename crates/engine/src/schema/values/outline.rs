//! Every value that a schema speaks of, found by the steps that fill its defaults.

use std::cell::Cell;

use indexmap::IndexSet;

use super::{Id, Part, ROOT, Schema};
use manifestry_value::{Node, Path, Text};

const MOST_DEPTH: usize = 16;
/// Branches can share their subschemas, so reading each by itself can take the square of a schema's size.
const MOST_BRANCH_WORK: usize = 1_000_000;

/// What a schema says of the value at one path.
pub struct Declared<'a> {
    /// `[*]` is any item, `*` any other key, and `/…/` any key that matches.
    pub path: String,
    pub required: bool,
    /// Only some branch of a `oneOf`, an `anyOf` or an `if` has it.
    pub conditional: bool,
    pub types: Vec<String>,
    pub default: Option<&'a Node>,
    /// Those of the branches, if no one default holds.
    pub defaults: Vec<&'a Node>,
    /// Empty if any value of its types will do.
    pub choices: Vec<&'a Node>,
    /// Its subschemas, those that always apply first.
    pub written: Vec<&'a Node>,
}

impl Schema {
    /// Each before those within it. The flag says that there are more than `most`.
    pub fn outline(&self, most: usize) -> (Vec<Declared<'_>>, bool) {
        let filling = self.reachable(&[ROOT], |part| {
            let below = part.properties.values().chain(part.patterns.iter().map(|it| &it.1)).chain(&part.prefix_items);
            below
                .chain(&part.always)
                .chain(&part.additional)
                .chain(&part.items)
                .copied()
                .chain(part.branches())
                .collect()
        });
        let mut walk = Walk {
            schema: self,
            filling: filling.into_iter().collect(),
            left: most,
            branch_work: Cell::new(0),
            is_cut: false,
            above: Vec::new(),
            found: Vec::new(),
        };
        walk.value(String::new(), &[ROOT], &[], false);
        (walk.found, walk.is_cut || walk.branch_work.get() > MOST_BRANCH_WORK)
    }
}

impl Declared<'_> {
    /// The path of `key` in the map at `parent`.
    pub fn path_below(parent: &str, key: &str) -> String {
        joined(parent, &Path::key(key).to_string())
    }
}

fn joined(parent: &str, step: &str) -> String {
    format!("{parent}{}{step}", if parent.is_empty() || step.starts_with('[') { "" } else { "." })
}

struct Walk<'a> {
    schema: &'a Schema,
    /// The subschemas whose defaults can be used.
    filling: IndexSet<Id>,
    left: usize,
    branch_work: Cell<usize>,
    is_cut: bool,
    /// The subschemas of each value on the way here, by which one that contains itself is known.
    above: Vec<Vec<Id>>,
    found: Vec<Declared<'a>>,
}

impl<'a> Walk<'a> {
    fn parts<'i>(&self, ids: &'i [Id]) -> impl Iterator<Item = &'a Part> + Clone + use<'a, 'i> {
        let schema = self.schema;
        ids.iter().map(move |id| &schema.parts[*id])
    }

    /// Its `dependentSchemas`, which only validate.
    fn dependent(&self, part: &Part) -> Vec<Id> {
        let place = |node: Option<&Node>| node.map(|it| (it.origin.line, it.origin.column));
        let negated = place(part.written.as_ref().and_then(|it| it.get("not")));
        part.other_in_place
            .iter()
            .copied()
            .filter(|id| place(self.schema.parts[*id].written.as_ref()) != negated)
            .collect()
    }

    /// Those that every sure subschema allows, or if none lists any, those of any branch.
    fn choices(&self, sure: &[Id], all: &[Id]) -> Vec<&'a Node> {
        const MOST: usize = 300;
        let listed = |part: &'a Part| {
            let written = part.written.as_ref()?;
            let values = written.get("const").map(std::slice::from_ref).or(written.get("enum").map(Node::items))?;
            Some(Vec::from_iter(values))
        };
        let common = self.parts(sure).filter_map(listed).reduce(|mut kept, others| {
            kept.truncate(MOST);
            kept.retain(|it| others.iter().any(|other| other.same_as(it)));
            kept
        });
        common.unwrap_or_else(|| self.parts(all).filter_map(listed).flatten().collect())
    }

    fn branch(&self, subschemas: impl FnOnce() -> Vec<Id>) -> Vec<Id> {
        let found = if self.branch_work.get() > MOST_BRANCH_WORK { Vec::new() } else { subschemas() };
        let size = |part: &Part| 1 + part.required.len() + part.in_place().count();
        self.branch_work.update(|work| work + self.parts(&found).map(size).sum::<usize>());
        found
    }

    /// Each case has the first among its subschemas.
    fn defaults(&self, cases: impl IntoIterator<Item = Vec<Id>>) -> Vec<&'a Node> {
        let parts = &self.schema.parts;
        let fills = |id: &Id| self.filling.contains(id) && parts[*id].default.is_some();
        let first = IndexSet::<_>::from_iter(cases.into_iter().filter_map(|case| case.into_iter().find(fills)));
        first.into_iter().filter_map(|id| parts[id].default.as_ref()).collect()
    }

    /// The keys that every one of the branches requires.
    fn required_by_all(&self, branches: &[Id]) -> IndexSet<&'a Text> {
        let required = |id: &Id| {
            IndexSet::from_iter(self.parts(&self.branch(|| self.schema.applying(&[*id]))).flat_map(|it| &it.required))
        };
        branches.iter().map(required).reduce(|one, other| &other & &one).unwrap_or_default()
    }

    fn value(&mut self, path: String, always: &[Id], sometimes: &[Id], required: bool) {
        self.is_cut |= self.left == 0 || self.above.len() > MOST_DEPTH;
        if self.left == 0 || self.above.len() > MOST_DEPTH {
            return;
        }
        self.left -= 1;
        let sure = self.schema.applying(always);
        let next =
            |part: &Part| part.always.iter().copied().chain(part.branches()).chain(self.dependent(part)).collect();
        let mut all = self.schema.reachable(&[&sure, sometimes].concat(), next);
        all.retain(|id| !self.schema.parts[*id].forbids);
        if all.is_empty() && !required || self.parts(&sure).any(|part| part.forbids) {
            return;
        }
        if !path.is_empty() {
            let types = self.parts(&sure).find_map(|part| part.types.clone());
            let of_branches = || self.parts(&all).flat_map(|part| part.types.iter().flatten().copied()).collect();
            let names = types.unwrap_or_else(of_branches).into_iter().map(|it| format!("{it:?}").to_lowercase());
            let branch = |id: &Id| self.branch(|| self.schema.reachable(&[*id], next));
            let (default, defaults) = match self.defaults([sure.clone()]).pop() {
                Some(default) => (Some(default), Vec::new()),
                None => match self.defaults(sometimes.iter().map(branch)).as_slice() {
                    [first, rest @ ..] if always.is_empty() && rest.iter().all(|it| it.same_as(first)) => {
                        (Some(*first), Vec::new())
                    }
                    several => (None, several.to_vec()),
                },
            };
            self.found.push(Declared {
                path: path.clone(),
                required,
                conditional: always.is_empty() && !required,
                types: IndexSet::<_>::from_iter(names).into_iter().collect(),
                default,
                defaults,
                choices: self.choices(&sure, &all),
                written: self.parts(&all).filter_map(|part| part.written.as_ref()).collect(),
            });
        }
        let structure = Vec::from_iter(all.iter().copied().filter(|id| self.schema.parts[*id].has_children()));
        if !self.above.contains(&structure) {
            self.above.push(structure);
            match (always, sometimes) {
                // Within a value that only one branch has, that branch's own demands hold.
                ([], [_]) => self.children(&path, &self.schema.applying(sometimes), &[], &all),
                ([], _) => self.children(&path, &[], sometimes, &all),
                _ => self.children(&path, &sure, &[], &all),
            }
            self.above.pop();
        }
    }

    /// All of `sure` apply to the value, and one of `rivals`.
    fn children(&mut self, path: &str, sure: &[Id], rivals: &[Id], all: &[Id]) {
        let (sure, all) = (self.parts(sure), self.parts(all));
        let choices = sure.clone().flat_map(|part| &part.choices).map(Vec::as_slice).chain([rivals]);
        let mut demanded = IndexSet::<_>::from_iter(sure.clone().flat_map(|part| &part.required));
        demanded.extend(choices.flat_map(|branches| self.required_by_all(branches)));
        // Most branches are only a `$ref`, and each child looks through all that are left.
        let [sure, all] = [sure, all].map(|parts| Vec::from_iter(parts.filter(|part| part.has_children())));
        let (sure, all) = (sure.iter().copied(), all.iter().copied());
        let mut below = |step: String, required, pick: &dyn Fn(&'a Part) -> Vec<Id>| {
            if !self.is_cut || self.left > 0 {
                let [always, sometimes] = [sure.clone(), all.clone()].map(|it| Vec::from_iter(it.flat_map(pick)));
                self.value(joined(path, &step), &always, &sometimes, required);
            }
        };
        let names = all.clone().flat_map(|part| part.properties.keys()).chain(demanded.iter().copied());
        for name in IndexSet::<_>::from_iter(names) {
            below(Path::key(name.clone()).to_string(), demanded.contains(name), &|part| part.naming(name).collect());
        }
        for pattern in IndexSet::<_>::from_iter(all.clone().flat_map(|part| &part.patterns).map(|it| it.0.as_str())) {
            let same =
                |part: &Part| part.patterns.iter().filter(|it| it.0.as_str() == pattern).map(|it| it.1).collect();
            below(format!("/{pattern}/"), false, &same);
        }
        if all.clone().any(|part| part.additional.is_some()) {
            below("*".into(), false, &|part| Vec::from_iter(part.additional));
        }
        for index in 0..all.clone().map(|part| part.prefix_items.len()).max().unwrap_or(0) {
            below(format!("[{index}]"), false, &|part| Vec::from_iter(part.for_item(index)));
        }
        if all.clone().any(|part| part.items.is_some()) {
            below("[*]".into(), false, &|part| Vec::from_iter(part.items));
        }
    }
}

impl Part {
    fn has_children(&self) -> bool {
        let is_map = !self.properties.is_empty() || !self.patterns.is_empty() || !self.required.is_empty();
        is_map || !self.prefix_items.is_empty() || self.additional.or(self.items).is_some()
    }
}
