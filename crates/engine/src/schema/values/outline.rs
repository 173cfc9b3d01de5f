//! Every value that a schema speaks of, found by the steps that fill its defaults.

use std::cell::Cell;

use indexmap::{IndexMap, IndexSet};
use regex::Regex;

use super::allowed::{Allowances, Allowed};
use super::overlap::{Overlap, overlap};
use super::{Id, JsonType, Part, ROOT, Schema};
use manifestry_value::{Node, Path, Text};

const MOST_DEPTH: usize = 16;
/// Branches can share their subschemas, so reading each by itself can take the square of a schema's size.
const MOST_BRANCH_WORK: usize = 1_000_000;

/// What a schema says of the value at one path.
pub struct Declared<'a> {
    /// `[*]` is any item, `*` any other key, and `/…/` any key that matches.
    pub path: String,
    /// The path of the map or list that holds it.
    pub parent: String,
    /// Whether it has a name of its own, and is no item or key that the user chooses.
    pub is_named: bool,
    pub required: bool,
    /// Only some branch of a `oneOf`, an `anyOf` or an `if` has it.
    pub conditional: bool,
    /// Any value of these passes, within its bounds. Nothing if the schema asks for no type and lists no values.
    pub types: Option<Vec<JsonType>>,
    /// The values that pass besides.
    pub choices: Vec<Node>,
    pub default: Option<&'a Node>,
    /// Those of the branches, if no one default holds.
    pub defaults: Vec<&'a Node>,
    /// The default is another where a key on the way to it also matches one of these patterns.
    pub beaten_by: Vec<(&'a str, &'a Node)>,
    /// The subschemas that hold wherever it is given.
    pub written: Vec<&'a Node>,
    /// Those of its branches.
    pub branches: Vec<&'a Node>,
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
            allowances: Allowances::new(self),
            left: most,
            branch_work: Cell::new(0),
            is_cut: false,
            above: Vec::new(),
            found: Vec::new(),
        };
        walk.value(Slot { always: vec![ROOT], ..Slot::default() });
        (walk.found, walk.is_cut || walk.branch_work.get() > MOST_BRANCH_WORK || walk.allowances.is_exhausted())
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

/// One value, with the subschemas that its parent gives it.
#[derive(Default)]
struct Slot<'a> {
    path: String,
    parent: String,
    /// Only a key with a name is ever filled in: no item is, and no key that merely matches a pattern.
    is_named: bool,
    required: bool,
    always: Vec<Id>,
    /// Those and the ones of any branch.
    sometimes: Vec<Id>,
    /// What `additionalProperties` and the parent's branches leave of its types and values.
    limits: Allowed,
    /// Each other pattern that a key on the way here may match, with what `always` is then.
    overlaps: Vec<(&'a str, Vec<Id>)>,
}

