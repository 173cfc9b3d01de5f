//! The last stage: each object is normalized by its type and checked.

use crate::model::Checks;
use crate::schema::{Catalog, convert};
use crate::value::{Failed, Findings, Node, Place};

use super::object;

pub(super) fn objects(
    objects: &mut [Node],
    _catalog: &Catalog,
    _checks: Checks,
    findings: &mut Findings,
) -> Result<(), Failed> {
    findings.stage(|findings| {
        for object in objects {
            findings.turn_to(Some(object::label(object)));
            object.for_each(&mut |node| convert::check_untyped(node, &Place::Root, findings));
        }
        Ok(())
    })
}
