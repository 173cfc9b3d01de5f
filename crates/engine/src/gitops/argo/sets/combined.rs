//! The generators `matrix` and `merge`, which combine others.

use indexmap::IndexMap;

use super::Generators;
use crate::gitops::shared::{Nodes, Result, invalid, merged};
use manifestry_value::Node;

impl Generators<'_, '_, '_> {
    /// The second generator may read the first's parameters, which also win.
    pub(super) fn matrix(&mut self, options: &Node) -> Result<Vec<Node>> {
        let [first, second] = options.list_at("generators") else {
            return Err(invalid("a `matrix` has two generators", options));
        };
        let (outer_rows, mut rows, mut is_template) = (self.rows_of(first)?, Vec::new(), false);
        second.for_each(&mut |node| {
            is_template |= node.str().contains("{{") || node.entries().any(|(key, _)| key.text.contains("{{"));
        });
        let fixed = (!is_template && !outer_rows.is_empty()).then(|| self.rows_of(second)).transpose()?;
        self.count(outer_rows.len().saturating_mul(fixed.as_ref().map_or(1, Vec::len)), options)?;
        for outer in &outer_rows {
            let inner_rows = match &fixed {
                Some(fixed) => fixed.clone(),
                None => self.filled(second, outer).and_then(|generator| self.rows_of(&generator))?,
            };
            for inner in inner_rows {
                let differs = |(key, value): &(&_, &Node)| {
                    inner.as_map().and_then(|it| it.get(*key)).is_some_and(|it: &Node| !it.same_as(value))
                };
                if let Some((key, value)) = outer.entries().find(differs).filter(|_| !self.templates.is_go) {
                    return Err(invalid(
                        format!("the generators of this matrix give `{}` two values", key.shown()),
                        value,
                    ));
                }
                let row = merged(inner, outer);
                self.extent.include(&row)?;
                rows.push(row);
            }
        }
        Ok(rows)
    }

    /// Those of its `values` that need its own parameters are left for it to fill.
    fn filled(&mut self, generator: &Node, row: &Node) -> Result<Node> {
        let mut generator = generator.clone();
        let mut take = |kind: &str| generator.get_mut(kind)?.as_map_mut()?.shift_remove("values");
        let own = ["git", "clusters"].into_iter().find_map(|kind| Some((kind, take(kind)?)));
        let mut filled = self.templates.fill(&generator, row)?;
        if let Some((kind, mut values)) = own {
            for value in values.as_map_mut().into_iter().flat_map(|values| values.values_mut()) {
                *value = self.templates.fill_if_complete(value, row)?;
            }
            filled.section(kind, &values.origin.clone()).set("values", values);
        }
        self.extent.include(&filled)?;
        Ok(filled)
    }

    /// Later generators change the first's rows, and add none.
    pub(super) fn merge(&mut self, options: &Node) -> Result<Vec<Node>> {
        let (keys, generators) = (options.list_at("mergeKeys"), options.list_at("generators"));
        if keys.is_empty() || generators.len() < 2 {
            return Err(invalid("a `merge` has `mergeKeys`, and at least two generators", options));
        }
        let mut all = IndexMap::<_, Node>::new();
        for (index, generator) in generators.iter().enumerate() {
            let mut seen = std::collections::HashSet::new();
            for row in self.rows_of(generator)? {
                let key = Vec::from_iter(keys.iter().map(|key| row.field(key.str()).map(Node::to_json)));
                if !seen.insert(key.clone()) {
                    return Err(invalid("this generator gives two rows with the same `mergeKeys`", generator));
                }
                match all.get_mut(&key) {
                    Some(old) => *old = merged(old.clone(), &row),
                    None => all.extend((index == 0).then_some((key, row))),
                }
            }
        }
        Ok(all.into_values().collect())
    }
}
