//! Writing at a path.

use super::merge::over_nothing;
use super::{Budget, Code, Fault, Key, ListKeys, Map, Node, Origin, Path, Reading, Step, Style, merge};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Operation {
    /// Writes the value as it is, nulls included.
    #[default]
    Set,
    Merge,
    /// Adds a list's items.
    Append,
    Remove,
}

/// One change to a tree. A removed key leaves a marker for [`drop_removed`](super::drop_removed).
#[derive(Debug, Clone, Copy)]
pub struct Edit<'a> {
    pub path: &'a Path,
    /// Where the path was written: the origin of the keys and parents that it creates.
    pub origin: &'a Origin,
    pub operation: Operation,
    /// Not read by `Remove`.
    pub value: &'a Node,
    /// A selector without a match is no error.
    pub optional: bool,
}

impl Edit<'_> {
    pub fn apply(&self, root: &mut Node, guide: &impl ListKeys, budget: &mut Budget) -> Result<(), Fault> {
        self.descend(root, 0, guide, budget).map_err(|fault| fault.or_at(self.origin))
    }

    /// Applies the steps from `depth` on to a node that exists.
    fn descend(&self, node: &mut Node, depth: usize, guide: &impl ListKeys, budget: &mut Budget) -> Result<(), Fault> {
        budget.spend(1)?;
        let Some(step) = self.path.steps.get(depth) else { return self.write(node, guide, budget) };
        if node.is_null() {
            if let Some(created) = self.create(depth, guide, budget)? {
                node.override_with(created);
            }
            return Ok(());
        }
        let found = node.type_name();
        if let Step::Key(key) = step {
            return match node.as_map_mut() {
                Some(entries) => self.in_map(entries, key, depth, guide, budget),
                None => self.conflict(depth, "a map", found),
            };
        }
        match node.as_list_mut() {
            Some(items) => self.in_list(items, depth, guide, budget),
            None => self.conflict(depth, "a list", found),
        }
    }

    fn in_map(
        &self,
        entries: &mut Map,
        key: &str,
        depth: usize,
        guide: &impl ListKeys,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        let guide = guide.child(key);
        if let Some(child) = entries.get_mut(key) {
            return self.descend(child, depth + 1, &guide, budget);
        }
        if let Some(child) = self.create(depth + 1, &guide, budget)? {
            entries.insert(Key::new(key, self.origin), child);
        }
        Ok(())
    }

    fn in_list(
        &self,
        items: &mut Vec<Node>,
        depth: usize,
        guide: &impl ListKeys,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        let step = &self.path.steps[depth];
        let chosen: Vec<usize> = match step {
            Step::Index(index) => (*index < items.len()).then_some(*index).into_iter().collect(),
            Step::NewItem => Vec::new(),
            _ => {
                budget.spend(items.len())?;
                (0..items.len()).filter(|index| step.picks(&items[*index])).collect()
            }
        };
        if chosen.is_empty() {
            let new = self.new_item(items.len(), depth, &guide.item(items.len()), budget)?;
            items.extend(new);
            return Ok(());
        }
        for &index in &chosen {
            self.descend(&mut items[index], depth + 1, &guide.item(index), budget)?;
        }
        // No default fills a list item, so it needs no marker; and later indexes must not count it.
        if chosen.iter().any(|index| items[*index].is_removed()) {
            budget.spend(items.len())?;
            items.retain(|item| !item.is_removed());
        }
        Ok(())
    }

    /// The item to add to a list of `length` items of which the step at `depth` picked none.
    fn new_item(
        &self,
        length: usize,
        depth: usize,
        guide: &impl ListKeys,
        budget: &mut Budget,
    ) -> Result<Option<Node>, Fault> {
        match &self.path.steps[depth] {
            _ if self.operation == Operation::Remove => Ok(None),
            Step::Index(index) if *index > length => {
                let message = format!(
                    "{} has {length} items, so the highest index that can be written is {length}",
                    self.prefix(depth)
                );
                Err(Fault::new(Code::IndexOutOfRange, message).path(self.path))
            }
            Step::Index(_) | Step::NewItem => {
                Ok(self.create(depth + 1, guide, budget)?.filter(|item| !item.is_removed()))
            }
            Step::Matching { key, value, or_add: true, is_string } => {
                let style =
                    if *is_string || Reading::of_plain(value) == Reading::Null { Style::Quoted } else { Style::Plain };
                let entry = (Key::new(key.clone(), self.origin), Node::scalar(value.clone(), style, self.origin));
                let mut item = Node::map(Map::from_iter([entry]), self.origin);
                self.descend(&mut item, depth + 1, guide, budget)?;
                Ok(Some(item).filter(|item| !item.is_removed()))
            }
            Step::Matching { key, value, .. } if !self.optional => {
                let message =
                    format!("no item of {} has `{key}: {value}`; `[+{key}={value}]` would add one", self.prefix(depth));
                Err(Fault::new(Code::NoMatch, message).path(self.path))
            }
            _ => Ok(None),
        }
    }

    /// What the steps from `depth` on make where nothing is; nothing, if they write nothing.
    fn create(&self, depth: usize, guide: &impl ListKeys, budget: &mut Budget) -> Result<Option<Node>, Fault> {
        budget.spend(1)?;
        match self.path.steps.get(depth) {
            None => self.fresh_value(guide, budget).map(Some),
            Some(_) if self.operation == Operation::Remove => Ok(None),
            Some(Step::Key(key)) => {
                let child = self.create(depth + 1, &guide.child(key), budget)?;
                Ok(child
                    .map(|child| Node::map(Map::from_iter([(Key::new(key.clone(), self.origin), child)]), self.origin)))
            }
            Some(_) => {
                Ok(self.new_item(0, depth, &guide.item(0), budget)?.map(|item| Node::list(vec![item], self.origin)))
            }
        }
    }

    fn fresh_value(&self, guide: &impl ListKeys, budget: &mut Budget) -> Result<Node, Fault> {
        match self.operation {
            Operation::Remove => Ok(Node::scalar("", Style::Removed, self.origin)),
            Operation::Merge => over_nothing(self.value, guide, budget),
            Operation::Append => self.items_to_append(budget).map(|_| self.value.clone()),
            Operation::Set => budget.spend_on(self.value).map(|()| self.value.clone()),
        }
    }

    fn write(&self, node: &mut Node, guide: &impl ListKeys, budget: &mut Budget) -> Result<(), Fault> {
        match self.operation {
            Operation::Merge => merge(node, self.value, guide, budget),
            Operation::Append if !node.is_null() => {
                let (new, found) = (self.items_to_append(budget)?, node.type_name());
                let Some(items) = node.as_list_mut() else {
                    return self.conflict(self.path.steps.len(), "a list", found);
                };
                items.extend_from_slice(new);
                Ok(())
            }
            _ => self.fresh_value(guide, budget).map(|value| node.override_with(value)),
        }
    }

    fn items_to_append(&self, budget: &mut Budget) -> Result<&[Node], Fault> {
        budget.spend_on(self.value)?;
        self.value.as_list().ok_or_else(|| {
            let message = format!(
                "`append` adds the items of a list, but the value is {}; put it in `[ ]`",
                self.value.type_name()
            );
            Fault::new(Code::TypeMismatch, message).about(self.value).path(self.path)
        })
    }

    fn conflict(&self, depth: usize, needed: &str, found: &str) -> Result<(), Fault> {
        if self.operation == Operation::Remove {
            return Ok(());
        }
        let message = format!("writing at `{}` needs {needed}, but {} is {found}", self.path, self.prefix(depth));
        Err(Fault::new(Code::PathConflict, message).path(self.path))
    }

    fn prefix(&self, depth: usize) -> String {
        match depth {
            0 => "the root".to_owned(),
            _ => format!("`{}`", Path { steps: self.path.steps[..depth].to_vec() }),
        }
    }
}
