//! Choosing objects: a patch's `target`, and a replacement's `select` and `reject`.

use manifestry_value::{Budget, Code, Fault, Node, Text};

use super::pattern::Pattern;
use super::values::raw_text;
use super::wants_advice;
use crate::kustomize::objects::{Id, Resource, Set};
use crate::kustomize::{Context, Fields};
use crate::model::LabelSelector;

const FIELDS: [&str; 7] = ["group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"];
const KIND: usize = 2;
const NAME: usize = 3;
const NAMESPACE: usize = 4;

pub struct Selector {
    written: Node,
    /// For the first five of `FIELDS`.
    patterns: Vec<Part<Pattern>>,
    /// kustomize reads these only when it has an object to try them on.
    pairs: Vec<Part<Result<LabelSelector, String>>>,
}

struct Part<T> {
    field: usize,
    written: Node,
    test: T,
}

fn part_of(id: &Id, field: usize) -> &str {
    [&id.group, &id.version, &id.kind, &id.name, &id.namespace][field]
}

impl Selector {
    /// As strictly as `holder` is read.
    pub fn read(holder: &Fields<'_>, node: &Node, budget: &mut Budget) -> Result<Self, Fault> {
        let fields = holder.item(node, &FIELDS)?;
        let mut selector = Self { written: node.clone(), patterns: Vec::new(), pairs: Vec::new() };
        for (field, name) in FIELDS.iter().enumerate() {
            match fields.string(name)? {
                Some(written) if field <= NAMESPACE => {
                    selector.patterns.push(Part { field, test: Pattern::whole(&written, budget)?, written });
                }
                Some(written) => selector.pairs.push(Part { field, test: raw_text(&written).parse(), written }),
                None => {}
            }
        }
        Ok(selector)
    }

    pub fn has_name(&self) -> bool {
        self.patterns.iter().any(|part| part.field == NAME)
    }

    /// The slots worth trying. A plain name is looked up, so that a patch for each of many objects stays linear.
    pub fn candidates(&self, set: &Set, budget: &mut Budget) -> Result<Vec<usize>, Fault> {
        let slots = match self.patterns.iter().find(|part| part.field == NAME).map(|part| &part.test) {
            Some(Pattern::Plain(name)) => set.named(name),
            _ => set.slots(),
        };
        budget.spend(slots.len() / 16)?;
        Ok(slots)
    }

    /// The objects that a patch applies to.
    pub fn select(&self, set: &Set, budget: &mut Budget) -> Result<Vec<usize>, Fault> {
        let mut chosen = Vec::new();
        for slot in self.candidates(set, budget)? {
            if self.misses(set.get(slot), 0, budget)?.is_some() {
                chosen.push(slot);
            }
        }
        Ok(chosen)
    }

    /// The fields that do not fit, unless they are more than `most`. The first name and namespace count too.
    fn misses(&self, resource: &Resource, most: usize, budget: &mut Budget) -> Result<Option<Vec<usize>>, Fault> {
        let (id, first) = (resource.id(), resource.original_id());
        let mut misses = Vec::new();
        for Part { field, test, .. } in &self.patterns {
            let texts = match *field {
                NAME => [id.name.as_str(), &first.name],
                NAMESPACE => [id.effective_namespace(), first.effective_namespace()],
                _ => [part_of(id, *field); 2],
            };
            if !(test.matches(texts[0], budget)? || texts[0] != texts[1] && test.matches(texts[1], budget)?) {
                if misses.len() == most {
                    return Ok(None);
                }
                misses.push(*field);
            }
        }
        for part in &self.pairs {
            misses.extend((!part.fits(&resource.node)?).then_some(part.field));
        }
        Ok(Some(misses).filter(|misses| misses.len() <= most))
    }

