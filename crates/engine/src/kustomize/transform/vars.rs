//! `vars`: a field of one object, put in place of `$(NAME)` in others.

use std::collections::BTreeMap;

use super::misfit;
use crate::kustomize::objects::{Create, FieldSpec, Gvk, Id, Resolved, Set, is_loose, link_of, read};
use crate::kustomize::{Context, Fields, text_of};
use manifestry_gotemplate::tree;
use manifestry_value::limits::{MAX_OUTPUT_BYTES, output_too_large};
use manifestry_value::{Code, Fault, Node, Origin, Scalar, Style, Text, Value};

#[derive(Debug, Clone)]
pub struct Var {
    pub name: Text,
    pub origin: Origin,
    path: Text,
    /// The object that it asks for, as messages name it.
    wanted: String,
}

type Values<'a> = BTreeMap<&'a str, Node>;

impl Var {
    /// It is bound to its object at once, and read at the end of the build.
    pub fn read(kustomization: &Fields<'_>, entry: &Node, set: &mut Set) -> Result<Self, Fault> {
        let fields = kustomization.item(entry, &["name", "objref", "fieldref"])?;
        let object = fields.within("objref", &["apiVersion", "group", "version", "kind", "name", "namespace"])?;
        let (name, mut gvk) = (fields.text("name")?, object.gvk()?);
        match object.text("apiVersion")? {
            both if both.contains('/') => gvk = Gvk::of(&both, gvk.kind),
            version if !version.is_empty() => gvk.version = version,
            _ => {}
        }
        let id = Id::new(gvk, object.text("name")?, object.text("namespace")?);
        let mut slots = if id.namespace.is_empty() { set.named(&id.name) } else { set.with_any_id(&id) };
        slots.retain(|slot| set.get(*slot).ids().any(|own| own.has_name_of(&id)));
        if let [one, other, ..] = slots[..] {
            let message = format!("the var `{name}` could mean {}, or {}", set.get(one).id(), set.get(other).id());
            return Err(Fault::new(Code::InvalidValue, message).at(&entry.origin));
        }
        for slot in slots {
            set.edit(slot, |resource| {
                resource.vars.push(name.clone());
                Ok(())
            })?;
        }
        let path = fields.within("fieldref", &["fieldPath"])?.text("fieldPath")?;
        let path = if path.is_empty() { "metadata.name".into() } else { path };
        Ok(Self { name, origin: entry.origin.clone(), path, wanted: format!("{id} of `{}`", id.api_version()) })
    }

    /// A scalar in the form in which it is put in. A list or map is not put in.
    fn value(&self, object: Option<&Node>) -> Result<Option<Node>, Fault> {
        let refuse =
            |problem: String| Fault::new(Code::NotFound, format!("the var `{}` {problem}", self.name)).at(&self.origin);
        let object = object.ok_or_else(|| refuse(format!("asks for {}, and there is none", self.wanted)))?;
        let absent = || refuse(format!("asks for `{}`, which {} does not have", self.path, Id::of(object)));
        let field = lookup(object, &self.path).ok_or_else(absent)?;
        let Some(scalar) = field.as_scalar() else { return Ok(None) };
        let unreadable = || refuse(format!("cannot take {}; write it as a plain decimal number", field.shown()));
        let (text, style) = match read(scalar) {
            Resolved::Integer(_) => {
                (scalar.text.parse::<i64>().map_err(|_| unreadable())?.to_string().into(), Style::Plain)
            }
            Resolved::Float(_) => {
                (scalar.text.parse::<f64>().map_err(|_| unreadable())?.to_string().into(), Style::Real)
            }
            Resolved::Bool(flag) => (flag.to_string().into(), Style::Plain),
            _ => (scalar.text.clone(), Style::Quoted),
        };
        Ok(Some(Node::new(Value::Scalar(Scalar { text, style, secret: scalar.secret }), field.origin.clone())))
    }
}

/// Such as `spec.ports[0].port`, `spec.ports.[name=web].port` or `metadata.annotations.[a.b/c]`.
fn lookup<'a>(mut node: &'a Node, mut path: &str) -> Option<&'a Node> {
    while !path.is_empty() {
        let end = match path.starts_with('[') {
            true => path.find("].").map(|at| at + 1),
            false => path.match_indices('.').map(|(at, _)| at).find(|at| !path[..*at].ends_with('\\')),
        };
        let (part, rest) = end.map_or((path, ""), |end| (&path[..end], &path[end + 1..]));
        let part = part.replace("\\.", ".");
        let indexed = part.strip_suffix(']').and_then(|part| part.rsplit_once('['));
        node = match indexed {
            Some(("", inner)) if let Some((key, value)) = inner.split_once('=') => node
                .items()
                .iter()
                .find(|item| if key.is_empty() { item.text() } else { item.text_at(key) } == Some(value))?,
            Some(("", key)) if node.as_map().is_some() => node.get(key)?,
            Some((key, index)) if let Ok(index) = index.parse::<usize>() => {
                if key.is_empty() { node } else { node.get(key)? }.items().get(index)?
            }
            _ if let Ok(index) = part.parse::<usize>() => node.items().get(index)?,
            _ if part == "-" => node.items().last()?,
            _ if part.is_empty() => node,
            _ => node.get(&part)?,
        };
        path = rest;
    }
    Some(node)
}

