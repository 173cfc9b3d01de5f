//! The transformers that change chosen objects: patches, replacements, images and replicas.
//!
//! Each is named by a field of a kustomization, which is read strictly, or by a built-in plugin, which is not.

mod apply;
mod by_json;
mod entries;
mod images;
mod json_patch;
mod merge;
mod pattern;
mod replace;
mod replicas;
mod scalars;
mod target;
mod value_add;
mod values;

use manifestry_value::{Code, Fault, Node};

use super::objects::{FieldSpec, Resource, Set};
use super::{Context, Fields, secrecy};
pub use images::images;
pub use merge::Schema;
pub use replace::replacements;
pub use replicas::replicas;
pub use scalars::warn_of_scalars;

const PATCH: [&str; 4] = ["path", "patch", "target", "options"];

pub fn strategic_merge(cx: &mut Context<'_>, kustomization: &Fields<'_>, set: &mut Set) -> Result<(), Fault> {
    entries::strategic_merge(cx, &kustomization.strings("patchesStrategicMerge")?, set)
}

pub fn patch(cx: &mut Context<'_>, entry: &Node, set: &mut Set) -> Result<(), Fault> {
    entries::patch(cx, &Fields::strict(entry, &PATCH)?, entry, set)
}

pub fn json6902(cx: &mut Context<'_>, entry: &Node, set: &mut Set) -> Result<(), Fault> {
    entries::json6902(cx, &Fields::strict(entry, &PATCH)?, entry, "patch", set)
}

/// Nothing if `kind` is none of these transformers.
pub fn plugin(cx: &mut Context<'_>, kind: &str, config: &Node, set: &mut Set) -> Result<Option<()>, Fault> {
    let fields = &Fields::lenient(config)?;
    let (specs, nothing) = (|| FieldSpec::read_all(fields, "fieldSpecs"), Node::null(&config.origin));
    match kind {
        "PatchTransformer" => entries::patch(cx, fields, config, set)?,
        "PatchJson6902Transformer" => entries::json6902(cx, fields, config, "jsonOp", set)?,
        "PatchStrategicMergeTransformer" => {
            let patches = Vec::from_iter(fields.strings("paths")?.into_iter().chain(fields.string("patches")?));
            if patches.is_empty() {
                return Err(Fault::new(Code::MissingField, "this transformer needs `paths` or `patches`"));
            }
            entries::strategic_merge(cx, &patches, set)?;
        }
        "ReplacementTransformer" => replacements(cx, fields, set)?,
        "ReplicaCountTransformer" => replicas(cx, fields, fields.get("replica").unwrap_or(&nothing), &specs()?, set)?,
        "ImageTagTransformer" => {
            images(cx, fields, std::slice::from_ref(fields.get("imageTag").unwrap_or(&nothing)), &specs()?, set)?;
        }
        "ValueAddTransformer" => value_add::apply(cx, fields, config, set)?,
        _ => return Ok(None),
    }
    Ok(Some(()))
}

/// Says whether it is a Secret.
fn mark_secret(object: &mut Node) -> bool {
    object.text_at("kind") == Some("Secret") && secrecy::mark(object)
}

/// What reaches a Secret's data is secret at once, since the next step may copy it or complain of it.
fn edit<T>(
    cx: &mut Context<'_>,
    set: &mut Set,
    slot: usize,
    change: impl FnOnce(&mut Context<'_>, &mut Resource) -> Result<T, Fault>,
) -> Result<T, Fault> {
    set.edit(slot, |resource| {
        let result = change(cx, resource);
        cx.links.follow(&mut resource.node)?;
        let is_secret = mark_secret(&mut resource.node);
        result.map_err(|fault| Fault { secret: fault.secret || is_secret || resource.id().kind == "Secret", ..fault })
    })
}

/// The search for what was meant is slow, and nobody reads so many warnings.
fn wants_advice(cx: &Context<'_>) -> bool {
    cx.warnings.list.len() < 50
}
