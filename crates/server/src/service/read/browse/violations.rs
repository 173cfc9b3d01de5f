//! Where the fleet stands against its policies.

use crate::service::auth::masking;
use crate::service::rendering::{Job, Loader};
use crate::service::view::queries::{ActiveHold, AllOf, HeldApplications, LastRecord};
use crate::service::{Caller, Error, Paging, Result, Service};
use manifestry_engine::model::{Diagnostic, DocumentKey, Kind, Permission};
use manifestry_value::Code;

pub struct Violation {
    pub application: DocumentKey,
    pub record: u32,
    /// A `Deny`, which only a held application or a record that is history only can be left with.
    pub denied: bool,
    pub diagnostic: Diagnostic,
}

impl Violation {
    pub fn is_of(&self, policy: &DocumentKey) -> bool {
        self.diagnostic.violated_policy() == Some(policy.name.as_str())
    }
}

impl Service {
    /// Those in the current records of the applications that the caller can read, the denied ones first.
    pub async fn violations(&self, caller: &Caller) -> Result<Vec<Violation>> {
        let mut found = self.denied(caller).await?;
        let denied = Vec::from_iter(found.iter().map(|it| (it.application.clone(), it.diagnostic.message.clone())));
        let mut paging = Paging { limit: Some(1000), cursor: None };
        loop {
            let page = self.current_records(caller, None, None, (&Default::default(), None), &paging).await?;
            for it in page.items {
                let (application, record) = (it.record.key, it.record.number);
                let is_new =
                    |it: &Diagnostic| !denied.iter().any(|(key, said)| *key == application && *said == it.message);
                let (faults, warnings) = (it.details.faults.into_iter(), it.details.warnings.into_iter());
                let all = faults.map(|it| (it, true)).chain(warnings.map(|it| (it, false)));
                let violated = all.filter(|(it, _)| it.code == Code::PolicyViolation && is_new(it));
                found.extend(violated.map(|(diagnostic, denied)| Violation {
                    application: application.clone(),
                    record,
                    denied,
                    diagnostic,
                }));
            }
            paging.cursor = page.next;
            if paging.cursor.is_none() {
                found.sort_by_key(|it| !it.denied);
                return Ok(found);
            }
        }
    }

    /// A forced policy holds an application on a record that it never judged, so that one is judged now.
    async fn denied(&self, caller: &Caller) -> Result<Vec<Violation>> {
        let (_permit, mut view, mut found) = (self.admit(caller).await?, self.view(caller), Vec::new());
        let mut loader = Loader::default();
        if view.ask(AllOf(Kind::Policy)).await?.is_empty() {
            return Ok(found);
        }
        for key in view.ask(HeldApplications).await?.into_iter().filter(|it| caller.may_on(Permission::Read, it)) {
            let (hold, record) = (view.ask(ActiveHold(key.clone())).await?, view.ask(LastRecord(key.clone())).await?);
            let Some((hold, record)) = hold.zip(record.filter(|record| !record.erased)) else { continue };
            let errors = match loader.render_one(&mut view, Job::held(&record, &hold)).await {
                Ok(_) => continue,
                Err(Error::Rejected(rejection)) => masking::diagnostics(caller, rejection.report.errors),
                Err(error) => return Err(error),
            };
            let violated = errors.into_iter().filter(|it| it.code == Code::PolicyViolation);
            found.extend(violated.map(|diagnostic| Violation {
                application: key.clone(),
                record: record.number,
                denied: true,
                diagnostic,
            }));
        }
        Ok(found)
    }
}
