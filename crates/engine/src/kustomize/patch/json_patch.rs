//! JSON patches (RFC 6902), with the liberties that kustomize takes: an index may count from the end, and a key that
//! is absent can be replaced, copied or tested as null.

use manifestry_value::{Code, Fault, Key, Node, Origin, Style, Text, Value, did_you_mean};

use super::mark_secret;
use super::values::{copied, overwrite, pay_for};
use crate::kustomize::objects::{child, child_mut};
use crate::kustomize::{Context, as_printed};

pub fn apply(cx: &mut Context<'_>, operations: &[Node], object: &mut Node) -> Result<(), Fault> {
    for operation in operations {
        operate(cx, operation, object).map_err(|fault| fault.or_at(&operation.origin))?;
        if mark_secret(object) {
            cx.budget.spend(object.children().flat_map(Node::children).count() / 4)?;
        }
    }
    Ok(())
}

fn operate(cx: &mut Context<'_>, operation: &Node, object: &mut Node) -> Result<(), Fault> {
    let path = Pointer::read(operation, "path");
    let value = || operation.get("value").cloned().unwrap_or_else(|| Node::null(&operation.origin));
    match operation.text_at("op") {
        Some("add") => path?.add(cx, object, value()),
        Some("replace") => path?.replace(cx, object, value()),
        Some("remove") => path?.remove(cx, object).map(drop),
        Some("move") => {
            let moved = Pointer::read(operation, "from")?.remove(cx, object)?;
            path?.add(cx, object, copied(&moved, &operation.origin))
        }
        Some("copy") => {
            let copy = Pointer::read(operation, "from")?.get(object)?;
            path?.add(cx, object, copied(&copy, &operation.origin))
        }
        Some("test") => {
            let (path, wanted) = (path?, value());
            let found = if path.text.is_empty() { object.clone() } else { path.get(object)? };
            cx.grow(&found)?;
            if as_printed(&found).same_as(&as_printed(&wanted)) {
                return Ok(());
            }
            // What a secret is compared with may be that secret.
            let is_secret = found.holds_secret() || object.text_at("kind") == Some("Secret");
            let wanted = if is_secret { wanted.type_name().into() } else { wanted.shown() };
            let message = format!("the test wants {wanted} at `{}`, and finds {}", path.text, found.shown());
            Err(Fault { secret: is_secret, ..Fault::new(Code::InvalidValue, message) })
        }
        _ => {
            let message = "`op` is one of `add`, `remove`, `replace`, `move`, `copy` and `test`";
            Err(Fault::new(Code::InvalidValue, message).about(operation.get("op").unwrap_or(operation)))
        }
    }
}

struct Pointer<'a> {
    text: &'a str,
    steps: Vec<Text>,
    origin: &'a Origin,
}

impl<'a> Pointer<'a> {
    fn read(operation: &'a Node, key: &str) -> Result<Self, Fault> {
        let missing =
            || Fault::new(Code::MissingField, format!("this operation needs a `{key}`, such as `/spec/replicas`"));
        let (text, origin) = operation.get(key).and_then(|it| Some((it.text()?, &it.origin))).ok_or_else(missing)?;
        // Whatever stands before the first slash is ignored.
        let steps = text.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~").into()).collect();
        Ok(Self { text, steps, origin })
    }

