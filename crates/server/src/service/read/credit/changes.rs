//! Who changed each field of a diff that spans several records.
//!
//! Going back from the newer end, a field was changed by the record after the first one in which it differs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Bound;
use std::sync::Arc;

use crate::service::read::records::erased;
use crate::service::rendering::Content;
use crate::service::view::{View, only};
use crate::service::{Caller, RecordDiff, Result, Service};
use crate::store::{self, records};
use manifestry_engine::model::{Byline, ChangedBy, DocumentKey, Record};
use manifestry_engine::render::{self, ChangeKind, FieldChange, ObjectChange};

const MOST_RECORDS: u32 = 1000;
/// Each takes a diff of its own.
const MOST_CHANGES: usize = 200;

impl Service {
    /// What an erased record, or one beyond the limits, may have changed is left without a name.
    pub(in crate::service) async fn credit_changes(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        diff: &mut RecordDiff,
    ) -> Result<()> {
        let (to, objects) = (diff.to, &mut diff.manifests.objects);
        let Some(from) = diff.from.filter(|from| from + 1 < to && !objects.is_empty()) else { return Ok(()) };
        let count = (to - from).min(MOST_RECORDS) as usize + 1;
        let mut steps = records::list(&mut *self.db_for(caller).await?, key, to.checked_add(1), count).await?;
        self.withhold_claims(caller, steps.iter_mut().map(Record::claims).collect()).await?;
        let Some(last) = steps.first() else { return Ok(()) };

        let mut view = self.view(caller);
        let content = view.content_of(last).await?;
        let last = Arc::new(view.compute_one(content, |content| content.tree()).await??);
        // An object's place and a field's, or none for the object as a whole.
        let mut open = Vec::new();
        for (at, object) in objects.iter().enumerate() {
            let whole = object.fields.is_empty().then_some(None);
            open.extend((0..object.fields.len()).map(Some).chain(whole).map(|field| (at, field)));
        }
        let mut has_skipped = false;
        for pair in steps.windows(2).filter(|pair| pair[0].changed).take(MOST_CHANGES) {
            let (step, before) = (&pair[0], &pair[1]);
            if before.erased {
                has_skipped = true;
                continue;
            }
            let (content, last) = (view.content_of(before).await?, last.clone());
            let compare = move |content: Content| Ok::<_, store::Error>(render::diff(&content.tree()?, &last).objects);
            let since = view.compute_one(content, compare).await??;
            let since = HashMap::<_, _>::from_iter(since.iter().map(|it| (name_of(it), Since::of(it))));
            let by = Byline::new(&step.attribution, step.created_at);
            let by = (!std::mem::take(&mut has_skipped)).then_some(ChangedBy { record: step.number, by });
            open.retain(|(object, field)| {
                let object = &mut objects[*object];
                let Some(since) = since.get(&name_of(object)) else { return true };
                match *field {
                    None if since.change == object.change => object.changed_by.clone_from(&by),
                    Some(at) if since.has(&object.fields[at]) => object.fields[at].changed_by.clone_from(&by),
                    _ => return true,
                }
                false
            });
            if open.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

impl View<'_> {
    async fn content_of(&mut self, record: &Record) -> Result<Content> {
        only(self.masked_contents(&[record]).await?)?.ok_or_else(|| erased(&record.key, record.number))
    }
}

fn name_of(object: &ObjectChange) -> (String, Option<String>) {
    (object.object.clone(), object.id.namespace.clone())
}

/// How an object differs between an earlier record and the newer end.
struct Since<'a> {
    change: ChangeKind,
    paths: BTreeSet<&'a str>,
    added: HashSet<&'a str>,
    reordered: HashSet<&'a str>,
}

impl<'a> Since<'a> {
    fn of(object: &'a ObjectChange) -> Since<'a> {
        let paths = |wanted: fn(ChangeKind) -> bool| {
            object.fields.iter().filter(move |field| wanted(field.change)).map(|field| field.path.as_str())
        };
        Since {
            change: object.change,
            paths: paths(|it| it != ChangeKind::Reordered).collect(),
            added: paths(|it| it == ChangeKind::Added).collect(),
            reordered: paths(|it| it == ChangeKind::Reordered).collect(),
        }
    }

    /// Whether the earlier record did not yet have the field as the newer end does.
    fn has(&self, FieldChange { path, change, .. }: &FieldChange) -> bool {
        let mut above = path.match_indices(['.', '[']).map(|(at, _)| &path[..at]);
        let longer = self.paths.range::<str, _>((Bound::Included(path.as_str()), Bound::Unbounded));
        let mut rests = longer.map_while(|other| other.strip_prefix(path.as_str()));
        let is_here_or_below = rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        // What came later with its parent was absent before, so it was not removed then.
        let came_with_parent = self.change == ChangeKind::Added || above.clone().any(|it| self.added.contains(it));
        match change {
            ChangeKind::Removed if came_with_parent => false,
            _ if came_with_parent || above.any(|it| self.paths.contains(it)) => true,
            ChangeKind::Reordered => self.reordered.contains(path.as_str()) || self.paths.contains(path.as_str()),
            _ => is_here_or_below,
        }
    }
}
