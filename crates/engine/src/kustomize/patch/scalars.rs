//! The warning `ambiguous-scalar`: a value is printed as another than was written.

use foldhash::HashSet;
use manifestry_value::{Code, Fault, Node, Place, Position, Value};

use crate::kustomize::Context;
use crate::kustomize::objects::{Id, Resolved, is_string, printed_text, read};

pub fn warn_of_scalars(cx: &mut Context<'_>, objects: &[Node]) {
    let mut warned = HashSet::default();
    for object in objects {
        visit(cx, object, object, &Place::Root, &mut warned);
    }
}

fn visit(cx: &mut Context<'_>, object: &Node, node: &Node, at: &Place<'_>, warned: &mut HashSet<Position>) {
    let scalar = match &node.value {
        Value::List(items) => {
            return items
                .iter()
                .enumerate()
                .for_each(|(index, item)| visit(cx, object, item, &at.index(index), warned));
        }
        Value::Map(entries) => return entries.iter().for_each(|(key, it)| visit(cx, object, it, &at.key(key), warned)),
        Value::Scalar(scalar) if scalar.is_quoted() => return,
        Value::Scalar(scalar) => scalar,
    };
    let is_meant = match read(scalar) {
        Resolved::Null | Resolved::String => true,
        Resolved::Bool(_) => !is_string(&scalar.text),
        // A file's mode is written in octal on purpose.
        _ => matches!(at, Place::Key(_, "mode" | "defaultMode")),
    };
    if !is_meant
        && let printed = printed_text(scalar)
        && printed != scalar.text.as_str()
        && warned.insert(node.origin.position())
    {
        warn_of_change(cx, node, &printed, "quote it if it is text", Some((object, at)));
    }
}

pub fn warn_of_change(cx: &mut Context<'_>, node: &Node, printed: &str, advice: &str, at: Option<(&Node, &Place<'_>)>) {
    let message = match node.as_scalar().filter(|scalar| !scalar.secret) {
        Some(scalar) if scalar.is_null() => format!("kustomize prints this null as {printed}; {advice}"),
        Some(scalar) => format!("kustomize prints `{:.60}` as `{printed}`; {advice}", scalar.text.as_str()),
        None => format!("kustomize prints this secret as another value than is written; {advice}"),
    };
    let fault = Fault::new(Code::AmbiguousScalar, message).about(node);
    cx.warn(match at {
        Some((object, at)) => Fault { object: Some(Id::of(object).label()), ..fault.path(at) },
        None => fault,
    });
}
