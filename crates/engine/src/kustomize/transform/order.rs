//! `sortOptions`: the order in which objects are printed.

use std::collections::HashMap;

use crate::kustomize::objects::{Resource, Set, ranks};
use crate::kustomize::{Fields, Order, text_of};
use manifestry_value::{Code, Fault, Node, Text};

/// The kinds that come first and last, unless objects stay as they were read.
pub struct Sorting(Option<[Vec<Text>; 2]>);

impl Sorting {
    pub fn usual(order: Order) -> Self {
        let kinds = |names: &[&'static str]| names.iter().copied().map(Text::new_static).collect();
        Self((order == Order::Legacy).then(|| [kinds(&ranks::FIRST), kinds(&ranks::LAST)]))
    }

    /// Its `order` and its `legacySortOptions`. Those of a base are only checked for their form.
    pub fn check(kustomization: &Fields<'_>) -> Result<(Text, Option<Self>), Fault> {
        let fields = kustomization.within("sortOptions", &["order", "legacySortOptions"])?;
        let lists = fields.within("legacySortOptions", &["orderFirst", "orderLast"])?;
        let kinds = |key: &str| lists.strings(key).map(|kinds| kinds.iter().map(text_of).collect());
        let own = Self(Some([kinds("orderFirst")?, kinds("orderLast")?]));
        Ok((fields.text("order")?, fields.get("legacySortOptions").map(|_| own)))
    }

    pub fn read(kustomization: &Fields<'_>) -> Result<Option<Self>, Fault> {
        let Some(written) = kustomization.get("sortOptions") else { return Ok(None) };
        let (order, own) = Self::check(kustomization)?;
        let message = match (order.as_str(), own) {
            ("legacy", own) => return Ok(own.or_else(|| Some(Self::usual(Order::Legacy)))),
            ("fifo", None) => return Ok(Some(Self(None))),
            ("fifo", Some(_)) => "`legacySortOptions` need `order: legacy`",
            _ => "the `order` of `sortOptions` must be legacy or fifo",
        };
        Err(Fault::new(Code::InvalidValue, message).at(&written.origin))
    }

    pub fn apply(self, set: Set) -> Result<Vec<Node>, Fault> {
        let Some([first, last]) = self.0 else {
            return Ok(set.into_resources().into_iter().map(|resource| resource.node).collect());
        };
        set.iter().try_for_each(|(slot, _)| set.check_unique(slot))?;
        let early = first.iter().zip(-(first.len() as isize)..);
        let places: HashMap<&Text, isize> = early.chain(last.iter().zip(1..)).collect();
        let has_other_namespaces = set.iter().any(|(_, it)| it.id().kind == "Namespace" && !it.id().group.is_empty());
        let key = |resource: &Resource| {
            let id = resource.id();
            let is_foremost = has_other_namespaces && id.kind == "Namespace" && id.group.is_empty();
            let [namespace, name] = [(&id.namespace, "~X"), (&id.name, "~N")]
                .map(|(part, none)| if part.is_empty() { none } else { part.as_str() });
            let kind = if is_foremost { String::new() } else { ranks::sort_text(&id.gvk()) };
            (places.get(&id.kind).copied().unwrap_or(0), kind, [namespace, "|", name].concat())
        };
        let mut keyed =
            Vec::from_iter(set.into_resources().into_iter().map(|resource| (key(&resource), resource.node)));
        keyed.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(keyed.into_iter().map(|(_, node)| node).collect())
    }
}