struct Walk<'a> {
    schema: &'a Schema,
    /// The subschemas whose defaults can be used.
    filling: IndexSet<Id>,
    allowances: Allowances<'a>,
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

    /// What the part's branches bring in too.
    fn in_any_case(&self, part: &Part) -> Vec<Id> {
        part.always.iter().copied().chain(part.branches()).chain(self.dependent(part)).collect()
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

    fn value(&mut self, slot: Slot<'a>) {
        self.is_cut |= self.left == 0 || self.above.len() > MOST_DEPTH;
        if self.left == 0 || self.above.len() > MOST_DEPTH {
            return;
        }
        self.left -= 1;
        let sure = self.schema.applying(&slot.always);
        let mut all = self.schema.reachable(&[&sure[..], &slot.sometimes].concat(), |part| self.in_any_case(part));
        all.retain(|id| !self.schema.parts[*id].forbids);
        if all.is_empty() && !slot.required || self.parts(&sure).any(|part| part.forbids) {
            return;
        }
        // Within a value that only one branch has, that branch's own demands hold.
        let (holding, rivals) = match (&slot.always[..], &slot.sometimes[..]) {
            ([], only @ [_]) => (self.schema.applying(only), &[][..]),
            ([], several) => (Vec::new(), several),
            _ => (sure, &[][..]),
        };
        if !slot.path.is_empty() {
            let declared = self.declared(&slot, &holding, &all);
            self.found.push(declared);
        }
        let structure = Vec::from_iter(all.iter().copied().filter(|id| self.schema.parts[*id].has_children()));
        if !self.above.contains(&structure) {
            self.above.push(structure);
            self.children(&slot, &holding, rivals, &all);
            self.above.pop();
        }
    }

    fn declared(&self, slot: &Slot<'a>, holding: &[Id], all: &[Id]) -> Declared<'a> {
        let Slot { always, sometimes, .. } = slot;
        let own = match always.is_empty() {
            false => self.allowances.by_all(always),
            true => {
                let cases = sometimes.iter().map(|id| self.allowances.by(*id));
                let mut cases = cases.filter(|case| matches!(case, Allowed::Only(..))).peekable();
                if cases.peek().is_some() { Allowances::either(cases) } else { Allowed::Anything }
            }
        };
        let (types, choices) = match self.allowances.both(own, slot.limits.clone()) {
            Allowed::Anything => (None, Vec::new()),
            Allowed::Only(types, choices) => (Some(types), choices),
        };
        let default_of = |ids: &[Id]| self.defaults([self.schema.applying(ids)]).pop();
        let branch = |id: &Id| self.branch(|| self.schema.reachable(&[*id], |part| self.in_any_case(part)));
        let (default, defaults) = match default_of(always) {
            _ if !slot.is_named => (None, Vec::new()),
            Some(default) => (Some(default), Vec::new()),
            None => match self.defaults(sometimes.iter().map(branch)).as_slice() {
                [first, rest @ ..] if always.is_empty() && rest.iter().all(|it| it.same_as(first)) => {
                    (Some(*first), Vec::new())
                }
                several => (None, several.to_vec()),
            },
        };
        let others = slot.overlaps.iter().filter_map(|(pattern, ids)| Some((*pattern, default_of(ids)?)));
        let holding = IndexSet::<_>::from_iter(holding.iter().copied());
        let written = |id: &Id| self.schema.parts[*id].written.as_ref();
        Declared {
            path: slot.path.clone(),
            parent: slot.parent.clone(),
            is_named: slot.is_named,
            required: slot.required,
            conditional: always.is_empty() && !slot.required,
            types,
            choices,
            default,
            defaults,
            beaten_by: others.filter(|(_, other)| default.is_some_and(|own| !own.same_as(other))).collect(),
            written: holding.iter().filter_map(written).collect(),
            branches: all.iter().filter(|id| !holding.contains(*id)).filter_map(written).collect(),
        }
    }

    /// Those with children among `ids` and what they bring in. Most branches are only a `$ref`.
    fn parents(&self, ids: &[Id]) -> Vec<&'a Part> {
        self.parts(&self.branch(|| self.schema.applying(ids))).filter(|part| part.has_children()).collect()
    }

    /// All of `sure` apply to the value, and one of `rivals`.
    fn children(&mut self, of: &Slot<'a>, sure: &[Id], rivals: &[Id], all: &[Id]) {
        let choices =
            Vec::from_iter(self.parts(sure).flat_map(|part| &part.choices).map(Vec::as_slice).chain([rivals]));
        let mut demanded = IndexSet::<_>::from_iter(self.parts(sure).flat_map(|part| &part.required));
        demanded.extend(choices.iter().flat_map(|branches| self.required_by_all(branches)));
        let [sure, all] = [sure, all].map(|ids| Vec::from_iter(self.parts(ids).filter(|part| part.has_children())));
        let cases = |branches: &&[Id]| Vec::from_iter(branches.iter().map(|id| self.parents(&[*id])));
        let family = Family {
            choices: choices.iter().filter(|branches| !branches.is_empty()).map(cases).collect(),
            overlaps: of.overlaps.iter().map(|(pattern, ids)| (*pattern, self.parents(ids))).collect(),
            path: &of.path,
            sure,
            all,
        };
        let all = || family.all.iter().copied();

        for name in IndexSet::<_>::from_iter(all().flat_map(|part| part.properties.keys()).chain(demanded.clone())) {
            let step = Path::key(name.clone()).to_string();
            let Some(slot) = self.slot(&family, &step, &|part| part.naming(name).collect()) else { return };
            let unnamed = family.sure.iter().filter(|part| part.naming(name).next().is_none());
            let others = self.allowances.by_all(&Vec::from_iter(unnamed.filter_map(|part| part.additional)));
            let limits = self.allowances.both(slot.limits, others);
            self.value(Slot { is_named: true, required: demanded.contains(name), limits, ..slot });
        }
        let patterns = all().flat_map(|part| &part.patterns).map(|(pattern, _)| (pattern.as_str(), pattern));
        let patterns = IndexMap::<_, _>::from_iter(patterns);
        for (text, own) in &patterns {
            let matching = |part: &Part, also: Option<&str>| {
                let applies = |other: &Regex| Some(other.as_str()) == also || overlap(own, other) == Overlap::Always;
                Vec::from_iter(part.patterns.iter().filter(|(other, _)| applies(other)).map(|(_, id)| *id))
            };
            let Some(mut slot) = self.slot(&family, &format!("/{text}/"), &|part| matching(part, None)) else { return };
            for (other, _) in patterns.iter().filter(|(_, other)| overlap(own, other) == Overlap::Perhaps) {
                self.branch_work.update(|work| work + patterns.len() + family.sure.len());
                let ids = self.branch(|| family.sure.iter().flat_map(|part| matching(part, Some(*other))).collect());
                slot.overlaps.push((*other, ids));
            }
            self.value(slot);
        }
        let mut below = |step: &str, pick: &dyn Fn(&Part) -> Vec<Id>| {
            if let Some(slot) = self.slot(&family, step, pick) {
                self.value(slot);
            }
        };
        if all().any(|part| part.additional.is_some()) {
            below("*", &|part| Vec::from_iter(part.additional));
        }
        for index in 0..all().map(|part| part.prefix_items.len()).max().unwrap_or(0) {
            below(&format!("[{index}]"), &|part| Vec::from_iter(part.for_item(index)));
        }
        if all().any(|part| part.items.is_some()) {
            below("[*]", &|part| Vec::from_iter(part.items));
        }
    }

    /// The child whose subschemas `pick` takes from each of its parent's. Nothing once the outline is full.
    fn slot(&self, family: &Family<'a, '_>, step: &str, pick: &dyn Fn(&Part) -> Vec<Id>) -> Option<Slot<'a>> {
        if self.is_cut && self.left == 0 {
            return None;
        }
        let picked = |parts: &[&Part]| Vec::from_iter(parts.iter().flat_map(|part| pick(part)));
        let by_any = |cases: &Vec<Vec<&Part>>| {
            Allowances::either(cases.iter().map(|parts| self.allowances.by_all(&picked(parts))))
        };
        let limits = family.choices.iter().map(by_any).reduce(|kept, more| self.allowances.both(kept, more));
        Some(Slot {
            path: joined(family.path, step),
            parent: family.path.to_owned(),
            always: picked(&family.sure),
            sometimes: picked(&family.all),
            limits: limits.unwrap_or_default(),
            overlaps: family.overlaps.iter().map(|(pattern, parts)| (*pattern, picked(parts))).collect(),
            ..Slot::default()
        })
    }
}

/// The subschemas of a map or list that speak of its children.
struct Family<'a, 'p> {
    path: &'p str,
    sure: Vec<&'a Part>,
    all: Vec<&'a Part>,
    /// Of each `oneOf` and `anyOf`, those of each branch.
    choices: Vec<Vec<Vec<&'a Part>>>,
    overlaps: Vec<(&'a str, Vec<&'a Part>)>,
}

impl Part {
    fn has_children(&self) -> bool {
        let is_map = !self.properties.is_empty() || !self.patterns.is_empty() || !self.required.is_empty();
        is_map || !self.prefix_items.is_empty() || self.additional.or(self.items).is_some()
    }
}
