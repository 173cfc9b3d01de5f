//! The objects that leave an application's manifests: each is lost, left behind, or taken over by another application.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::Hazard;
use crate::service::Result;
use crate::service::rendering::{Content, Known, Predecessor, Rendered, StoredDetails};
use crate::service::write::commit::operation::Draft;
use crate::store;
use manifestry_engine::model::{Diagnostic, DocumentKey, Name, Permission};
use manifestry_engine::render::{Departure, Identity, Transition, check_handover, departure};
use manifestry_value::{Code, Node};

#[derive(Default)]
pub(super) struct Departures {
    pub hazards: Vec<Hazard>,
    pub left_behind: Vec<(DocumentKey, Diagnostic)>,
    /// The applications that take an object over.
    pub takers: HashSet<DocumentKey>,
}

/// One application's manifests, before or after the write.
struct Side {
    key: DocumentKey,
    content: Content,
    /// Its release's.
    namespace: String,
    /// Whether its own namespace stands for a cluster, which no object of another is in.
    is_prerendered: bool,
    /// Nothing for a deleted application, all of whose objects leave.
    transition: Option<Arc<Transition>>,
    /// The live objects that it has been compared with already, which are what the cluster really has.
    live: Option<Content>,
}

impl Side {
    /// Where an object can pass to or from it: within its namespace, and unless that is a cluster, anywhere.
    fn reach(&self) -> impl Iterator<Item = Option<&Name>> {
        [self.key.namespace.as_ref()].into_iter().chain((!self.is_prerendered).then_some(None))
    }
}

impl Draft<'_> {
    /// An application that is `undelivered` takes nothing over, since no cluster gets its objects.
    pub(super) async fn departures(
        &mut self,
        renders: &[(Rendered, Option<Predecessor>)],
        deleted: &[Predecessor],
        undelivered: &HashSet<DocumentKey>,
    ) -> Result<Departures> {
        let deleted = Vec::from_iter(deleted.iter().filter_map(Predecessor::deliverable));
        let losing = Vec::from_iter(renders.iter().filter(|(it, _)| !it.transition.departed.is_empty()));
        if losing.is_empty() && deleted.is_empty() {
            return Ok(Departures::default());
        }
        let side = |rendered: &Rendered, content| Side {
            key: rendered.subject.key.clone(),
            content,
            namespace: rendered.application.document.release_namespace().to_owned(),
            is_prerendered: rendered.application.prerendered().is_some(),
            transition: Some(rendered.transition.clone()),
            live: rendered.live.clone(),
        };
        let before = Vec::from_iter(losing.iter().map(|(_, before)| before.as_ref()?.deliverable()));
        let contents = self.view.contents(&before).await?;
        let losing = losing.into_iter().zip(contents);
        let mut old =
            Vec::from_iter(losing.filter_map(|((it, _), before)| Some(side(it, it.live.clone().or(before)?))));
        let delivered = renders.iter().filter(|(it, _)| !undelivered.contains(&it.subject.key));
        let new = Vec::from_iter(delivered.map(|(it, _)| side(it, it.content.clone())));

        let contents = self.view.contents(&Vec::from_iter(deleted.iter().copied().map(Some))).await?;
        let applications = self.loader.applications(&mut self.view, &deleted).await?;
        let mut unjudged = Vec::new();
        for ((before, content), application) in deleted.iter().zip(contents).zip(applications) {
            let key = before.record.key.clone();
            if matches!(before.content, Known::No) && self.caller.may_on(Permission::Read, &key) {
                let message = "it does not render without its secrets, so the plan could not judge its deletion";
                unjudged.push(Hazard::of(&key, Diagnostic::new(Code::StandIn, message)));
            }
            let namespace = application.as_ref().map(|it| it.document.release_namespace());
            let namespace = namespace.or(key.namespace.as_ref().map(Name::as_str)).unwrap_or_default().to_owned();
            let is_prerendered = application.is_some_and(|it| it.prerendered().is_some());
            old.extend(content.map(|content| Side {
                key,
                content,
                namespace,
                is_prerendered,
                transition: None,
                live: None,
            }));
        }
        let mut found = self.view.compute_one((old, new), |(old, new)| follow(&old, &new)).await??;
        found.hazards.extend(unjudged);
        Ok(found)
    }
}

fn follow(old: &[Side], new: &[Side]) -> store::Result<Departures> {
    let mut arrivals = HashMap::<(&Identity, Option<&Name>), (usize, Option<&Node>)>::new();
    for (at, side) in new.iter().enumerate() {
        for (identity, secret) in side.transition.iter().flat_map(|it| &it.arrived) {
            arrivals.extend(side.reach().map(|within| ((identity, within), (at, secret.as_ref()))));
        }
    }
    let mut found = Departures::default();
    for from in old {
        let departed = match &from.transition {
            Some(transition) => transition.departed.clone(),
            None => from.content.tree()?.identified(&from.namespace),
        };
        let mut handed = BTreeMap::<_, Vec<_>>::new();
        for (identity, object) in &departed {
            match (from.reach().find_map(|within| arrivals.get(&(identity, within))), departure(object)) {
                (Some((to, secret)), _) => handed.entry(*to).or_default().push((identity, object, *secret)),
                (None, Departure::Hazard(loss)) => found.hazards.push(Hazard::of(&from.key, loss)),
                (None, Departure::LeftBehind(warning)) => found.left_behind.push((from.key.clone(), warning.into())),
                (None, Departure::Harmless) => {}
            }
        }
        for (to, objects) in handed.into_iter().map(|(to, it)| (&new[to], it)) {
            found.takers.insert(to.key.clone());
            let [old, new] =
                [StoredDetails::unpack(&from.content.details)?, StoredDetails::unpack(&to.content.details)?];
            let identified =
                |content: &Content| content.tree().map(|it| HashMap::<_, _>::from_iter(it.identified(&to.namespace)));
            let (stored, live) =
                (identified(&to.content)?, to.live.as_ref().map(identified).transpose()?.unwrap_or_default());
            for (identity, before, secret) in objects.into_iter().filter(|(identity, ..)| !live.contains_key(*identity))
            {
                let hazards = secret.or(stored.get(identity)).zip(to.transition.as_ref()).map(|(now, transition)| {
                    check_handover(identity, [before, now], transition, [&old.generated, &new.generated])
                });
                // A line of the stored manifests is no place that anyone wrote.
                let unplaced = hazards.into_iter().flatten().map(|it| Diagnostic { source: None, ..it.into() });
                found.hazards.extend(unplaced.map(|it| Hazard::of(&to.key, it)));
            }
        }
    }
    Ok(found)
}
