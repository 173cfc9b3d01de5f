//! The policies that judge a batch of renders, with the write in progress laid over the stored ones.

use std::collections::HashSet;
use std::sync::Arc;

use super::Loader;
use crate::service::Result;
use crate::service::view::View;
use crate::service::view::queries::AllOf;
use manifestry_engine::model::{DocumentKey, Kind, RecordInput, Report};
use manifestry_engine::render::{Input, Policies};

#[derive(Default)]
pub(in crate::service) struct Judges {
    pub policies: Policies,
    /// The revision of each, sorted by document.
    pub(super) inputs: Arc<[RecordInput]>,
}

impl Loader {
    /// The inner error is a stored policy that cannot be read, which must not let everything through.
    pub async fn judges(&mut self, view: &mut View<'_>) -> Result<Result<Arc<Judges>, Report>> {
        if let Some(known) = &self.judges {
            return Ok(known.clone());
        }
        let mut keys = HashSet::from_iter(
            view.ask(AllOf(Kind::PolicyBinding)).await?.into_iter().chain(self.looked_up(Kind::PolicyBinding)),
        );
        let bindings = self.parsed(view, &keys).await?.unwrap_or_default();
        let bindings = Vec::from_iter(bindings.iter().filter_map(|(_, input)| input.binding()));
        keys.extend(
            bindings
                .iter()
                .flat_map(|it| [Some(it.policy.clone()), it.named_params()])
                .flatten()
                .chain(self.looked_up(Kind::Policy)),
        );
        if bindings.iter().any(|it| it.searches_params()) {
            let all = view.ask(AllOf(Kind::ConfigMap)).await?.into_iter().chain(self.looked_up(Kind::ConfigMap));
            keys.extend(all.filter(|key| bindings.iter().any(|it| it.may_use(key))));
        }
        let judges = self.parsed(view, &keys).await?.map(|found| {
            let policies = Policies::among(found.iter().map(|(_, input)| input.as_ref()));
            Arc::new(Judges { policies, inputs: found.into_iter().map(|(input, _)| input).collect() })
        });
        Ok(self.judges.insert(judges).clone())
    }

    /// The current revisions of those that exist, sorted.
    async fn parsed(
        &mut self,
        view: &mut View<'_>,
        keys: &HashSet<DocumentKey>,
    ) -> Result<Result<Vec<(RecordInput, Arc<Input>)>, Report>> {
        self.load_current(view, keys.clone()).await?;
        let mut revisions = Vec::from_iter(keys.iter().filter_map(|key| self.current(key).cloned()));
        revisions.sort_by(|one, other| one.key.cmp(&other.key));
        self.load_inputs(view, revisions.clone()).await?;
        Ok(revisions.iter().map(|it| Ok((RecordInput::present(it, false), self.input(it).clone()?))).collect())
    }
}
