//! A chart's files, and how many there may be.

use std::collections::BTreeMap;
use std::sync::Arc;

use manifestry_value::{Code, Fault};

/// By their paths within the chart, with `/` between folders.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Files(BTreeMap<String, Arc<Vec<u8>>>);

impl Files {
    /// As in Helm, a byte order mark is dropped.
    pub fn insert(&mut self, name: impl Into<String>, mut bytes: Vec<u8>) {
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
        }
        self.share(name, Arc::new(bytes));
    }

    /// Whether a path is in Git's own folder, which holds logins and every old secret. No chart is read with it.
    pub fn is_of_git(path: &str) -> bool {
        path.split('/').any(|part| part == ".git")
    }

    pub fn share(&mut self, name: impl Into<String>, bytes: Arc<Vec<u8>>) {
        self.0.insert(name.into(), bytes);
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(|bytes| &bytes[..])
    }

    pub fn shared(&self, name: &str) -> Option<&Arc<Vec<u8>>> {
        self.0.get(name)
    }

    /// The names that sort from `start` on.
    pub fn names_from(&self, start: String) -> impl Iterator<Item = &String> {
        self.0.range(start..).map(|(name, _)| name)
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Arc<Vec<u8>>)> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), bytes))
    }
}

/// What has been read of one chart, its packed subcharts included.
#[derive(Debug, Default)]
pub struct Allowance {
    files: usize,
    folders: usize,
    bytes: u64,
}

impl Allowance {
    pub const MAX_BYTES: u64 = 100 << 20;
    /// Helm's own bound.
    const MAX_FILE_BYTES: u64 = 5 << 20;
    const MAX_FILES: usize = 20_000;
    const MAX_NAME_BYTES: usize = 1024;

    /// Asked before a file is read.
    pub fn take(&mut self, name: &str, bytes: u64) -> Result<(), Fault> {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        let message = if name.len() > Self::MAX_NAME_BYTES {
            "a path in the chart is longer than the limit of 1,024 bytes".to_owned()
        } else if bytes > Self::MAX_FILE_BYTES {
            format!("the chart's file {name} is larger than the limit of 5 MiB")
        } else if self.bytes > Self::MAX_BYTES {
            "the chart is larger than the limit of 100 MiB unpacked".to_owned()
        } else if self.files > Self::MAX_FILES {
            "the chart has more than the limit of 20,000 files".to_owned()
        } else {
            return Ok(());
        };
        Err(Fault::new(Code::LimitExceeded, message))
    }

    /// Links on disk can make a few folders into millions.
    pub fn take_folder(&mut self) -> Result<(), Fault> {
        self.folders += 1;
        let too_many = || Fault::new(Code::LimitExceeded, "the chart has more than the limit of 20,000 folders");
        if self.folders > Self::MAX_FILES { Err(too_many()) } else { Ok(()) }
    }

    /// How much tar the remaining files may come in, with their headers and folders.
    pub(super) fn remaining_stream(&self) -> u64 {
        Self::MAX_BYTES.saturating_sub(self.bytes) + 2048 * Self::MAX_FILES.saturating_sub(self.files) as u64
    }

    /// Counts what an archive held besides its files.
    pub(super) fn take_overhead(&mut self, stream_bytes: u64, files: &Files) {
        let own: u64 = files.iter().map(|(_, bytes)| bytes.len() as u64 + 2048).sum();
        self.bytes = self.bytes.saturating_add(stream_bytes.saturating_sub(own));
    }
}
