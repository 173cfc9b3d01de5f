//! Strategic merge, as kustomize does it.
//!
//! Our own `merge` would not do even with options. This one puts the patch's items first, keeps the quotes of the old
//! value, and changes what the patch does not name: it drops a key with no value, and an item whose key is repeated.
//! So it visits the whole object but for the lists that are replaced whole, and copies only what changes.

mod keyed;
mod lost;
mod schema;

use manifestry_value::{Code, Fault, Key, Node, Place, Reading, Style, Value};

use super::values::{misfit_of, overwrite, overwrite_in_style, raw_text};
use crate::kustomize::Context;
use crate::kustomize::dialect::as_spelled;
use crate::kustomize::objects::{is_loose, is_string};
pub use schema::Schema;
use schema::Shape;

const DIRECTIVE: &str = "$patch";

/// Gives `false` if the patch deletes the object.
pub fn merge(cx: &mut Context<'_>, object: &mut Node, patch: &Node) -> Result<bool, Fault> {
    let schema = cx.schema.clone();
    let schema = schema.as_deref();
    let is_custom =
        Shape::of_object(object, schema).is_none() && object.text_at("apiVersion").is_some_and(|it| it.contains('.'));
    let mut merger = Merger { cx, schema, is_custom };
    if directive(patch)? == Directive::Replace {
        merger.warn_of_ignored_replace(patch, &Place::Root);
        return Ok(true);
    }
    match merger.value(object, Layer::Patch(patch), None, &Place::Root)? {
        Merged::Same => {}
        Merged::Changed(merged) => *object = merged,
        Merged::Removed => return Ok(false),
    }
    Ok(true)
}

struct Merger<'m, 'c> {
    cx: &'m mut Context<'c>,
    schema: Option<&'m Schema>,
    is_custom: bool,
}

/// What the patch has at one place.
#[derive(Clone, Copy)]
enum Layer<'a> {
    Nothing,
    Patch(&'a Node),
    /// The value is the patch's own, so its nulls and directives are still to be followed.
    Itself,
}

enum Merged {
    Same,
    Changed(Node),
    Removed,
}

