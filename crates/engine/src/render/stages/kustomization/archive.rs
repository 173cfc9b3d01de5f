//! A snapshot as a `.tgz`. It is read in memory, and nothing in it ever becomes a path on disk.
//!
//! Unlike a chart's archive it has no one top folder, may have links, and keeps every byte of its files.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};

use super::Snapshot;
use crate::chart::{Allowance, Files};
use crate::kustomize::FILE_NAMES;
use crate::tree;
use manifestry_value::limits::MAX_INPUT_BYTES;
use manifestry_value::{Code, Fault};

const MAX_PATH_BYTES: usize = 1024;

impl Snapshot {
    /// Whether an archive has a kustomization. One with a `Chart.yaml` in a top folder is a chart, unless `is_wanted`.
    pub(crate) fn is_in(archive: &[u8], is_wanted: bool) -> bool {
        let mut archive = tar::Archive::new(MultiGzDecoder::new(archive).take(Allowance::MAX_BYTES));
        let mut has_one = false;
        for entry in archive.entries().into_iter().flatten().map_while(Result::ok) {
            let path = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
            if !is_wanted && path.split_once('/').is_some_and(|(_, rest)| rest == "Chart.yaml") {
                return false;
            }
            has_one |= path.rsplit('/').next().is_some_and(|name| FILE_NAMES.contains(&name));
        }
        has_one
    }

    /// Also gives the size that it unpacked to.
    pub(crate) fn unpack(archive: &[u8]) -> Result<(Snapshot, u64), Fault> {
        // Headers count too, so this also bounds the number of files.
        let mut stream = MultiGzDecoder::new(archive).take(Allowance::MAX_BYTES);
        let snapshot = read_entries(&mut stream);
        if stream.limit() == 0 {
            return Err(Fault::new(Code::LimitExceeded, "the archive is larger than the limit of 100 MiB unpacked"));
        }
        Ok((snapshot?, Allowance::MAX_BYTES - stream.limit()))
    }

    /// The same files give the same bytes.
    pub fn pack(&self) -> io::Result<Vec<u8>> {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::default()));
        let header = |kind, size: usize| {
            let mut header = Header::new_gnu();
            header.set_entry_type(kind);
            header.set_size(size as u64);
            header.set_mode(0o600);
            header
        };
        for (path, bytes) in self.files.iter() {
            archive.append_data(&mut header(EntryType::Regular, bytes.len()), path, &bytes[..])?;
        }
        for (path, target) in &self.links {
            let target = tree::relative(tree::parent(&format!("/{path}")), &format!("/{target}"));
            archive.append_link(&mut header(EntryType::Symlink, 0), path, target)?;
        }
        archive.into_inner()?.finish()
    }
}

fn read_entries(stream: impl Read) -> Result<Snapshot, Fault> {
    let invalid = |message: String| Fault::new(Code::InvalidDocument, message);
    let broken = |error: io::Error| invalid(format!("the archive is damaged or cut short: {error}"));
    let (mut archive, mut snapshot) = (tar::Archive::new(stream), Snapshot::default());
    for entry in archive.entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let (kind, written) = (entry.header().entry_type(), String::from_utf8_lossy(&entry.path_bytes()).into_owned());
        let target = entry.link_name_bytes().map(|it| String::from_utf8_lossy(&it).into_owned()).unwrap_or_default();
        if written.len().max(target.len()) > MAX_PATH_BYTES {
            return Err(Fault::new(
                Code::LimitExceeded,
                "a path in the archive is longer than the limit of 1,024 bytes",
            ));
        }
        if !(kind.is_file() || kind.is_symlink() || kind.is_hard_link()) || Files::is_of_git(&written) {
            continue;
        }
        let path = within("", &written).filter(|path| !path.is_empty());
        let path = path.ok_or_else(|| invalid(format!("{written:?} in the archive lies outside of it")))?;
        if !kind.is_file() {
            // A link that leads out is as good as none.
            let folder = path.rsplit_once('/').filter(|_| kind.is_symlink()).unwrap_or_default().0;
            snapshot.links.extend(within(folder, &target).map(|target| (path.clone(), target)));
        } else if entry.size() > MAX_INPUT_BYTES as u64 {
            return Err(Fault::new(Code::LimitExceeded, format!("{path} is larger than the limit of 32 MiB")));
        } else {
            let mut bytes = vec![0; entry.size() as usize];
            entry.read_exact(&mut bytes).map_err(broken)?;
            snapshot.files.share(path, bytes.into());
        }
    }
    Ok(snapshot)
}

/// Where `relative` leads from `folder`, unless that is out of the archive.
fn within(folder: &str, relative: &str) -> Option<String> {
    let path = tree::join(&format!("/?/{folder}"), relative);
    tree::is_within(&path, "/?").then(|| path["/?".len()..].trim_start_matches('/').to_owned())
}
