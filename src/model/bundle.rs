//! Several named files in one request.
//!
//! Joined with `---`, a file that lacks its last line end would gain one, and errors would lose their files.
//! Each file is the byte 0x1E, its name as a JSON string, a line feed, and its text. YAML forbids that byte.

use std::sync::Arc;

const SEPARATOR: u8 = 0x1e;
/// Every diagnostic repeats its file's name.
const MAX_NAME_BYTES: usize = 4096;

/// `text` must have come through [`decode`](crate::value::stream::decode).
pub fn append(bundle: &mut Vec<u8>, name: &str, text: &str) {
    bundle.push(SEPARATOR);
    bundle.extend(serde_json::Value::from(name).to_string().bytes());
    bundle.push(b'\n');
    bundle.extend(text.bytes());
}

/// The files of a bundle. Any other body is one file with no name.
pub fn files(body: &[u8]) -> Vec<(Option<Arc<str>>, &[u8])> {
    let bundled = body.strip_prefix(&[SEPARATOR]).map(|rest| rest.split(|byte| *byte == SEPARATOR));
    bundled.and_then(|files| files.map(named).collect()).unwrap_or_else(|| vec![(None, body)])
}

fn named(file: &[u8]) -> Option<(Option<Arc<str>>, &[u8])> {
    let end = memchr::memchr(b'\n', file).filter(|end| *end <= MAX_NAME_BYTES)?;
    let name: String = serde_json::from_slice(&file[..end]).ok()?;
    Some((Some(name.into()), &file[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_texts_come_back_exactly() {
        let mut bundle = Vec::new();
        append(&mut bundle, "a\n\u{1e}\".yaml", "no: line end");
        append(&mut bundle, "empty", "");
        let expected = [(Some("a\n\u{1e}\".yaml".into()), &b"no: line end"[..]), (Some("empty".into()), &b""[..])];
        assert_eq!(files(&bundle), expected);
    }

    #[test]
    fn anything_else_is_one_file() {
        for body in [&b"a: b"[..], b"", b"\x1e", b"\x1enot json\n", b"\x1e\"a\"\n\x1e\"no line feed\""] {
            assert_eq!(files(body), [(None, body)]);
        }
    }
}
