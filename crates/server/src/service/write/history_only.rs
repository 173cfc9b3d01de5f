//! What a write says of the faults that it records, and what stands in for an application that it may not prune.

use std::collections::BTreeMap;

use super::commit::operation::Draft;
use super::hazards::with_advice;
use super::propagate::Effects;
use crate::service::Result;
use crate::service::auth::masking::about_application;
use crate::service::rendering::{Predecessor, Rendered};
use manifestry_engine::model::{Diagnostic, DocumentKey, Permission, Report, bundle};
use manifestry_engine::render::{Blame, Manifests, Prerendering};
use manifestry_value::{Code, Fault};

impl Draft<'_> {
    /// After the review, since only that shows whether an application is still history only.
    pub(super) async fn report_faults(&mut self, effects: &mut Effects) -> Result<()> {
        let follows_faults = |before: &Option<Predecessor>| before.as_ref().is_some_and(|it| it.record.history_only);
        let is_repeated = |(rendered, before): &(Rendered, Option<Predecessor>)| {
            rendered.live.is_none() && before.as_ref().is_some_and(|it| rendered.repeats(&it.record))
        };
        effects.renders.retain(|pair| !(follows_faults(&pair.1) && is_repeated(pair)));

        let concerned = effects.renders.iter_mut().filter(|(it, before)| it.is_history_only || follows_faults(before));
        let concerned = Vec::from_iter(concerned);
        let earlier = Vec::from_iter(concerned.iter().map(|(_, it)| it.as_ref().filter(|_| follows_faults(it))));
        let earlier = self.view.contents(&earlier).await?;
        for ((rendered, _), earlier) in concerned.into_iter().zip(earlier) {
            earlier.inspect(|earlier| rendered.mark_known(earlier));
            let key = &rendered.subject.key;
            effects.faults.extend(about_application(self.caller, key, std::mem::take(&mut rendered.faults)));
            if self.caller.may_on(Permission::Read, key) {
                let warnings = std::mem::take(&mut rendered.warnings);
                effects.report.warnings.extend(about_application(self.caller, key, warnings));
            }
        }
        Ok(())
    }
}

/// A request's body with an empty application for each key, whose faults are these hazards of deleting it.
///
/// A deletion would end its delivery. This way its history says that it has gone, and its last deliverable record stays.
pub(super) fn emptied(hazards: &[(DocumentKey, Code)]) -> Result<Vec<u8>, Fault> {
    let mut codes = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (key, code) in hazards {
        codes.entry(key).or_default().insert(code.to_string(), *code);
    }
    let mut body = Vec::new();
    for (key, codes) in codes {
        let message = "the input no longer has this application, and deleting it is a hazard";
        let errors = codes.into_values().map(|code| with_advice(Diagnostic::new(code, message), Some(key))).collect();
        let empty = Prerendering {
            key,
            kubernetes: None,
            target_namespace: "",
            is_parent: false,
            is_root: false,
            made_by: None,
            manifests: Some(&Manifests::default()),
            shown: None,
            report: &Report { errors, ..Report::default() },
            history_only: &[],
            blame: Blame::none(),
        };
        empty.documents()?.iter().for_each(|text| bundle::append(&mut body, &key.to_string(), text));
    }
    Ok(body)
}
