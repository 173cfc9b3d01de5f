//! `replacements`: copying a field of one object into fields of others.

mod embedded;
mod path;
mod reprint;
mod write;

use manifestry_value::{Code, Fault, Node, Scalar, Style, Text, Value};

use super::by_json::text_of;
use super::edit;
use super::target::{Selector, not_one_object};
use super::values::is_empty;
use crate::kustomize::dialect::as_spelled;
use crate::kustomize::objects::{Id, Resource, Set, child};
use crate::kustomize::{Context, Fields};
use path::FieldPath;
use write::Writer;

const SOURCE: [&str; 7] = ["group", "version", "kind", "name", "namespace", "fieldPath", "options"];
const OPTIONS: [&str; 4] = ["delimiter", "index", "encoding", "create"];

struct Options {
    delimiter: Text,
    index: i64,
    creates: bool,
}

struct Source {
    value: Node,
    /// The object's slot and the way to the value, which a target may overwrite for the targets after it.
    place: Option<(usize, Vec<usize>)>,
}

/// An entry is a replacement, or has the `path` of a file with one or several.
pub fn replacements(cx: &mut Context<'_>, holder: &Fields<'_>, set: &mut Set) -> Result<(), Fault> {
    for node in holder.list("replacements")? {
        let entry = holder.item(node, &["path", "source", "sourceValue", "targets"])?;
        let Some(path) = entry.string("path")? else {
            replace(cx, &entry, node, entry.list("targets")?.is_empty(), set)?;
            continue;
        };
        if entry.get("source").is_some() || !entry.list("targets")?.is_empty() {
            let message = "a replacement has a `path`, or a `source` and `targets`, and not both";
            return Err(Fault::new(Code::InvalidDocument, message).about(&path));
        }
        let file = &cx.settings(&path)?;
        if file.as_scalar().is_some() {
            return Err(
                Fault::new(Code::InvalidDocument, "this file holds no replacement or list of them").about(&path)
            );
        }
        for replacement in file.as_list().unwrap_or(std::slice::from_ref(file)) {
            let fields = Fields::lenient(replacement)?;
            replace(cx, &fields, replacement, fields.get("targets").is_none(), set)?;
        }
    }
    Ok(())
}

fn replace(
    cx: &mut Context<'_>,
    fields: &Fields<'_>,
    node: &Node,
    lacks_targets: bool,
    set: &mut Set,
) -> Result<(), Fault> {
    let refuse = |message: &str, at: &Node| Err(Fault::new(Code::MissingField, message).about(at));
    let mut source = match (fields.get("source"), fields.get("sourceValue")) {
        _ if lacks_targets => return refuse("a replacement needs `targets`", node),
        (Some(source), None) => Source::find(cx, &fields.item(source, &SOURCE)?, source, set)?,
        (None, Some(value)) => Source::given(fields.text("sourceValue")?, value),
        _ => return refuse("a replacement needs a `source` or a `sourceValue`, and not both", node),
    };
    for node in fields.list("targets")? {
        let target = fields.item(node, &["select", "reject", "fieldPaths", "options"])?;
        let Some(select) = target.get("select") else {
            return refuse("a replacement's target needs a `select`", node);
        };
        let select = Selector::read(&target, select, &mut cx.budget)?;
        let reject = |it| Selector::read(&target, it, &mut cx.budget);
        let rejects = target.list("reject")?.iter().map(reject).collect::<Result<Vec<_>, _>>()?;
        let mut paths = target.strings("fieldPaths")?;
        if paths.is_empty() {
            paths.push(Node::string("metadata.name", &node.origin));
        }
        let paths = paths.into_iter().map(FieldPath::parse).collect::<Result<Vec<_>, _>>()?;
        let options = Options::read(&target)?;
        for slot in select.candidates(set, &mut cx.budget)? {
            if !is_chosen(cx, set.get(slot), &select, &rejects)? {
                continue;
            }
            for path in &paths {
                edit(cx, set, slot, |cx, resource| {
                    Writer::new(cx, path, &source.value, &options).write(&mut resource.node)
                })
                .map_err(|fault| fault.or_at(&path.written.origin))?;
                source.read_again(slot, set);
            }
        }
    }
    Ok(())
}

