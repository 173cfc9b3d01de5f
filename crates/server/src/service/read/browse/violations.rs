//! Where the fleet stands against its policies.

use std::collections::HashSet;

use crate::service::auth::masking;
use crate::service::rendering::{Job, Loader};
use crate::service::view::queries::{ActiveHold, AllOf, HeldApplications, LastRecord};
use crate::service::{Caller, Error, Page, Paging, Result, Scope, Service};
use manifestry_engine::model::{Diagnostic, DocumentKey, Kind, Name, Permission};
use manifestry_value::Code;

pub struct Violation {
    pub application: DocumentKey,
    pub record: u32,
    pub consequence: Consequence,
    pub diagnostic: Diagnostic,
}

/// What came of a violation. A `Deny` refuses a write, unless that is forced or records its faults.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consequence {
    Held,
    HistoryOnly,
    Warned,
}

pub struct Violations {
    pub page: Page<Violation>,
    /// Of all pages.
    pub total: usize,
}

impl Service {
    /// Those in the current records of the applications that the caller can read, the denied ones first.
    pub async fn violations(
        &self,
        caller: &Caller,
        policy: Option<&Name>,
        namespace: Option<&Name>,
        paging: &Paging,
    ) -> Result<Violations> {
        caller.require_in(Permission::Read, namespace)?;
        let mut found = self.denied(caller, namespace).await?;
        let denied =
            HashSet::<_>::from_iter(found.iter().map(|it| (it.application.clone(), it.diagnostic.message.clone())));
        let mut batch = Paging { limit: Some(1000), cursor: None };
        loop {
            let page = self.current_records(caller, None, namespace, (&Default::default(), None), &batch).await?;
            for it in page.items {
                let (application, record) = (it.record.key, it.record.number);
                let is_new = |it: &Diagnostic| !denied.contains(&(application.clone(), it.message.clone()));
                let faults = it.details.faults.into_iter().map(|it| (it, Consequence::HistoryOnly));
                let all = faults.chain(it.details.warnings.into_iter().map(|it| (it, Consequence::Warned)));
                let violated = all.filter(|(it, _)| it.code == Code::PolicyViolation && is_new(it));
                found.extend(violated.map(|(diagnostic, consequence)| Violation {
                    application: application.clone(),
                    record,
                    consequence,
                    diagnostic,
                }));
            }
            batch.cursor = page.next;
            if batch.cursor.is_none() {
                break;
            }
        }
        found.retain(|it| policy.is_none_or(|name| it.diagnostic.violated_policy() == Some(name.as_str())));
        found.sort_by_key(|it| it.consequence == Consequence::Warned);
        let total = found.len();
        let Page { items, next } = paging.cut(Vec::from_iter((0_u64..).zip(found)), |(place, _)| *place)?;
        Ok(Violations { page: Page { items: items.into_iter().map(|(_, it)| it).collect(), next }, total })
    }

    /// The policies that no binding names, and the bindings whose policy does not exist.
    pub async fn idle_policies(&self, caller: &Caller) -> Result<Vec<DocumentKey>> {
        caller.require(Permission::Read, Scope::Anywhere)?;
        let (_permit, mut view) = (self.admit(caller).await?, self.view(caller));
        let mut all = view.ask_all(vec![AllOf(Kind::Policy), AllOf(Kind::PolicyBinding)]).await?.concat();
        // One that cannot be read refuses every write, which is far from idle.
        let judges = Loader::default().judges(&mut view).await?;
        all.retain(|key| judges.as_ref().is_ok_and(|judges| !judges.policies.depend_on(key)));
        Ok(all)
    }

    /// A forced policy holds an application on a record that it never judged, so that one is judged now.
    async fn denied(&self, caller: &Caller, namespace: Option<&Name>) -> Result<Vec<Violation>> {
        let (_permit, mut view, mut found) = (self.admit(caller).await?, self.view(caller), Vec::new());
        let mut loader = Loader::default();
        if view.ask(AllOf(Kind::Policy)).await?.is_empty() {
            return Ok(found);
        }
        let is_wanted = |it: &DocumentKey| {
            caller.may_on(Permission::Read, it) && (namespace.is_none() || it.namespace.as_ref() == namespace)
        };
        for key in view.ask(HeldApplications).await?.into_iter().filter(is_wanted) {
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
                consequence: Consequence::Held,
                diagnostic,
            }));
        }
        Ok(found)
    }
}
