//! Copying every row of one database into another, of either kind.

use super::driver::scan::{self, Progress, Scan};
use super::driver::sealing::{Keys, in_use};
use super::tables::{erasures, events};
use super::{Connection, DatabaseUrl, Error, OpenError};
use manifestry_engine::model::Checkpoint;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("nothing was copied: the target is not empty, since its table {0} has rows")]
    NotEmpty(&'static str),
    #[error("nothing was copied: reading failed: {0}")]
    Reading(Error),
    #[error("nothing was copied: writing failed: {0}")]
    Writing(Error),
}

pub struct Copied {
    pub rows: usize,
    pub head: Checkpoint,
}

/// Reads one snapshot and writes one transaction, so the target gets a whole history or stays empty.
///
/// Content is opened with `from_keys`, and sealed with the first of `to_keys` if there is one.
pub async fn copy(
    from: &DatabaseUrl,
    from_keys: &Keys,
    to: &DatabaseUrl,
    to_keys: &Keys,
    progress: Progress,
) -> Result<Copied, CopyError> {
    use CopyError::Writing;

    let source = &mut from.snapshot(from_keys).await?;
    source.progress = progress;
    // Before migrating, so that a database which is named by mistake stays as it is.
    if let Ok(mut existing) = to.snapshot(to_keys).await
        && scan::count(&mut existing, "events").await.map_err(Writing)? > 0
    {
        return Err(CopyError::NotEmpty("events"));
    }
    to.migrate().await?;
    let mut target = to.patient_connection(to_keys).await.map_err(Writing)?;
    target.begin_write().await.map_err(Writing)?;
    admit(&mut target, from_keys).await.map_err(|error| OpenError::of(&to.to_string(), error))?;
    let rows = copy_tables(source, &mut target).await?;
    let (head, _) = events::head(&mut target).await.map_err(Writing)?;
    target.commit().await.map_err(Writing)?;
    // So that an SQLite target is whole in its one file. If this fails, its log holds the rest.
    let _ = erasures::scrub(&mut target).await;
    Ok(Copied { rows, head })
}

async fn admit(target: &mut Connection, given: &Keys) -> Result<(), Error> {
    let decrypts = given.writing().is_some() && target.keys.writing().is_none();
    if decrypts && !in_use::list(target).await?.is_empty() {
        return Err(Error::Unavailable("the target is encrypted, so --decrypt cannot write to it".into()));
    }
    in_use::admit(target).await
}

async fn copy_tables(source: &mut Connection, target: &mut Connection) -> Result<usize, CopyError> {
    use CopyError::{NotEmpty, Reading, Writing};

    let mut scans = Scan::of_every_table(target).await.map_err(Writing)?;
    // Each database has keys of its own.
    scans.retain(|scan| scan.table.name != in_use::TABLE);
    for Scan { table, .. } in &scans {
        if scan::count(target, table.name).await.map_err(Writing)? > 0 {
            return Err(NotEmpty(table.name));
        }
    }
    let mut rows = 0;
    for mut scan in scans {
        while let mut page = scan.next_page(source).await.map_err(Reading)?
            && !page.is_empty()
        {
            rows += page.len();
            page.iter_mut().try_for_each(|row| source.keys.open_row(scan.table, row)).map_err(Reading)?;
            scan.table.insert(target, page).await.map_err(Writing)?;
        }
    }
    Ok(rows)
}
