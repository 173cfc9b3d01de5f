//! Where in a repository the fields of a prerendered application were written.
//!
//! A line that is added to a shared file moves the values of many applications, and changes none of them. So all that
//! depends on lines or commits is here, and a document that differs only in this gets no new revision.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Finding;

/// An explanation repeats a name for each field.
const LONGEST_FILE_NAME: usize = 4096;

/// The number of a file, a line and a column.
pub type Spot = (usize, u32, u32);

/// Its lists refer to each other by position. A position that a list lacks means nothing.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    pub files: Vec<String>,
    pub spots: Vec<Spot>,
    /// For each field, the spot where it was written, and then those that carried it.
    pub fields: Vec<Vec<usize>>,
    /// The spot of each error.
    pub errors: Vec<Option<usize>>,
    pub warnings: Vec<(Finding, Option<usize>)>,
    /// Of those that were applied together in this write.
    pub commits: Vec<Commit>,
    /// The spots that one of them changed, and which.
    pub blame: BTreeMap<usize, usize>,
    /// The one to credit with a field whose own spots none of them changed.
    pub commit: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Commit {
    pub id: String,
    pub author: String,
    pub subject: String,
}

impl Provenance {
    /// How many spots of one field count.
    pub const MOST_STEPS: usize = 16;

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let provenance: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match provenance.files.iter().any(|file| file.len() > LONGEST_FILE_NAME) {
            true => Err(format!("a file's name is longer than the limit of {LONGEST_FILE_NAME} bytes")),
            false => Ok(provenance),
        }
    }

    pub(super) fn written_at(&self, field: usize) -> Option<(&str, u32, Option<&Commit>)> {
        let spots = self.fields.get(field)?;
        let blamed = spots.iter().take(Self::MOST_STEPS).find(|spot| self.blame.contains_key(*spot));
        let spot = blamed.or(spots.first())?;
        let (file, line, _) = self.spots.get(*spot)?;
        let commit = self.blame.get(spot).or(self.commit.as_ref()).and_then(|commit| self.commits.get(*commit));
        Some((self.files.get(*file)?, *line, commit))
    }
}