impl Merged {
    fn or_same(self, old: &Node) -> Option<Node> {
        match self {
            Self::Same => Some(old.clone()),
            Self::Changed(new) => Some(new),
            Self::Removed => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Directive {
    Merge,
    Replace,
    Delete,
}

fn directive(map: &Node) -> Result<Directive, Fault> {
    let Some(written) = map.get(DIRECTIVE) else { return Ok(Directive::Merge) };
    match written.text() {
        Some("merge") => Ok(Directive::Merge),
        Some("replace") => Ok(Directive::Replace),
        Some("delete") => Ok(Directive::Delete),
        _ => Err(Fault::new(Code::InvalidValue, "`$patch` is `merge`, `replace` or `delete`").about(written)),
    }
}

fn without_directive(map: &Node) -> Node {
    let mut map = map.clone();
    if map.get(DIRECTIVE).is_some() {
        map.as_map_mut().map(|entries| entries.shift_remove(DIRECTIVE));
    }
    map
}

impl<'m> Merger<'m, '_> {
    fn value(
        &mut self,
        old: &Node,
        layer: Layer<'_>,
        shape: Option<Shape<'m>>,
        at: &Place<'_>,
    ) -> Result<Merged, Fault> {
        let Layer::Patch(patch) = layer else {
            return match &old.value {
                Value::Scalar(_) => Ok(untouched_scalar(old, layer)),
                Value::List(_) => self.list(old, layer, shape, at),
                Value::Map(_) => self.map(old, layer, shape, at),
            };
        };
        match (&old.value, &patch.value) {
            _ if as_spelled(patch).is_null() => Ok(Merged::Removed),
            (Value::Scalar(_), Value::Scalar(_)) => self.replaced(old, Some(patch.clone())),
            _ if as_spelled(old).is_null() => self.added(patch, shape, at).and_then(|new| self.replaced(old, new)),
            (Value::List(_), Value::List(_)) => self.list(old, layer, shape, at),
            (Value::Map(_), Value::Map(_)) => self.map(old, layer, shape, at),
            _ => {
                let (given, found) = (patch.type_name(), old.type_name());
                let message = format!("the patch gives {given} where the object has {found}, from {}", old.origin);
                Err(Fault::new(Code::TypeMismatch, message).about(patch).path(at))
            }
        }
    }

    fn replaced(&mut self, old: &Node, new: Option<Node>) -> Result<Merged, Fault> {
        let Some(new) = new else { return Ok(Merged::Removed) };
        let mut place = old.clone();
        match new.value {
            Value::Scalar(_) => overwrite_in_style(self.cx, &mut place, new)?,
            _ => overwrite(self.cx, &mut place, new)?,
        }
        Ok(Merged::Changed(place))
    }

    /// What a patch's value becomes where the object has none.
    fn added(&mut self, patch: &Node, shape: Option<Shape<'m>>, at: &Place<'_>) -> Result<Option<Node>, Fault> {
        let merged = match &patch.value {
            // Only here is an unknown directive a field like any other, and a list's own directive an item.
            Value::Map(_) if directive(patch).is_err() => self.entries(patch, Layer::Itself, shape, at)?,
            Value::List(_) => self.items(patch, Layer::Itself, shape, at)?,
            _ => self.value(patch, Layer::Itself, shape, at)?,
        };
        Ok(merged.or_same(patch))
    }

    fn map(&mut self, old: &Node, layer: Layer<'_>, shape: Option<Shape<'m>>, at: &Place<'_>) -> Result<Merged, Fault> {
        let patch = match layer {
            Layer::Patch(patch) if patch.get(DIRECTIVE).is_some() => patch,
            Layer::Itself if old.get(DIRECTIVE).is_some() => old,
            _ => return self.entries(old, layer, shape, at),
        };
        let rest = without_directive(patch);
        match (directive(patch)?, layer) {
            (Directive::Delete, _) => Ok(Merged::Removed),
            (Directive::Merge, Layer::Patch(_)) => self.entries(old, Layer::Patch(&rest), shape, at),
            (_, Layer::Patch(_)) => self.added(&rest, shape, at).and_then(|new| self.replaced(old, new)),
            _ => Ok(self.added(&rest, shape, at)?.map_or(Merged::Removed, Merged::Changed)),
        }
    }

    fn entries(
        &mut self,
        old: &Node,
        layer: Layer<'_>,
        shape: Option<Shape<'m>>,
        at: &Place<'_>,
    ) -> Result<Merged, Fault> {
        let patch = if let Layer::Patch(patch) = layer { Some(patch) } else { None };
        let shape =
            shape.or_else(|| Shape::of_object(old, self.schema)).or_else(|| Shape::of_object(patch?, self.schema));
        self.cx.budget.spend(old.as_map().map_or(0, |entries| entries.len().div_ceil(8)))?;
        let inner = |key: &Key, value: &Node| shape.filter(|_| value.text().is_none())?.field(key.as_str());
        let mut changes = Vec::new();
        for (key, value) in old.entries() {
            let layer = patch.map_or(layer, |patch| patch.get(key.as_str()).map_or(Layer::Nothing, Layer::Patch));
            match self.value(value, layer, inner(key, value), &at.key(key))? {
                Merged::Same => {}
                Merged::Changed(new) => changes.push((key, new)),
                Merged::Removed => changes.push((key, Node::scalar("", Style::Removed, &value.origin))),
            }
        }
        for (key, value) in patch.iter().flat_map(|patch| patch.entries()) {
            if old.get(key.as_str()).is_none() {
                changes.extend(self.added(value, inner(key, value), &at.key(key))?.map(|new| (key, new)));
            }
        }
        if changes.is_empty() {
            return Ok(Merged::Same);
        }
        let mut merged = old.clone();
        if let Some(entries) = merged.as_map_mut() {
            entries.extend(changes.into_iter().map(|(key, new)| (key.clone(), new)));
            entries.retain(|_, value| !value.is_removed());
        }
        Ok(Merged::Changed(merged))
    }

    /// A merged list gives its directive in an item of its own.
    fn list(
        &mut self,
        old: &Node,
        layer: Layer<'_>,
        shape: Option<Shape<'m>>,
        at: &Place<'_>,
    ) -> Result<Merged, Fault> {
        let patch = match layer {
            Layer::Nothing => return self.items(old, layer, shape, at),
            Layer::Patch(patch) => patch,
            Layer::Itself => old,
        };
        let first = patch.items().iter().find(|item| item.get(DIRECTIVE).is_some());
        let Some(holder) = first.filter(|item| item.children().count() == 1 && shape.and_then(Shape::keys).is_some())
        else {
            return self.items(old, layer, shape, at);
        };
        let is_kept = |item: &&Node| item.text_at(DIRECTIVE) != holder.text_at(DIRECTIVE) && !keyed::is_blank(item);
        let rest = Node::list(patch.items().iter().filter(is_kept).cloned().collect(), &patch.origin);
        match (directive(holder)?, layer) {
            (Directive::Delete, _) => Ok(Merged::Removed),
            (Directive::Merge, Layer::Patch(_)) => self.items(old, Layer::Patch(&rest), shape, at),
            (_, Layer::Patch(_)) => self.added(&rest, shape, at).and_then(|new| self.replaced(old, new)),
            _ => Ok(self.added(&rest, shape, at)?.map_or(Merged::Removed, Merged::Changed)),
        }
    }

    fn items(
        &mut self,
        old: &Node,
        layer: Layer<'_>,
        shape: Option<Shape<'m>>,
        at: &Place<'_>,
    ) -> Result<Merged, Fault> {
        match (shape.and_then(Shape::keys), layer) {
            (Some(keys), _) if keys.is_empty() => self.union(old, layer, at),
            (Some(keys), _) => self.by_keys(old, layer, &keys, shape.and_then(Shape::item), at),
            (None, Layer::Patch(patch)) => {
                if self.is_custom {
                    self.warn_of_replaced_items(old, patch, at);
                }
                self.replaced(old, Some(patch.clone()))
            }
            (None, _) => Ok(Merged::Same),
        }
    }
}

/// `key:` goes and `key: null` stays. What kubectl would take for no string gets quotes, unless kustomize has a type for it.
fn untouched_scalar(old: &Node, layer: Layer<'_>) -> Merged {
    let text = raw_text(old);
    if as_spelled(old).is_null() && !is_loose(old) && misfit_of(old).is_none() {
        return if text.is_empty() || matches!(layer, Layer::Itself) { Merged::Removed } else { Merged::Same };
    }
    let is_word = || text.len() <= 3 && old.as_scalar().is_some_and(|it| it.style == Style::Plain) && is_string(text);
    if !(is_loose(old) || is_word()) || text.is_empty() || matches!(Reading::of_plain(text), Reading::String(_)) {
        return Merged::Same;
    }
    let mut quoted = old.clone();
    quoted.trail_mut().is_loose = false;
    if let Value::Scalar(scalar) = &mut quoted.value {
        scalar.style = Style::Quoted;
    }
    Merged::Changed(quoted)
}