    /// The positions that lead to the list or map which the last step is in, then that, and the last step.
    fn parent<'n>(&self, object: &'n Node) -> Result<(Vec<usize>, &'n Node, &str), Fault> {
        let Some((last, before)) = self.steps.split_last() else {
            return Err(
                Fault::new(Code::InvalidPath, "a path starts with a slash, as in `/spec/replicas`").at(self.origin)
            );
        };
        let (mut positions, mut node) = (Vec::new(), object);
        for (depth, step) in before.iter().enumerate() {
            let found = position(node, step).and_then(|at| Some((at, child(node, at)?)));
            let (at, next) = found.ok_or_else(|| self.missing(node, depth))?;
            positions.push(at);
            node = next;
        }
        if node.as_scalar().is_some() { Err(self.missing(node, before.len())) } else { Ok((positions, node, last)) }
    }

    fn parent_mut<'n>(&self, cx: &mut Context<'_>, object: &'n mut Node) -> Result<(&'n mut Node, &str), Fault> {
        let (positions, parent, last) = self.parent(object)?;
        // Items are moved up or down.
        cx.budget.spend(1 + parent.as_map().map_or(parent.items().len(), |entries| entries.len()) / 16)?;
        let parent = positions.into_iter().try_fold(object, child_mut);
        Ok((parent.ok_or_else(|| Fault::new(Code::NoMatch, "this path leads nowhere"))?, last))
    }

    /// Why the step at `depth` finds nothing in `node`.
    fn missing(&self, node: &Node, depth: usize) -> Fault {
        let before = Vec::from_iter(self.text.split('/').take(depth + 1)).join("/");
        let before = if depth == 0 { "the object".into() } else { format!("`{before}`") };
        let step = &self.steps[depth];
        let (code, why) = match &node.value {
            Value::Scalar(_) => (Code::PathConflict, format!("{before} is {}", node.type_name())),
            Value::List(items) if step.parse::<i64>().is_ok() => {
                (Code::IndexOutOfRange, format!("{before} has {} items, counted from 0", items.len()))
            }
            Value::List(_) => (Code::PathConflict, format!("{before} is a list, and `{step}` is no index")),
            Value::Map(entries) => {
                let with_slashes = self.steps[depth..].join("/");
                let advice = match entries.contains_key(with_slashes.as_str()) {
                    true => "; a slash in a key is written `~1`".into(),
                    false => did_you_mean(step, entries.keys().filter(|key| !key.secret).map(Key::as_str)),
                };
                (Code::NoMatch, format!("{before} has no `{step}`{advice}"))
            }
        };
        Fault::new(code, format!("`{}` cannot be reached: {why}", self.text)).at(self.origin)
    }

    fn missing_last(&self, parent: &Node) -> Fault {
        self.missing(parent, self.steps.len() - 1)
    }

    fn get(&self, object: &Node) -> Result<Node, Fault> {
        let (_, parent, last) = self.parent(object)?;
        match position(parent, last).and_then(|at| child(parent, at)) {
            Some(found) => Ok(found.clone()),
            None if parent.as_map().is_some() => Ok(Node::scalar("null", Style::Plain, self.origin)),
            None => Err(self.missing_last(parent)),
        }
    }

    fn add(&self, cx: &mut Context<'_>, object: &mut Node, value: Node) -> Result<(), Fault> {
        if self.parent(object)?.1.as_map().is_some() {
            return self.replace(cx, object, value);
        }
        pay_for(cx, &value, self.steps.len())?;
        let (parent, last) = self.parent_mut(cx, object)?;
        let length = parent.items().len();
        let at = if last == "-" { Some(length) } else { index(last, length + 1) };
        let at = at.ok_or_else(|| self.missing_last(parent))?;
        parent.as_list_mut().into_iter().for_each(|items| items.insert(at, value.clone()));
        Ok(())
    }

    fn replace(&self, cx: &mut Context<'_>, object: &mut Node, value: Node) -> Result<(), Fault> {
        pay_for(cx, &value, self.steps.len())?;
        if self.text.is_empty() && value.as_map().is_some() {
            return overwrite(cx, object, value);
        }
        let (parent, last) = self.parent_mut(cx, object)?;
        if let Some(place) = position(parent, last).and_then(|at| child_mut(parent, at)) {
            return overwrite(cx, place, value);
        }
        match parent.as_map_mut() {
            Some(entries) => drop(entries.insert(Key::new(last, self.origin), value)),
            None => return Err(self.missing_last(parent)),
        }
        Ok(())
    }

    fn remove(&self, cx: &mut Context<'_>, object: &mut Node) -> Result<Node, Fault> {
        let (parent, last) = self.parent_mut(cx, object)?;
        let removed = position(parent, last).and_then(|at| match parent.value {
            Value::List(_) => Some(parent.as_list_mut()?.remove(at)),
            _ => Some(parent.as_map_mut()?.shift_remove_index(at)?.1),
        });
        removed.ok_or_else(|| self.missing_last(parent))
    }
}

fn position(parent: &Node, step: &str) -> Option<usize> {
    match parent.as_map() {
        Some(entries) => entries.get_index_of(step),
        None => index(step, parent.items().len()),
    }
}

fn index(step: &str, length: usize) -> Option<usize> {
    let index: isize = step.parse().ok()?;
    if index < 0 { length.checked_add_signed(index) } else { Some(index.unsigned_abs()).filter(|at| *at < length) }
}
