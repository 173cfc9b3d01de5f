//! Which revision of a document each instance of each application uses.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::service::read::dependents::{self, UserState};
use crate::service::view::queries::NumberedRevision;
use crate::service::{Caller, Page, Paging, Result, Service, page};
use manifestry_engine::model::{DocumentKey, Kind, Permission, Record, RecordInput, VersionIndex};
use manifestry_engine::render::Input;

pub struct Usage {
    pub users: Page<User>,
    /// Of all pages.
    pub total: usize,
}

pub struct User {
    pub application: DocumentKey,
    pub held: bool,
    /// By its current record. Empty if only a change that waits behind its hold names the document.
    pub uses: Vec<Use>,
}

pub struct Use {
    /// If an instance names the document, and the caller can read the application.
    pub instance: Option<String>,
    /// The version or range that the instance asks for.
    pub asked: Option<String>,
    pub input: RecordInput,
}

impl Service {
    pub async fn usage(&self, caller: &Caller, key: &DocumentKey, paging: &Paging) -> Result<Usage> {
        caller.require_on(Permission::Read, key)?;
        let _permit = self.admit(caller).await?;
        let (users, mut all) = (self.users(caller, key).await?, Vec::new());
        let mut db = self.db_for(caller).await?;
        if let Some(users) = users {
            all = users.list(&mut db, None, 1 << 30).await?;
            all.retain(|user| users.may_see(caller, user));
        }
        let total = all.len();
        let Page { items, next } = paging.cut(all, page::position_of)?;
        let states = dependents::states(&mut db, items).await?;
        drop(db);

        let readable =
            states.iter().filter_map(|it| it.record.as_ref()).filter(|it| caller.may_on(Permission::Read, &it.key));
        let own = readable.filter_map(|record| record.inputs.iter().find(|it| it.names(&record.key))?.stored());
        // Only now, since a view keeps a connection, and whoever waits for a second one may wait for ever.
        let mut view = self.view(caller);
        let revisions = view.ask_all(own.map(|(key, number)| NumberedRevision(key, number)).collect()).await?;
        let revisions = Vec::from_iter(revisions.iter().filter_map(Option::as_deref).filter(|it| !it.erased));
        let parsed = view.parse(&revisions).await?;
        let texts: HashMap<_, _> =
            revisions.iter().zip(parsed).filter_map(|(it, text)| Some((it.key.clone(), text.ok()?))).collect();
        let key = key.clone();
        let user = move |UserState { application, held, record }| {
            let uses = record.map(|it| uses(&key, &it, texts.get(&application).map(AsRef::as_ref)));
            User { application, held, uses: uses.unwrap_or_default() }
        };
        Ok(Usage { users: Page { items: view.compute(states, user).await?, next }, total })
    }
}

fn uses(key: &DocumentKey, record: &Record, application: Option<&Input>) -> Vec<Use> {
    let read = || record.inputs.iter().filter(|input| input.names(key) && input.revision.is_some());
    let versions = VersionIndex::of(read().filter(|it| !it.pinned).map(|it| (it.provides(), it)));
    let mut found = Vec::new();
    for instance in application.into_iter().flat_map(Input::instances) {
        let pin = instance.version.as_ref().filter(|_| key.kind == Kind::Component);
        // One instance may pin a set and follow it too.
        let inputs =
            instance.references().filter(|it| it.key == *key).filter_map(|reference| match (pin, reference.revision) {
                (Some(pin), _) => versions.choose_again(pin).copied(),
                (None, Some(number)) => read().find(|it| it.pinned && it.revision == Some(number)),
                (None, None) => read().find(|it| !it.pinned),
            });
        for input in IndexSet::<_>::from_iter(inputs) {
            let (instance, asked) = (Some(instance.name().to_owned()), pin.map(|pin| pin.text.to_string()));
            found.push(Use { instance, asked, input: input.clone() });
        }
    }
    if found.is_empty() {
        found.extend(read().map(|input| Use { instance: None, asked: None, input: input.clone() }));
    }
    found
}
