//! `replicas`.

use manifestry_value::{Code, Fault, Node, Style, did_you_mean};

use super::values::{overwrite_in_style, raw_text};
use crate::kustomize::objects::{Create, FieldSpec, Id, Set};
use crate::kustomize::{Context, Fields};

/// `entry` is read as strictly as `holder`.
pub fn replicas(
    cx: &mut Context<'_>,
    holder: &Fields<'_>,
    entry: &Node,
    specs: &[FieldSpec],
    set: &mut Set,
) -> Result<(), Fault> {
    let fields = holder.item(entry, &["name", "count"])?;
    let name = fields.string("name")?.unwrap_or_else(|| Node::string("", &entry.origin));
    let origin = &fields.get("count").unwrap_or(entry).origin;
    let count = Node::scalar(fields.integer("count")?.unwrap_or(0).to_string(), Style::Plain, origin);
    let mut is_found = false;
    for slot in set.named(raw_text(&name)) {
        for spec in specs {
            if !set.get(slot).ids().any(|id| id.name == raw_text(&name) && spec.gvk.selects(id)) {
                continue;
            }
            is_found = true;
            set.edit(slot, |resource| {
                let id = resource.id().clone();
                spec.visit(&mut resource.node, &id, Create::Scalar, origin, &mut |place| match place.as_scalar() {
                    None => {
                        let message = format!("`replicas` sets a number, and this is {}", place.type_name());
                        Err(Fault::new(Code::TypeMismatch, message).about(place))
                    }
                    Some(_) if place.is_null() => {
                        *place = count.clone();
                        Ok(())
                    }
                    Some(_) => overwrite_in_style(cx, place, count.clone()),
                })
            })?;
        }
    }
    if is_found {
        return Ok(());
    }
    let scaled = set.iter().map(|(_, it)| it.id()).filter(|id| specs.iter().any(|spec| spec.gvk.selects(id)));
    let kinds = Vec::from_iter(specs.iter().map(|spec| spec.gvk.kind.as_str())).join(", ");
    let nearest = did_you_mean(raw_text(&name), scaled.map(Id::shown_name));
    let message = format!("no object with replicas ({kinds}) has the name {}{nearest}", name.shown());
    Err(Fault::new(Code::NoMatch, message).about(&name))
}
