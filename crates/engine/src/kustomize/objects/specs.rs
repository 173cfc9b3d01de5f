//! Field specs: where in which kinds a transformer works.

use std::borrow::Cow;

use super::{Gvk, Id};
use crate::kustomize::Fields;
use manifestry_value::limits::{MAX_DEPTH, too_deep};
use manifestry_value::{Code, Fault, Key, Node, Origin, Text, Value};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldSpec {
    pub gvk: Gvk,
    /// Keys between `/`. It leads through every item of a list. A key that ends in `[]` is never made.
    pub path: Text,
    pub create: bool,
}

/// What to make at the end of a path that is missing, if its spec allows that. A scalar starts as null.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Create {
    Nothing,
    Scalar,
    Map,
}

type Step<'a> = (Cow<'a, str>, bool, Option<&'a str>);

impl FieldSpec {
    /// For every kind.
    pub const fn anywhere(path: &'static str, create: bool) -> Self {
        let gvk = Gvk { group: Text::new_static(""), version: Text::new_static(""), kind: Text::new_static("") };
        Self { gvk, path: Text::new_static(path), create }
    }

    pub fn read_all(fields: &Fields<'_>, key: &str) -> Result<Vec<Self>, Fault> {
        let read = |entry: &Node| {
            let spec = fields.item(entry, &["group", "version", "kind", "path", "create"])?;
            Self { gvk: spec.gvk()?, path: spec.text("path")?, create: spec.flag("create")? }.checked(&entry.origin)
        };
        fields.list(key)?.iter().map(read).collect()
    }

    pub fn checked(self, origin: &Origin) -> Result<Self, Fault> {
        if self.path.matches('/').count() > MAX_DEPTH { Err(too_deep().at(origin)) } else { Ok(self) }
    }

    /// Calls `visit` for each field that it names in an object. What it makes has `origin`.
    pub fn visit(
        &self,
        object: &mut Node,
        id: &Id,
        create: Create,
        origin: &Origin,
        visit: &mut dyn FnMut(&mut Node) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if !self.gvk.selects(id) {
            return Ok(());
        }
        self.descend(object, self.start(), if self.create { create } else { Create::Nothing }, origin, visit)
    }

    /// The same for any kind, and without a copy of anything that is shared.
    pub fn each<'n>(
        &self,
        object: &'n Node,
        visit: &mut dyn FnMut(&'n Node) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.look(object, self.start(), visit)
    }

    fn start(&self) -> Option<&str> {
        Some(self.path.strip_prefix('/').unwrap_or(&self.path))
    }

    fn look<'n>(
        &self,
        node: &'n Node,
        path: Option<&str>,
        visit: &mut dyn FnMut(&'n Node) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Some(rest) = path else { return visit(node) };
        match &node.value {
            Value::Scalar(_) => self.end_early(node),
            Value::List(items) => items.iter().try_for_each(|item| self.look(item, path, visit)),
            Value::Map(entries) => {
                let (key, _, rest) = self.step(rest)?;
                entries.get(&*key).map_or(Ok(()), |child| self.look(child, rest, visit))
            }
        }
    }

    fn descend(
        &self,
        node: &mut Node,
        path: Option<&str>,
        create: Create,
        origin: &Origin,
        visit: &mut dyn FnMut(&mut Node) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Some(rest) = path else { return visit(node) };
        if let Some(items) = node.as_list_mut() {
            return items.iter_mut().try_for_each(|item| self.descend(item, path, create, origin, visit));
        }
        if node.as_map().is_none() {
            return self.end_early(node);
        }
        let (key, is_list, rest) = self.step(rest)?;
        let makes = create != Create::Nothing && !is_list;
        let found = node.as_map().and_then(|entries| entries.get_index_of(&*key));
        let Some(entries) = (found.is_some() || makes).then(|| node.as_map_mut()).flatten() else { return Ok(()) };
        let index = found.unwrap_or_else(|| entries.insert_full(Key::new(&*key, origin), Node::null(origin)).0);
        let child = &mut entries[index];
        if child.is_null() && is_list {
            *child = Node::list(Vec::new(), &child.origin);
        } else if child.is_null() && makes && (rest.is_some() || create == Create::Map) {
            *child = Node::empty_map(&child.origin);
        }
        self.descend(child, rest, create, origin, visit)
    }

    /// The first key, whether it ends in `[]`, and the rest. A `\/` is part of a key.
    fn step<'a>(&self, path: &'a str) -> Result<Step<'a>, Fault> {
        let bytes = path.as_bytes();
        let end = (0..bytes.len()).find(|at| bytes[*at] == b'/' && (*at == 0 || bytes[at - 1] != b'\\'));
        let (key, rest) = end.map_or((path, None), |end| (&path[..end], Some(&path[end + 1..])));
        let (key, is_list) = key.strip_suffix("[]").map_or((key, false), |key| (key, true));
        if key.is_empty() {
            return Err(Fault::new(
                Code::InvalidPath,
                format!("the field spec's path `{}` has an empty key", self.path),
            ));
        }
        Ok((if key.contains('/') { key.replace("\\/", "/").into() } else { key.into() }, is_list, rest))
    }

    fn end_early(&self, scalar: &Node) -> Result<(), Fault> {
        if scalar.is_null() {
            return Ok(());
        }
        let message =
            format!("this is {}, but the way to `{}` needs a map or list here", scalar.type_name(), self.path);
        Err(Fault::new(Code::TypeMismatch, message).about(scalar))
    }
}
