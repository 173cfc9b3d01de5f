//! Git's objects: their names, and their content as it is stored, which no filter has touched.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::{Mutex, PoisonError};

use sha1::{Digest as _, Sha1};

use crate::cli::git::Git;
use manifestry_engine::model::Digest;
use manifestry_value::limits::MAX_INPUT_BYTES;

/// One `git cat-file` serves all reads. It starts with the first.
pub(super) struct Blobs {
    git: Git,
    reader: Mutex<Option<Child>>,
}

impl Blobs {
    pub fn new(git: Git) -> Self {
        Self { git, reader: Mutex::default() }
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let mut child = match reader.take() {
            Some(child) => child,
            None => {
                let mut command = self.git.command();
                command
                    .args(["cat-file", "--batch"])
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .stderr(Stdio::null());
                command.spawn()?
            }
        };
        let bytes = ask(&mut child, name);
        // After a failure it may be in the middle of an answer.
        if bytes.is_ok() {
            *reader = Some(child)
        } else {
            end(child)
        }
        bytes
    }
}

fn ask(child: &mut Child, name: &str) -> io::Result<Vec<u8>> {
    let (input, output) = child.stdin.as_mut().zip(child.stdout.as_mut()).ok_or(io::ErrorKind::BrokenPipe)?;
    input.write_all(format!("{name}\n").as_bytes())?;
    let (mut output, mut header) = (BufReader::new(output), String::new());
    output.read_line(&mut header)?;
    let size = header.trim_end().strip_prefix(name).and_then(|rest| rest.strip_prefix(" blob ")?.parse::<usize>().ok());
    let size = size.ok_or_else(|| io::Error::other("this clone lacks its content; clone without --filter"))?;
    if size > MAX_INPUT_BYTES {
        return Err(io::Error::other("it is larger than the limit of 32 MiB"));
    }
    let mut bytes = vec![0; size + 1];
    output.read_exact(&mut bytes)?;
    bytes.pop();
    Ok(bytes)
}

fn end(mut child: Child) {
    child.kill().and_then(|()| child.wait()).ok();
}

impl Drop for Blobs {
    fn drop(&mut self) {
        self.reader.get_mut().ok().and_then(Option::take).into_iter().for_each(end);
    }
}

/// Whether Git gives this name to a file with these bytes.
pub(super) fn is_name_of(name: &str, bytes: &[u8]) -> bool {
    let header = format!("blob {}\0", bytes.len());
    if name.len() == 64 {
        return Digest::of([header.as_bytes(), bytes].concat()).hex() == name;
    }
    let hash = Sha1::new().chain_update(header).chain_update(bytes).finalize();
    hash.iter()
        .enumerate()
        .all(|(at, byte)| name.get(2 * at..2 * at + 2).is_some_and(|it| u8::from_str_radix(it, 16) == Ok(*byte)))
}
