//! Patches, replacements, images and replicas.

use super::Context;
use super::objects::{FieldSpec, Set};
use manifestry_value::{Code, Fault, Node};

pub struct Schema;

impl Schema {
    pub fn read(_: &mut Context<'_>, _: &Node) -> Result<Option<Self>, Fault> {
        Ok(None)
    }
}

fn not_yet(node: &Node) -> Result<(), Fault> {
    Err(Fault::new(Code::Unsupported, "this is not built yet").at(&node.origin))
}

pub fn strategic_merge(_: &mut Context<'_>, list: &Node, _: &mut Set) -> Result<(), Fault> {
    not_yet(list)
}

pub fn patch(_: &mut Context<'_>, entry: &Node, _: &mut Set) -> Result<(), Fault> {
    not_yet(entry)
}

pub fn json6902(_: &mut Context<'_>, entry: &Node, _: &mut Set) -> Result<(), Fault> {
    not_yet(entry)
}

pub fn replacements(_: &mut Context<'_>, list: &Node, _: &mut Set) -> Result<(), Fault> {
    not_yet(list)
}

pub fn replicas(_: &mut Context<'_>, entry: &Node, _: &[FieldSpec], _: &mut Set) -> Result<(), Fault> {
    not_yet(entry)
}

pub fn images(_: &mut Context<'_>, entries: &[Node], _: &[FieldSpec], _: &mut Set) -> Result<(), Fault> {
    entries.iter().try_for_each(not_yet)
}

pub fn plugin(_: &mut Context<'_>, _: &str, _: &Node, _: &mut Set) -> Option<Result<(), Fault>> {
    None
}

pub fn warn_of_scalars(_: &mut Context<'_>, _: &[Node]) {}
