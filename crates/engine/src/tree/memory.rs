//! A tree in memory. Its folders are those that its files are in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Entry, Tree, join};
use manifestry_value::limits::{MAX_INPUT_BYTES, input_too_large};
use manifestry_value::{Code, Fault};

#[derive(Debug, Clone, Default)]
pub struct Memory(BTreeMap<String, Arc<Vec<u8>>>);

impl Memory {
    /// A relative path starts at the root.
    pub fn insert(&mut self, path: &str, bytes: impl Into<Arc<Vec<u8>>>) {
        self.0.insert(join("/", path), bytes.into());
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The rest of each path within `folder`.
    fn within(&self, folder: &str) -> impl Iterator<Item = &str> {
        let start = format!("{}/", folder.trim_end_matches('/'));
        self.0.range(start.clone()..).map_while(move |(path, _)| path.strip_prefix(&start))
    }
}

impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (join("/", path.as_ref()), Arc::new(bytes.into()))).collect())
    }
}

impl Tree for Memory {
    fn find(&self, path: &str) -> Result<Option<Entry>, Fault> {
        let is_file = self.0.contains_key(path);
        let exists = is_file || self.within(path).next().is_some();
        Ok(exists.then(|| Entry { path: path.to_owned(), is_folder: !is_file }))
    }

    fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, Fault> {
        match self.0.get(path) {
            Some(bytes) if bytes.len() > MAX_INPUT_BYTES => Err(input_too_large()),
            Some(bytes) => Ok(bytes.clone()),
            None => Err(Fault::new(Code::NotFound, format!("there is no file {}", self.shown(path)))),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Fault> {
        let names = BTreeSet::from_iter(self.within(folder).filter_map(|rest| rest.split('/').next()));
        Ok(names.into_iter().map(String::from).collect())
    }
}
