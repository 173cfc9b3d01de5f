//! What differs between two records.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::records;
use super::upgrades::{self, ChartChange, Unstored};
use crate::service::rendering::{Content, Known, Predecessor};
use crate::service::view::{View, only};
use crate::service::{Caller, Error, Result, Service, Which};
use crate::store::{self, Connection, events};
use manifestry_engine::model::{DocumentKey, Name, Permission, Record, RecordInput};
use manifestry_engine::render::{self, Diff, FieldChange, Manifests, label_changes};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RecordDiff {
    /// The older record's number. Null if there is none, or it has been erased: then every object is new.
    pub from: Option<u32>,
    pub to: u32,
    pub inputs: Vec<InputChange>,
    /// The application's own labels that differ, each with its key as `path`. A selector may now choose it, or drop it.
    /// Empty unless both records are of the same application.
    #[serde(default)]
    pub labels: Vec<FieldChange>,
    /// The charts that are at another revision, but for those in namespaces that you cannot read.
    #[serde(default)]
    pub charts: Vec<ChartChange>,
    /// If a chart is: the application's values that its charts no longer declare or read.
    #[serde(default)]
    pub unread: Vec<String>,
    #[serde(flatten)]
    pub manifests: Diff,
}

/// An input that is at another revision, or that only one of the records read.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct InputChange {
    pub kind: String,
    pub namespace: Option<Name>,
    pub name: String,
    pub from: Option<u32>,
    pub to: Option<u32>,
}

impl InputChange {
    /// Nothing for the body of a direct render.
    pub fn key(&self) -> Option<DocumentKey> {
        Some(DocumentKey {
            kind: self.kind.parse().ok()?,
            namespace: self.namespace.clone(),
            name: self.name.parse().ok()?,
        })
    }
}

impl Service {
    /// Against record `from`, or else the one before. Against record 0, every object is new.
    pub async fn diff(&self, caller: &Caller, key: &DocumentKey, to: Which, from: Option<Which>) -> Result<RecordDiff> {
        caller.require_on(Permission::Read, key)?;
        let mut db = self.db_for(caller).await?;
        let new = records::find_intact(&mut db, key, to).await?;
        let old = Baseline::find(&mut db, &new, from).await?.intact(&new)?;
        drop(db);
        self.compare_records(caller, old, new).await
    }

    /// Of two intact records that the caller may read.
    pub(super) async fn compare_records(
        &self,
        caller: &Caller,
        old: Option<Record>,
        new: Record,
    ) -> Result<RecordDiff> {
        let _permit = self.admit(caller).await?;
        let content = only(self.view(caller).masked_contents(&[&new]).await?)?;
        let content = content.ok_or_else(|| records::erased(&new.key, new.number))?;
        let key = new.key.clone();
        let mut diff = self.view(caller).compare(caller, old, new, content).await?;
        self.credit_changes(caller, &key, &mut diff).await?;
        Ok(diff)
    }

    /// Against a record of another application: record `from`, or else the one that was current at the same time.
    /// With `folds_namespaces`, the fields that differ only in a namespace are set apart.
    pub async fn diff_against(
        &self,
        caller: &Caller,
        (key, to): (&DocumentKey, Which),
        (other, from): (&DocumentKey, Option<Which>),
        folds_namespaces: bool,
    ) -> Result<RecordDiff> {
        [key, other].into_iter().try_for_each(|key| caller.require_on(Permission::Read, key))?;
        let _permit = self.admit(caller).await?;
        let mut db = self.db_for(caller).await?;
        let from = from.unwrap_or(if let Which::At(_) = to { to } else { Which::At(events::head(&mut db).await?.1) });
        let (old, new) =
            (records::find_intact(&mut db, other, from).await?, records::find_intact(&mut db, key, to).await?);
        drop(db);
        let contents = self.view(caller).masked_contents(&[&old, &new]).await?;

        let compares_secrets = caller.may_on(Permission::Pull, key) && caller.may_on(Permission::Pull, other);
        let compare = move || {
            let tree = |it: &Record, content: &Option<Content>| {
                content.as_ref().ok_or_else(|| records::erased(&it.key, it.number))?.tree().map_err(Error::from)
            };
            let (before, after) = (tree(&old, &contents[0])?, tree(&new, &contents[1])?);
            let manifests = render::diff_across(
                (old.key.name.as_str(), &before),
                (new.key.name.as_str(), &after),
                compares_secrets,
                folds_namespaces.then(|| [&old, &new].map(|it| it.key.namespace.as_ref().map_or("", Name::as_str))),
            );
            let inputs = input_changes(&old.inputs, &new.inputs);
            Ok(RecordDiff {
                from: Some(old.number),
                to: new.number,
                inputs,
                labels: Vec::new(),
                charts: Vec::new(),
                unread: Vec::new(),
                manifests,
            })
        };
        self.queue.run(caller, compare).await?
    }
}

