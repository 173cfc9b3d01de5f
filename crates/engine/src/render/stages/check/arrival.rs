//! Refuses the users' values that a chart has spoilt or lost, now that patches have run and fields have their types.

use super::Verdicts;
use manifestry_value::{Alteration, Counts, Node, Place, Reading};

fn alterations(node: &Node) -> &[Alteration] {
    node.trail().map_or(&[], |trail| &trail.altered)
}

/// `node` is normalized.
pub(super) fn check(node: &Node, place: &Place, verdicts: &mut Verdicts) {
    for Alteration { fault, counts } in alterations(node) {
        let is_string = matches!(node.read(), Some(Reading::String(_)));
        if *counts == Counts::Always || (*counts == Counts::InString && is_string) {
            verdicts.refuse_newer(fault.clone().path(place));
        }
    }
    for (index, item) in node.items().iter().enumerate() {
        check(item, &place.index(index), verdicts);
    }
    for (key, value) in node.entries() {
        check(value, &place.key(key), verdicts);
    }
}

/// For a field that nothing gives a type, and that so keeps the one that YAML read.
pub(super) fn check_untyped(node: &Node, place: &Place, verdicts: &mut Verdicts) {
    for Alteration { fault, counts } in alterations(node) {
        match (counts, node.read()) {
            (Counts::Untyped, _) => verdicts.refuse_newer(fault.clone().path(place)),
            // Written without quotes, it may well be meant as the number or boolean that arrives.
            (Counts::InString, Some(Reading::Bool(_) | Reading::Number(_))) => {
                verdicts.findings.warn(fault.clone().path(place));
            }
            _ => {}
        }
    }
}
