//! What the server accepts with a warning.

use super::relations::Relation;
use super::select::{Spot, Starts, select};
use super::{values, wording};
use crate::schema::kubernetes::Struct;
use crate::schema::kubernetes::rules::Demand;
use manifestry_value::{Code, Fault, Findings, Place};

pub(super) fn give(of: &Struct, starts: Starts, place: &Place, findings: &mut Findings) {
    for (rule, advice) in &of.notes().warnings {
        let [demand] = &rule.demands[..] else { continue };
        let mut relation = Relation::new(demand, starts);
        select(Spot::Member(starts.scope), &rule.path.steps, place, &mut |spot, place| {
            let (code, problem) = match demand {
                _ if !spot.is_set() || findings.has_all_warnings() => return,
                Demand::UniqueBy(keys) => {
                    let Some(repeated) = relation.judge(spot, place).and(spot.node()).and_then(|it| it.get(keys[0].0))
                    else {
                        return;
                    };
                    (Code::DuplicateItem, format!("an earlier item also has the `{}` {}", keys[0].0, repeated.shown()))
                }
                // Here a demand describes what is warned of. These two are put to every annotation, so no objection is worded.
                Demand::In(listed) if spot.text().is_some_and(|text| !listed.contains(&text)) => return,
                Demand::StartsWith(starts)
                    if spot.string().is_some_and(|text| !starts.iter().any(|it| text.starts_with(it))) =>
                {
                    return;
                }
                _ if values::judge(demand, spot, place, starts).is_some() => return,
                Demand::Present => (Code::Deprecated, format!("{} is deprecated", wording::field(place))),
                _ => (Code::Deprecated, format!("{} is deprecated", spot.shown())),
            };
            if rule.conditions.iter().all(|condition| starts.meet(condition)) {
                findings.warn(spot.locate(Fault::new(code, format!("{problem}; {advice}"))).path(place));
            }
        });
    }
}