impl View<'_> {
    pub async fn compare(
        &mut self,
        caller: &Caller,
        old: Option<Record>,
        new: Record,
        content: Content,
    ) -> Result<RecordDiff> {
        only(
            self.compare_all(caller, vec![(old.map(|old| Arc::new(old).into()), new, content)], &Unstored::new())
                .await?,
        )
    }

    /// Compares records with others that need not be stored, and so come with their content.
    pub async fn compare_all(
        &mut self,
        caller: &Caller,
        pairs: Vec<(Option<Predecessor>, Record, Content)>,
        unstored: &Unstored,
    ) -> Result<Vec<RecordDiff>> {
        let old = Vec::from_iter(pairs.iter().map(|(old, ..)| old.as_ref()));
        let stored = old.iter().flatten().filter(|it| matches!(it.content, Known::Stored)).map(|it| &*it.record);
        let stored = Vec::from_iter(stored);
        let (newer, mut before) = (self.newer_details(&stored).await?, self.contents(&old).await?);
        for (old, content) in old.iter().zip(&mut before) {
            if let Some((details, content)) = old.and_then(|it| newer.get(&it.record.seq)).zip(content.as_mut()) {
                content.details = details.clone();
            }
        }
        let reader = caller.clone();
        let compare =
            move |((old, new, content), before): ((Option<Predecessor>, Record, Content), Option<Content>)| {
                let (from, inputs, tree) = match old.as_ref().zip(before.as_ref()) {
                    Some((old, content)) => {
                        (Some(old.record.number).filter(|it| *it > 0), &old.record.inputs[..], content.tree()?)
                    }
                    None => (None, &[][..], Manifests::default()),
                };
                let manifests = render::diff(&tree, &content.tree()?);
                let labels = from.and(old.as_ref()).map(|old| label_changes(&old.record.labels, &new.labels));
                let (labels, inputs) = (labels.unwrap_or_default(), input_changes(inputs, &new.inputs));
                let upgrades = upgrades::among(&inputs, &new);
                let unread = match old.as_ref().zip(before.as_ref()).filter(|_| !upgrades.is_empty()) {
                    Some((old, before)) => upgrades::unread(&reader, [(&old.record, before), (&new, &content)])?,
                    None => Vec::new(),
                };
                Ok((
                    RecordDiff { from, to: new.number, inputs, labels, charts: Vec::new(), unread, manifests },
                    upgrades,
                ))
            };
        let pairs = pairs.into_iter().zip(before).collect();
        let diffs: Vec<_> = self.compute(pairs, compare).await?.into_iter().collect::<store::Result<_>>()?;
        let charts =
            self.chart_changes(caller, diffs.iter().flat_map(|(_, it)| it).cloned().collect(), unstored).await?;
        let with_charts = |(diff, upgrades): (RecordDiff, Vec<_>)| RecordDiff {
            charts: upgrades.iter().filter_map(|it| charts.get(it)).cloned().collect(),
            ..diff
        };
        Ok(diffs.into_iter().map(with_charts).collect())
    }
}

/// What a record is compared with.
pub(super) struct Baseline {
    /// The record that was asked for. There is none before the first.
    pub asked: Option<Record>,
    /// If that one has been erased, the nearest before it that has not.
    pub nearest_intact: Option<Record>,
}

impl Baseline {
    /// Record `from`, or else the one before `new`.
    pub async fn find(db: &mut Connection, new: &Record, from: Option<Which>) -> Result<Baseline> {
        /// How far back to look for an intact record.
        const NEARBY: usize = 1000;
        let asked = match from.unwrap_or(Which::Number(new.number - 1)) {
            Which::Number(0) => None,
            which => Some(records::find(db, &new.key, which).await?),
        };
        let earlier = match asked.as_ref().filter(|it| it.erased) {
            Some(erased) => store::records::list(db, &new.key, Some(erased.number), NEARBY).await?,
            None => Vec::new(),
        };
        Ok(Baseline { asked, nearest_intact: earlier.into_iter().find(|it| !it.erased) })
    }

    /// The record that was asked for, or if it has been erased, an error that says which other to ask for.
    pub fn intact(self, new: &Record) -> Result<Option<Record>> {
        let Some(old) = self.asked.as_ref().filter(|it| it.erased) else { return Ok(self.asked) };
        let advice = match self.nearest_intact {
            Some(intact) => format!("?from={} for the nearest one before it", intact.number),
            None => "?from=0 for none, which shows every object as new".into(),
        };
        let (cause, number) = (records::erased(&new.key, old.number), new.number);
        Err(Error::Erased(format!("{cause}; `from` chooses another to compare record {number} with, as in {advice}")))
    }
}

pub(in crate::service) fn input_changes(old: &[RecordInput], new: &[RecordInput]) -> Vec<InputChange> {
    let (removed, added) = (only_in(old, new), only_in(new, old));
    let mut places = HashMap::<_, VecDeque<_>>::new();
    removed.iter().enumerate().for_each(|(at, input)| places.entry(identity(input)).or_default().push_back(at));
    let mut removed = Vec::from_iter(removed.into_iter().map(Some));
    let change = |input: &RecordInput, from, to| {
        let RecordInput { kind, namespace, name, .. } = input.clone();
        InputChange { kind, namespace, name, from, to }
    };
    let mut changes = Vec::new();
    for input in added {
        let from = places.get_mut(&identity(input)).and_then(|places| removed[places.pop_front()?].take()?.revision);
        changes.push(change(input, from, input.revision));
    }
    changes.extend(removed.into_iter().flatten().map(|input| change(input, input.revision, None)));
    changes
}

/// The inputs that were present in `these`, and are not in `others` at the same revision.
fn only_in<'a>(these: &'a [RecordInput], others: &[RecordInput]) -> Vec<&'a RecordInput> {
    let others: HashSet<_> = others.iter().map(|input| (identity(input), input.revision, input.digest)).collect();
    let is_new = |input: &&RecordInput| !others.contains(&(identity(input), input.revision, input.digest));
    these.iter().filter(|input| input.digest.is_some()).filter(is_new).collect()
}

fn identity(input: &RecordInput) -> (&str, Option<&Name>, &str) {
    (&input.kind, input.namespace.as_ref(), &input.name)
}