pub fn expand_vars(
    cx: &mut Context<'_>,
    vars: &BTreeMap<Text, Var>,
    specs: &[FieldSpec],
    set: &mut Set,
) -> Result<(), Fault> {
    if vars.is_empty() {
        return Ok(());
    }
    let bound = set.iter().flat_map(|(_, resource)| resource.vars.iter().map(move |name| (name, &resource.node)));
    let (objects, mut values) = (BTreeMap::from_iter(bound), Values::new());
    for (name, var) in vars {
        values.extend(var.value(objects.get(name).copied())?.map(|value| (name.as_str(), value.via(&var.origin))));
    }
    for slot in set.slots() {
        let id = set.get(slot).id().clone();
        cx.budget.spend(1 + specs.len() / 16)?;
        for spec in specs.iter().filter(|spec| spec.gvk.selects(&id)) {
            let mut has_any = false;
            spec.each(&set.get(slot).node, &mut |field| {
                has_any |= field.children().chain([field]).any(may_hold_var);
                let other = field.items().iter().find(|item| !is_text(item) && !is_loose(item));
                other.map_or(Ok(()), |item| Err(misfit(item, &spec.path, "a list of strings, since there are `vars`")))
            })?;
            if has_any {
                set.edit(slot, |resource| {
                    let origin = resource.node.origin.clone();
                    spec.visit(&mut resource.node, &id, Create::Nothing, &origin, &mut |field| {
                        expand_in(cx, field, &values)
                    })?;
                    cx.links.follow(&mut resource.node)
                })?;
            }
        }
    }
    Ok(())
}

fn is_text(node: &Node) -> bool {
    node.as_scalar().is_some_and(|scalar| read(scalar) == Resolved::String)
}

/// What a replacement made has no type yet, and here becomes a string.
fn may_hold_var(node: &Node) -> bool {
    node.as_scalar().is_some_and(|scalar| scalar.text.contains('$') || is_loose(node))
}

fn expand_in(cx: &mut Context<'_>, field: &mut Node, values: &Values<'_>) -> Result<(), Fault> {
    if let Some(items) = field.as_list_mut() {
        return items.iter_mut().try_for_each(|item| expand(cx, item, values));
    }
    match field.as_map_mut() {
        Some(entries) => entries.values_mut().try_for_each(|value| expand(cx, value, values)),
        None => expand(cx, field, values),
    }
}

/// `$$` is one `$`. A var that is the whole text keeps its type, and one that is unknown stays.
fn expand(cx: &mut Context<'_>, node: &mut Node, values: &Values<'_>) -> Result<(), Fault> {
    if !may_hold_var(node) {
        return Ok(());
    }
    let (whole, mut used) = (text_of(node), Vec::new());
    let (mut text, mut rest) = (String::new(), whole.as_str());
    let last_bracket = whole.rfind(')').map_or(usize::MAX, |at| whole.len() - at);
    while let Some((before, after)) = rest.split_once('$') {
        text.push_str(before);
        let name = after.strip_prefix('(').filter(|_| after.len() > last_bracket).and_then(|it| it.split_once(')'));
        rest = name.map_or(after.strip_prefix('$').unwrap_or(after), |(_, rest)| rest);
        match name.map(|(name, _)| (name, values.get(name))) {
            Some((name, Some(value))) => {
                text.push_str(&spelling(value, whole.len() == name.len() + 3));
                used.push((value, name));
            }
            Some((name, None)) => text.extend(["$(", name, ")"]),
            None => text.push('$'),
        }
        if text.len() > MAX_OUTPUT_BYTES {
            return Err(output_too_large().about(node));
        }
    }
    let style = match used[..] {
        [(value, name)] if whole.len() == name.len() + 3 && !is_text(value) => Style::Plain,
        _ => Style::Quoted,
    };
    let secret = node.holds_secret() || used.iter().any(|(value, _)| value.holds_secret());
    node.value = Value::Scalar(Scalar { text: (text + rest).into(), style, secret });
    for (value, _) in used {
        let declared = value.trail().into_iter().flat_map(|trail| &trail.via);
        node.trail_mut().via.extend([&value.origin].into_iter().chain(declared).cloned());
        cx.budget.spend(1)?;
    }
    cx.links.note(link_of(node), node);
    cx.grow(node)
}

/// Within other text, a large or small float has an exponent.
fn spelling(value: &Node, is_alone: bool) -> Text {
    let float = value.as_scalar().filter(|scalar| scalar.style == Style::Real && !is_alone);
    float
        .and_then(|scalar| scalar.text.parse().ok())
        .map_or_else(|| text_of(value), |float| tree::go_float(float).into())
}