fn is_chosen(
    cx: &mut Context<'_>,
    resource: &Resource,
    select: &Selector,
    rejects: &[Selector],
) -> Result<bool, Fault> {
    if select.fits_pairs(&resource.node)? == Some(false) || select.fits_an_id(resource, &mut cx.budget)? == Some(false)
    {
        return Ok(false);
    }
    cx.budget.spend(rejects.len() / 4)?;
    // Either half of a `reject` is enough.
    for reject in rejects {
        if reject.fits_pairs(&resource.node)? == Some(true)
            || reject.fits_an_id(resource, &mut cx.budget)? == Some(true)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Options {
    fn read(holder: &Fields<'_>) -> Result<Self, Fault> {
        let fields = holder.within("options", &OPTIONS)?;
        Ok(Self {
            delimiter: fields.text("delimiter")?,
            index: fields.integer("index")?.unwrap_or(0),
            creates: fields.flag("create")?,
        })
    }
}

impl Source {
    fn given(text: Text, written: &Node) -> Self {
        let scalar = Scalar { text, style: Style::Plain, secret: written.holds_secret() };
        let mut value = Node::new(Value::Scalar(scalar), written.origin.clone());
        value.trail_mut().is_loose = true;
        Self { value, place: None }
    }

    fn find(cx: &mut Context<'_>, fields: &Fields<'_>, node: &Node, set: &Set) -> Result<Self, Fault> {
        let slot = find_object(cx, fields, node, set)?;
        let written = fields.string("fieldPath")?;
        let path = FieldPath::parse(written.unwrap_or_else(|| Node::string("metadata.name", &node.origin)))?;
        let named = |fault: Fault| Fault { object: Some(set.get(slot).id().label()), ..fault };
        let reached = path.follow(&set.get(slot).node);
        if reached.depth < path.steps.len() {
            return Err(named(path.missing(reached.node, reached.depth)));
        }
        if is_empty(as_spelled(reached.node)) {
            return Err(named(path.fault(Code::NoMatch, "the value there is null or empty")));
        }
        let Options { delimiter, index, .. } = Options::read(fields)?;
        let mut value = as_spelled(reached.node).clone();
        if delimiter.is_empty() {
            return Ok(Self { value, place: Some((slot, reached.positions)) });
        }
        let Some(scalar) = reached.node.as_scalar() else {
            return Err(named(
                path.fault(Code::TypeMismatch, &format!("a `delimiter` cannot split {}", value.type_name())),
            ));
        };
        let text = text_of(scalar);
        let Some(part) = usize::try_from(index).ok().and_then(|index| text.split(delimiter.as_str()).nth(index)) else {
            let why =
                format!("{} has no part {index}, counted from 0, when it is split at `{delimiter}`", value.shown());
            return Err(named(path.fault(Code::IndexOutOfRange, &why)));
        };
        value.value = Value::Scalar(Scalar { text: part.into(), style: Style::Quoted, secret: scalar.secret });
        Ok(Self { value, place: None })
    }

    fn read_again(&mut self, written: usize, set: &Set) {
        if let Some((slot, positions)) = self.place.as_ref().filter(|(slot, _)| *slot == written)
            && let Some(value) = positions.iter().try_fold(&set.get(*slot).node, |node, at| child(node, *at))
        {
            self.value = value.clone();
        }
    }
}

/// A source's fields are no patterns, and must fit exactly one object.
fn find_object(cx: &mut Context<'_>, fields: &Fields<'_>, node: &Node, set: &Set) -> Result<usize, Fault> {
    let wanted = SOURCE[..5].iter().map(|key| fields.text(key)).collect::<Result<Vec<_>, _>>()?;
    let fits = |id: &Id| {
        let namespace = if id.namespace.is_empty() { "default" } else { &id.namespace };
        let parts = [&id.group, &id.version, &id.kind, &id.name, namespace];
        wanted.iter().zip(parts).all(|(wanted, part)| wanted.is_empty() || wanted == part)
    };
    let mut slots = match wanted[3].as_str() {
        "" => set.slots(),
        name => set.named(name),
    };
    cx.budget.spend(slots.len() / 16)?;
    slots.retain(|slot| set.get(*slot).ids().any(fits));
    match slots[..] {
        [slot] => Ok(slot),
        _ => Err(not_one_object("this source", &slots, &wanted[2], fields.get("name").unwrap_or(node), set)),
    }
}
