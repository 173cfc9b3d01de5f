//! Checking a whole history. It takes no [`crate::service::Caller`]: whoever can open the database can read all of it.

use std::collections::{BTreeSet, HashSet};

use crate::service::rendering::{Job, Loader, Rendered};
use crate::service::{Error, Result, Service};
use crate::store::{Audit, Connection, DatabaseUrl, Keys, OpenError, Progress, records, secret_paths};
use manifestry_engine::model::{Checkpoint, DocumentKey, PathId, Record};
use manifestry_engine::render::ENGINE;

const REPLAYED_AT_ONCE: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("the check could not be finished: {}", .0.in_full())]
    Interrupted(#[from] Error),
}

pub struct Verdict {
    pub audit: Audit,
    /// How many records were rendered again, if that was asked for.
    pub replayed: Option<u64>,
    /// The records of another engine that this one renders otherwise, which are no flaws.
    pub superseded: Vec<String>,
}

/// Writes nothing, and sees the database as it was at one moment, so servers can go on working.
pub async fn verify(
    url: &DatabaseUrl,
    keys: &Keys,
    checkpoints: &[Checkpoint],
    replay: bool,
    progress: Progress,
) -> Result<Verdict, VerifyError> {
    let db = &mut url.snapshot(keys).await?;
    db.progress = progress;
    let mut audit = Audit::of(db, checkpoints).await.map_err(Error::from)?;
    let (service, mut superseded) = (Service::new(&url.for_snapshots(), keys, Default::default()), Vec::new());
    if audit.flaws.is_empty() {
        service.check_credits(db, &mut audit).await?;
    }
    // Rendering from damaged rows would only repeat what is known.
    let replayed = match replay && audit.flaws.is_empty() {
        true => Some(service.replay_all(db, &mut audit, &mut superseded).await?),
        false => None,
    };
    Ok(Verdict { audit, replayed, superseded })
}

impl Service {
    async fn replay_all(&self, db: &mut Connection, audit: &mut Audit, superseded: &mut Vec<String>) -> Result<u64> {
        let (mut after, mut replayed) = (0, 0);
        let noted_since = secret_paths::noted_since(db).await?;
        loop {
            let page = records::after(db, after, REPLAYED_AT_ONCE).await?;
            let Some(last) = page.last() else { return Ok(replayed) };
            after = last.seq;
            db.progress.iter().for_each(|tell| tell("replays", page.len()));
            self.check_index(db, &page, audit).await?;
            let (direct, stored): (Vec<_>, Vec<_>) =
                page.iter().filter(|record| !record.erased).partition(|record| record.body().is_some());
            replayed += (direct.len() + stored.len()) as u64;

            let jobs = Vec::from_iter(stored.iter().copied().map(Job::recorded));
            let mut view = self.view_through(db).unmasked();
            let rendered = Loader::default().render_all(&mut view, jobs).await?;
            let mut outcomes = Vec::from_iter(rendered.into_iter().map(|outcome| outcome.map_err(Error::from)));
            for record in &direct {
                outcomes.push(view.render_again(record, false).await);
            }
            drop(view);
            let mut paths = Vec::new();
            for (record, mut outcome) in stored.into_iter().chain(direct).zip(outcomes) {
                if let Ok(rendered) = &mut outcome
                    && record.engine == ENGINE
                    && noted_since.is_some_and(|seq| record.seq > seq)
                {
                    paths.extend(rendered.secret_paths.drain(..).map(|(key, path)| (record.seq, key, path)));
                }
                judge(record, outcome, audit, superseded)?;
            }
            check_secret_paths(db, &paths, audit).await?;
        }
    }
}

/// Each is a record's `seq`, and where a value is that reached one of its Secrets.
async fn check_secret_paths(
    db: &mut Connection,
    paths: &[(u64, DocumentKey, PathId)],
    audit: &mut Audit,
) -> Result<()> {
    let keys = HashSet::<_>::from_iter(paths.iter().map(|(_, key, _)| key));
    let noted = secret_paths::of(db, &Vec::from_iter(keys)).await?;
    let missing = paths.iter().filter(|(_, key, path)| !noted.get(key).is_some_and(|it| it.covers(*path)));
    for (seq, key) in BTreeSet::from_iter(missing.map(|(seq, key, _)| (seq, key))) {
        audit.flaw(
            format!("secret_paths of records seq {seq}"),
            format!("a value of {key} is in a Secret, and not masked"),
        );
    }
    Ok(())
}

fn judge(record: &Record, outcome: Result<Rendered>, audit: &mut Audit, superseded: &mut Vec<String>) -> Result<()> {
    let what = match outcome {
        Ok(rendered) if rendered.content.manifests.digest == record.digest => return Ok(()),
        Ok(_) => "its inputs now render other bytes".to_owned(),
        Err(error @ Error::Rejected(_)) => format!("its inputs no longer render: {error}"),
        Err(error) => return Err(error),
    };
    let Record { seq, key, number, engine, .. } = record;
    let place = format!("records seq {seq} (record {number} of {key}, made by {engine})");
    if engine == ENGINE {
        audit.flaw(place, what)
    } else {
        superseded.push(format!("{place}: {what}"))
    }
    Ok(())
}
