//! Getting charts and remote bases from small servers on loopback. `scripts/compare/fetching.py` uses larger ones.

#[cfg(unix)]
mod bases;
mod cache;
mod dependencies;
#[cfg(unix)]
pub mod git_server;
pub mod mock;
mod proxies;
mod registries;
mod repositories;
#[cfg(unix)]
mod reviews;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use flate2::write::GzEncoder;
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use self::mock::{Mock, Reply};

/// `me:s3cret`
const BASIC: &str = "Basic bWU6czNjcmV0";
const LOGIN: &str = "--username me --password s3cret";

/// Someone with a home folder of their own, which holds Helm's and Docker's files and the cache.
struct User(TempDir);

impl User {
    fn new() -> User {
        User(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_manifestry"));
        command.current_dir(self.0.path()).args(["template", "mine"]).args(arguments.split_whitespace()).env_clear();
        let folders =
            [("PATH", "bin"), ("HELM_CONFIG_HOME", "helm"), ("DOCKER_CONFIG", "docker"), ("MANIFESTRY_CACHE", "cache")];
        command.envs(folders.map(|(variable, name)| (variable, self.path(name))));
        command
    }

    /// The names of the objects, and the warnings.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert_eq!(output.status.code(), Some(code), "{stdout}{stderr}");
        assert!(!stderr.contains("s3cret"), "{stderr}");
        (Vec::from_iter(stdout.lines().filter_map(|line| line.strip_prefix("  name: "))).join(", "), stderr)
    }

    #[track_caller]
    fn gets(&self, arguments: &str, expected: &str) {
        assert_eq!(self.run(arguments, 0), (expected.into(), String::new()));
    }

    #[track_caller]
    fn is_told(&self, arguments: &str, expected: &str) {
        let (objects, error) = self.run(arguments, 1);
        assert!(objects.is_empty() && error.contains(expected), "{error}");
    }
}

const TEMPLATE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Chart.Name }} {{ .Chart.Version }}\n";

fn archive(name: &str, version: &str) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
    let about = format!("apiVersion: v2\nname: {name}\nversion: {version}\n");
    for (path, content) in [("Chart.yaml", about.as_str()), ("templates/map.yaml", TEMPLATE)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, format!("{name}/{path}"), content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Of one version of `web`.
fn index(version: &str, url: &str, digest: &str) -> Reply {
    Reply::ok(json!({"entries": {"web": [{"version": version, "urls": [url], "digest": digest}]}}).to_string())
}

/// Serves these versions of `web` beneath `/charts`.
pub fn repository(versions: &[&str]) -> Mock {
    let (mock, mut index) = (Mock::start(), "apiVersion: v1\nentries:\n  web:\n".to_owned());
    for version in versions {
        let bytes = archive("web", version);
        index += &format!("  - dependencies:\n    - version: 9.9.9\n    digest: {}\n", sha256(&bytes));
        index += &format!("    urls:\n    - web-{version}.tgz\n    - unused\n    version: {version}\n");
        mock.put(&format!("/charts/web-{version}.tgz"), Reply::ok(bytes));
    }
    mock.put("/charts/index.yaml", Reply::ok(index));
    mock
}
