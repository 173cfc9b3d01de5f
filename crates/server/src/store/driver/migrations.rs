//! The files of `migrations/`, built into the program. They are listed by hand because `sqlx::migrate!` would
//! compile sqlx and SQLite a second time.

use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

/// One change of the tables, as it is written for each database.
struct Step {
    version: i64,
    description: &'static str,
    sqlite: &'static str,
    postgres: &'static str,
}

macro_rules! step {
    ($version:literal, $description:literal, $file:literal) => {
        Step {
            version: $version,
            description: $description,
            sqlite: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations/sqlite/", $file)),
            postgres: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations/postgres/", $file)),
        }
    };
}

/// A new migration gets a line at the end.
const STEPS: &[Step] = &[
    // Version, description, file.
    step!(1, "initial", "0001_initial.sql"),
    step!(2, "sealing keys", "0002_sealing_keys.sql"),
    step!(3, "versions", "0003_versions.sql"),
    step!(4, "owners and search", "0004_owners_and_search.sql"),
    step!(5, "safety", "0005_safety.sql"),
    step!(6, "repositories", "0006_repositories.sql"),
    step!(7, "identity", "0007_identity.sql"),
    step!(8, "policy lists", "0008_policy_lists.sql"),
];

pub(super) const LATEST: i64 = STEPS[STEPS.len() - 1].version;

/// What queries read of a record, with the migration before which it is null.
pub(super) const LATER_FIELDS: [(&str, i64); 3] =
    [("r.delivered", 6), ("(SELECT p.inputs FROM policy_lists p WHERE p.digest = r.policies)", 8), ("r.policies", 8)];

/// The oldest tables that `verify` and `copy` read as they are, so that a backup can be checked without changing it.
pub(super) const OLDEST_READABLE: i64 = 1;

pub(super) fn sqlite() -> Migrator {
    migrator(|step| step.sqlite)
}

pub(super) fn postgres() -> Migrator {
    migrator(|step| step.postgres)
}

fn migrator(text: fn(&Step) -> &'static str) -> Migrator {
    let migration = |step: &Step| {
        Migration::new(step.version, step.description.into(), MigrationType::Simple, text(step).into_sql_str(), false)
    };
    Migrator::with_migrations(STEPS.iter().map(migration).collect())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[tokio::test]
    async fn the_list_is_what_sqlx_reads_from_the_folders() {
        let facts = |migrator: &Migrator| -> Vec<_> {
            migrator.iter().map(|it| (it.version, it.description.clone(), it.checksum.clone(), it.no_tx)).collect()
        };
        for (folder, listed) in [("sqlite", sqlite()), ("postgres", postgres())] {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("migrations").join(folder);
            let read = Migrator::new(folder).await.unwrap();
            assert_eq!(facts(&listed), facts(&read));
            assert_eq!(read.iter().last().unwrap().version, LATEST);
        }
    }
}
