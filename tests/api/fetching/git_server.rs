//! Repositories on disk, which git's own HTTP server serves on loopback.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::BASIC;
use super::mock::Reply;
use crate::support::receiver::{Received, Receiver};

pub struct GitServer {
    pub url: String,
    folder: TempDir,
    /// The bodies of the requests.
    asked: Arc<Mutex<Vec<String>>>,
}

impl GitServer {
    /// The repositories beneath `private/` need the password.
    pub fn start() -> GitServer {
        let (receiver, folder, asked) =
            (Receiver::start(), tempfile::tempdir().unwrap(), Arc::<Mutex<Vec<_>>>::default());
        let (url, root, noted) = (receiver.url.clone(), folder.path().to_owned(), asked.clone());
        std::thread::spawn(move || {
            for request in receiver.all() {
                noted.lock().unwrap().push(String::from_utf8_lossy(&request.body).into_owned());
                reply(&root, &request).send(request);
            }
        });
        GitServer { url, folder, asked }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Commits these files, and whatever else has changed, and gives the commit's id.
    pub fn commit(&self, repository: &str, files: &[(&str, &str)]) -> String {
        for (name, content) in files {
            let path = self.path(repository).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        for command in ["init -q -b main", "add --ignore-removal .", "commit -q --allow-empty -m change"] {
            self.git(repository, command);
        }
        self.git(repository, "rev-parse HEAD")
    }

    #[track_caller]
    pub fn git(&self, repository: &str, arguments: &str) -> String {
        let output = git().current_dir(self.path(repository)).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// How many requests there were since the last call, and how many of them asked for a commit's files.
    pub fn requests_and_fetches(&self) -> (usize, usize) {
        let asked = std::mem::take(&mut *self.asked.lock().unwrap());
        (asked.len(), asked.iter().filter(|body| body.contains("done")).count())
    }
}

fn git() -> Command {
    let mut command = Command::new("git");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
    command.args(["-c", "user.name=me", "-c", "user.email=me@example.com"]);
    command
}

fn reply(root: &Path, request: &Received) -> Reply {
    let header = |name: &str| request.headers.get(name).cloned().unwrap_or_default();
    if request.target.starts_with("/private/") && header("authorization") != BASIC {
        return Reply::new("401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"git\"", "");
    }
    let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
    let mut backend = git();
    backend.arg("http-backend").env("GIT_PROJECT_ROOT", root).envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("REQUEST_METHOD", if request.body.is_empty() { "GET" } else { "POST" }),
        ("PATH_INFO", path),
        ("QUERY_STRING", query),
        ("CONTENT_TYPE", &header("content-type")),
        ("HTTP_CONTENT_ENCODING", &header("content-encoding")),
        ("GIT_PROTOCOL", &header("git-protocol")),
    ]);
    let mut child = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&request.body).ok();
    let output = child.wait_with_output().unwrap().stdout;
    let end = memchr::memmem::find(&output, b"\r\n\r\n").unwrap();
    let head = String::from_utf8_lossy(&output[..end]);
    Reply::new(&head.strip_prefix("Status: ").map_or(format!("200 OK\r\n{head}"), str::to_owned), &output[end + 4..])
}
