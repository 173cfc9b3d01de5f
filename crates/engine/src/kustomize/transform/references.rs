//! Makes each field that names an object follow that object's renames.

use std::borrow::Cow;

use foldhash::HashMap;

use super::candidates::{Candidates, Question, Referrer};
use super::misfit;
use crate::kustomize::config::Reference;
use crate::kustomize::objects::{Create, FieldSpec, Gvk, Resource, Set, put_entry};
use crate::kustomize::{Context, text_of};
use manifestry_value::{Budget, Code, Fault, Key, Node, Value};

pub fn follow_renames(cx: &mut Context<'_>, references: &[Reference], set: &mut Set) -> Result<(), Fault> {
    let candidates = Candidates::new(set, references.iter().any(|reference| reference.target.kind.is_empty()));
    let mut specs_of_kind: HashMap<Gvk, Vec<(&Gvk, &FieldSpec)>> = HashMap::default();
    let mut changed = Vec::new();
    for (slot, resource) in set.iter() {
        let original = resource.original_id();
        let mut searched = 0;
        let specs = specs_of_kind.entry(original.gvk()).or_insert_with(|| {
            let all = references.iter().flat_map(|it| it.fields.iter().map(move |spec| (&it.target, spec)));
            all.inspect(|_| searched += 1).filter(|(_, spec)| spec.gvk.selects(original)).collect()
        });
        cx.budget.spend(specs.len() + searched / 16)?;
        let (referrer, mut node) = (Referrer::new(resource), Cow::Borrowed(&resource.node));
        for (target, spec) in specs.iter() {
            let kinds = Vec::from_iter([(*target).clone()].into_iter().chain(role_kind(spec, &resource.node)));
            let field = Field { candidates: &candidates, referrer: &referrer, kinds: &kinds, path: &spec.path };
            let mut is_stale = false;
            let looked =
                spec.each(&node, &mut |own| field.followed(own, &mut cx.budget).map(|new| is_stale |= new.is_some()));
            looked.map_err(|fault| Fault { object: Some(resource.id().label()), ..fault })?;
            if is_stale {
                spec.visit(node.to_mut(), original, Create::Nothing, &resource.node.origin, &mut |own| {
                    let Some(new) = field.followed(own, &mut cx.budget)? else { return Ok(()) };
                    cx.grow(&new).map(|()| *own = new)
                })?;
            }
        }
        if let Cow::Owned(node) = node {
            changed.push((slot, node));
        }
    }
    drop(candidates);
    changed.into_iter().try_for_each(|(slot, node)| {
        set.edit(slot, |resource| Ok(std::mem::replace(&mut resource.node, node))).map(drop)
    })
}

/// A `roleRef` says which kind it means.
fn role_kind(spec: &FieldSpec, object: &Node) -> Option<Gvk> {
    let role = object.get("roleRef").filter(|_| spec.path.ends_with("roleRef/name"))?;
    Some(Gvk { group: text_of(role.get("apiGroup")?), kind: text_of(role.get("kind")?), ..Gvk::default() })
}

struct Field<'a, 's> {
    candidates: &'a Candidates<'s>,
    referrer: &'a Referrer<'a>,
    kinds: &'a [Gvk],
    path: &'a str,
}

impl Field<'_, '_> {
    /// The field as it must be, if it is not so yet. It is a name, a map with a name and namespace, or a list of those.
    fn followed(&self, field: &Node, budget: &mut Budget) -> Result<Option<Node>, Fault> {
        let Some(items) = field.as_list() else { return self.one(field, budget) };
        let mut list: Option<Node> = None;
        for (index, item) in items.iter().enumerate() {
            if let Some(new) = self.one(item, budget)?
                && let Some(items) = list.get_or_insert_with(|| field.clone()).as_list_mut()
            {
                items[index] = new;
            }
        }
        Ok(list)
    }

    fn one(&self, field: &Node, budget: &mut Budget) -> Result<Option<Node>, Fault> {
        let (name, namespace) = match &field.value {
            _ if field.is_null() => return Ok(None),
            Value::Scalar(_) => (field, None),
            Value::Map(entries) if let Some(name) = entries.get("name") => (name, entries.get("namespace")),
            Value::Map(_) => {
                let message = format!("`{}` refers to an object, so it needs a `name`", self.path);
                return Err(Fault::new(Code::MissingField, message).at(&field.origin));
            }
            Value::List(_) => return Err(misfit(field, self.path, "a name or a map")),
        };
        let (old_name, old_namespace) = (text_of(name), namespace.map(text_of));
        let question = Question { name: &old_name, namespace: old_namespace.as_deref(), kinds: self.kinds };
        let found = self.candidates.find(self.referrer, &question, budget)?;
        let Some(target) = found.first() else { return Ok(None) };
        let differs = |other: &&&Resource| {
            other.id().name != target.id().name
                || (field.as_map().is_some() && other.id().namespace != target.id().namespace)
        };
        if let Some(other) = found.iter().find(differs) {
            let message =
                format!("{} could mean {}, or {}; give them different names", name.shown(), target.id(), other.id());
            return Err(Fault::new(Code::InvalidValue, message).about(name));
        }
        let now =
            |key: &str| target.node.get("metadata")?.get(key).filter(|it| it.text().is_some_and(|it| !it.is_empty()));
        let new_name = now("name").filter(|new| text_of(new) != old_name).map(|new| renamed(name, new));
        if field.as_scalar().is_some() {
            return Ok(new_name);
        }
        let new_namespace = now("namespace").filter(|new| Some(text_of(new)) != old_namespace);
        let mut map = field.clone();
        if let Some(entries) = (new_name.is_some() || new_namespace.is_some()).then(|| map.as_map_mut()).flatten() {
            new_name.into_iter().for_each(|name| entries["name"] = name);
            if let Some(new) = new_namespace {
                put_entry(
                    entries,
                    &Key::new("namespace", &new.origin),
                    Node::new(new.value.clone(), new.origin.clone()),
                );
            }
            return Ok(Some(map));
        }
        Ok(None)
    }
}

/// It keeps its origin, and notes the name that it followed, with that one's prefixes and suffixes.
fn renamed(reference: &Node, name: &Node) -> Node {
    let mut new = reference.clone();
    new.value = name.value.clone();
    let steps = name.trail().into_iter().flat_map(|trail| &trail.via);
    new.trail_mut().via.extend([&name.origin].into_iter().chain(steps).cloned());
    new
}