    /// For a replacement, one of the object's identities must fit in all its parts. `None` if no part is asked for.
    pub fn fits_an_id(&self, resource: &Resource, budget: &mut Budget) -> Result<Option<bool>, Fault> {
        if self.patterns.is_empty() {
            return Ok(None);
        }
        'ids: for id in resource.ids() {
            for part in &self.patterns {
                if !part.test.matches(part_of(id, part.field), budget)? {
                    continue 'ids;
                }
            }
            return Ok(Some(true));
        }
        Ok(Some(false))
    }

    /// `None` if neither labels nor annotations are asked for.
    pub fn fits_pairs(&self, object: &Node) -> Result<Option<bool>, Fault> {
        self.pairs.iter().try_fold(None, |all: Option<bool>, part| Ok(Some(part.fits(object)? && all != Some(false))))
    }

    /// Names the object that comes nearest, and how it differs.
    pub fn warn_of_no_match(&self, cx: &mut Context<'_>, set: &Set) {
        const TRIED: usize = 2000;
        if cx.is_component {
            return;
        }
        let (mut budget, mut near) = (Budget::default(), Vec::new());
        for (_, resource) in set.iter().take(if wants_advice(cx) { TRIED } else { 0 }) {
            if let Ok(Some(misses)) = self.misses(resource, 2, &mut budget) {
                near.push((misses, resource));
            }
        }
        // With the right kind, a wrong name is less likely than a wrong namespace or version.
        let distance = |misses: &[usize]| (misses.len(), misses.contains(&NAME), misses.contains(&KIND));
        let least = near.iter().map(|(misses, _)| distance(misses)).min();
        near.retain(|(misses, _)| Some(distance(misses)) == least);
        let nearest = match self.patterns.iter().find(|part| part.field == NAME) {
            Some(part) => near.iter().take(200).min_by_key(|it| spelling_distance(&part.written, it.1.id())),
            None => near.first(),
        };
        let mut fault = Fault::new(Code::NoMatch, "this target matches no object, so the patch does nothing");
        if let Some((misses, resource)) = nearest {
            let fields = Vec::from_iter(misses.iter().map(|field| FIELDS[*field])).join("` and `");
            fault.message += &format!("; the nearest is {}, which does not fit its `{fields}`", resource.id());
            let first = self.patterns.iter().map(|it| (it.field, &it.written));
            let mut parts = first.chain(self.pairs.iter().map(|it| (it.field, &it.written)));
            fault.origin = parts.find(|(field, _)| misses.contains(field)).map(|(_, written)| written.origin.clone());
        }
        cx.warn(fault.or_at(&self.written.origin));
    }
}

impl Part<Result<LabelSelector, String>> {
    fn fits(&self, object: &Node) -> Result<bool, Fault> {
        let selector = self.test.as_ref().map_err(|why| Fault::new(Code::InvalidValue, why).about(&self.written))?;
        let section = if FIELDS[self.field] == "labelSelector" { "labels" } else { "annotations" };
        let pairs = object.get("metadata").and_then(|metadata| metadata.get(section));
        Ok(selector.matches_by(|key| pairs?.get(key).map(raw_text)))
    }
}

fn spelling_distance(name: &Node, id: &Id) -> usize {
    let start = |text: &str| Text::from(&text[..text.floor_char_boundary(64)]);
    strsim::osa_distance(&start(raw_text(name)), &start(id.shown_name()))
}

/// Why `slots`, the objects that fit `subject`, are not exactly one.
pub fn not_one_object(subject: &str, slots: &[usize], kind: &str, name: &Node, set: &Set) -> Fault {
    let described = |id: &Id| format!("{id} of {}", id.api_version());
    let message = match slots {
        [one, other, ..] => {
            format!("{subject} fits several objects, such as {} and {}", set.get(*one).id(), set.get(*other).id())
        }
        _ => {
            let named = set.named(raw_text(name)).into_iter().map(|slot| set.get(slot).id());
            let of_kind = set.iter().map(|(_, it)| it.id()).filter(|id| id.kind == kind).take(500);
            let nearest =
                named.chain(of_kind).min_by_key(|id| spelling_distance(name, id) + 2 * usize::from(id.kind != kind));
            let nearest = nearest.map(|id| format!("; the nearest is {}", described(id))).unwrap_or_default();
            format!("{subject} fits no object{nearest}")
        }
    };
    Fault::new(Code::NoMatch, message).about(name)
}
