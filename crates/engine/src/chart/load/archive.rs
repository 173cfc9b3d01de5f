//! A chart as a `.tgz`. It is read in memory, and nothing in it ever becomes a path on disk.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::{Allowance, Files, Metadata};
use manifestry_value::{Code, Fault};

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// False only for a sound archive of something else.
pub fn may_hold_chart(bytes: &[u8]) -> bool {
    let mut archive = tar::Archive::new(MultiGzDecoder::new(bytes).take(Allowance::MAX_BYTES));
    let is_metadata = |path: &[u8]| path.ends_with(b"Chart.yaml");
    archive.entries().map_or(true, |mut all| all.any(|entry| entry.map_or(true, |it| is_metadata(&it.path_bytes()))))
}

pub fn unpack(bytes: &[u8], allowance: &mut Allowance) -> Result<Files, Fault> {
    if !is_archive(bytes) {
        return Err(invalid("this is not a chart's archive: it does not start as a gzip file does"));
    }
    // Headers can be as large as files, and the tar reader holds them whole.
    let limit = allowance.remaining_stream();
    let mut stream = MultiGzDecoder::new(bytes).take(limit);
    let files = read_entries(&mut stream, allowance);
    if stream.limit() == 0 {
        return Err(Fault::new(Code::LimitExceeded, "the chart is larger than the limit of 100 MiB unpacked"));
    }
    files.inspect(|files| allowance.take_overhead(limit - stream.limit(), files))
}

/// The archive that Helm installs, with the files in the folder `name`. The same files give the same bytes.
pub fn pack(name: &str, files: &Files) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default()));
    for (path, bytes) in files.iter() {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, format!("{name}/{path}"), &bytes[..])?;
    }
    archive.into_inner()?.finish()
}

/// The same chart with each packed subchart as a folder, as `helm package` leaves it. No time stamp is then in it.
pub fn unpack_subcharts(files: &Files, allowance: &mut Allowance) -> Result<Files, Fault> {
    let (mut flat, mut waiting) = (Files::default(), vec![(String::new(), files.clone())]);
    let mut folders = std::collections::HashSet::new();
    while let Some((prefix, files)) = waiting.pop() {
        let (packed, plain): (Vec<_>, Vec<_>) = files.iter().partition(|(name, _)| is_packed_subchart(name));
        for (name, bytes) in plain {
            folders.extend(name.match_indices('/').map(|(end, _)| format!("{prefix}{}", &name[..end])));
            flat.share(format!("{prefix}{name}"), bytes.clone());
        }
        for (name, bytes) in packed {
            let path = format!("{prefix}{name}");
            allowance.take(&path, 0)?;
            let inner =
                unpack(bytes, allowance).map_err(|it| Fault { message: format!("{path}: {}", it.message), ..it })?;
            let (parent, _) = path.rsplit_once('/').unwrap_or_default();
            let own = format!("{parent}/{}", Metadata::read(&inner, &path)?.name);
            // Two versions of one chart can lie side by side.
            let mut names = [own, path.trim_end_matches(".tgz").to_owned(), format!("{path}.d")].into_iter();
            let folder = names.find(|name| folders.insert(name.clone()));
            waiting.push((folder.ok_or_else(|| invalid(format!("{path} is in the chart twice")))? + "/", inner));
        }
    }
    Ok(flat)
}

/// Whether the path is `charts/x.tgz`, within any number of `charts/y/`.
fn is_packed_subchart(path: &str) -> bool {
    let parts = Vec::from_iter(path.split('/'));
    let is_subchart = |pair: &[&str]| matches!(pair, ["charts", name] if !name.starts_with(['_', '.']));
    path.ends_with(".tgz") && parts.chunks(2).all(is_subchart)
}

fn read_entries(stream: impl Read, allowance: &mut Allowance) -> Result<Files, Fault> {
    let broken = |error: io::Error| invalid(format!("the chart's archive is damaged or cut short: {error}"));
    let (mut archive, mut files) = (tar::Archive::new(stream), Files::default());
    for entry in archive.entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        match entry.header().entry_type() {
            EntryType::Directory | EntryType::XGlobalHeader | EntryType::XHeader => continue,
            _ if path.ends_with('/') || Files::is_of_git(&path) => continue,
            kind => {
                allowance.take(&path, entry.size())?;
                if !kind.is_file() {
                    return Err(invalid(format!("{path} in the chart's archive is a link or a device, not a file")));
                }
            }
        }
        // macOS' tar puts the attributes of the chart's folder beside it.
        if path.starts_with("._") && !path.contains('/') {
            continue;
        }
        let mut bytes = vec![0; entry.size() as usize];
        entry.read_exact(&mut bytes).map_err(broken)?;
        files.insert(within_chart(&path)?, bytes);
    }
    Ok(files)
}

/// The path without the one folder that holds the chart.
fn within_chart(path: &str) -> Result<String, Fault> {
    let outside = || invalid(format!("{path} in the chart's archive is outside the chart's folder"));
    let (_, inner) = path.split_once('/').filter(|(top, _)| !matches!(*top, "" | "..")).ok_or_else(outside)?;
    let has_drive = matches!(inner.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    if inner.starts_with('/') || has_drive {
        return Err(outside());
    }
    let mut parts = Vec::new();
    for part in inner.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => _ = parts.pop().ok_or_else(outside)?,
            _ => parts.push(part),
        }
    }
    if parts.is_empty() { Err(outside()) } else { Ok(parts.join("/")) }
}

fn invalid(message: impl Into<String>) -> Fault {
    Fault::new(Code::InvalidDocument, message)
}
