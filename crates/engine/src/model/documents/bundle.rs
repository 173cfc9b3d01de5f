//! Several named files in one request.
//!
//! Joined with `---`, a file that lacks its last line end would gain one, and errors would lose their files.
//! Each file is the byte 0x1E, its name as a JSON string, a line feed, and its text. YAML forbids that byte.
//! A file that need not be text has a JSON object in place of the name, and its bytes in base64.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::model::Name;

const SEPARATOR: u8 = 0x1e;
/// Every diagnostic repeats its file's name.
const MAX_NAME_BYTES: usize = 4096;
const MAX_LABEL_BYTES: usize = 1 << 20;

/// `text` must have come through [`decode`](manifestry_value::stream::decode).
pub fn append(bundle: &mut Vec<u8>, name: &str, text: &str) {
    bundle.push(SEPARATOR);
    bundle.extend(serde_json::Value::from(name).to_string().bytes());
    bundle.push(b'\n');
    bundle.extend(text.bytes());
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    pub name: Option<String>,
    /// It is a chart that the client fetched for a pin, to be stored in this namespace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fetched_for: Option<Name>,
    /// It holds the objects of a live release, and no documents.
    #[serde(default, rename = "live", skip_serializing_if = "std::ops::Not::not")]
    pub is_live: bool,
    /// With `fetched_for`: the pin's repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// If it is an archive of kustomizations, the folders that are to be components.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

pub fn append_bytes(bundle: &mut Vec<u8>, label: &Label, bytes: &[u8]) {
    bundle.push(SEPARATOR);
    bundle.extend(serde_json::json!(label).to_string().bytes());
    bundle.push(b'\n');
    bundle.extend(BASE64_STANDARD.encode(bytes).bytes());
}

/// Any other body than a bundle is one file with no name.
pub fn files(body: &[u8]) -> Vec<(Label, Cow<'_, [u8]>)> {
    let bundled = body.strip_prefix(&[SEPARATOR]).map(|rest| rest.split(|byte| *byte == SEPARATOR));
    bundled.and_then(|files| files.map(labelled).collect()).unwrap_or_else(|| vec![(Label::default(), body.into())])
}

fn labelled(file: &[u8]) -> Option<(Label, Cow<'_, [u8]>)> {
    let end = memchr::memchr(b'\n', file).filter(|end| *end <= MAX_LABEL_BYTES)?;
    let (header, rest) = (&file[..end], &file[end + 1..]);
    let (label, bytes) = match serde_json::from_slice(header) {
        Ok(name) => (Label { name: Some(name), ..Label::default() }, rest.into()),
        Err(_) => (serde_json::from_slice(header).ok()?, BASE64_STANDARD.decode(rest).ok()?.into()),
    };
    let is_short = label.name.iter().chain(&label.repository).chain(&label.paths).all(|it| it.len() <= MAX_NAME_BYTES);
    is_short.then_some((label, bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(body: &[u8]) -> Vec<(Option<String>, Vec<u8>)> {
        files(body).into_iter().map(|(label, bytes)| (label.name, bytes.into_owned())).collect()
    }

    #[test]
    fn names_and_texts_come_back_exactly() {
        let mut bundle = Vec::new();
        append(&mut bundle, "a\n\u{1e}\".yaml", "no: line end");
        append(&mut bundle, "empty", "");
        let expected =
            [(Some("a\n\u{1e}\".yaml".into()), b"no: line end".to_vec()), (Some("empty".into()), Vec::new())];
        assert_eq!(named(&bundle), expected);
    }

    #[test]
    fn anything_else_is_one_file() {
        for body in [&b"a: b"[..], b"", b"\x1e", b"\x1enot json\n", b"\x1e\"a\"\n\x1e\"no line feed\""] {
            assert_eq!(named(body), [(None, body.to_vec())]);
        }
    }
}
