//! `init`, `render`, `explain` and `diff --base`, in real Git repositories.

mod bounds;
mod documents;
mod formats;
mod history;
mod init;
mod parts;
mod random;
mod rendering;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::support::{Ran, manifestry_in, repository};

/// A work tree in the folder `checkout`, with room beside it.
struct Checkout(TempDir);

impl Checkout {
    fn empty() -> Self {
        let checkout = Self(tempfile::tempdir().unwrap());
        fs::create_dir(checkout.path("")).unwrap();
        checkout.sh("git init -qb main");
        checkout
    }

    /// With a folder of `examples` as its first commit.
    fn of(example: &str) -> Self {
        let checkout = Self::empty();
        checkout.sh(&format!("cp -R '{}'/. .", repository("examples").join(example).display()));
        checkout.commit();
        checkout
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("checkout").join(path)
    }

    #[track_caller]
    fn sh(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.path("")).env_clear().env("PATH", std::env::var("PATH").unwrap());
        shell
            .envs(["AUTHOR", "COMMITTER"].map(|role| (format!("GIT_{role}_NAME"), "Ada")))
            .env("EMAIL", "ada@example.com");
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn commit(&self) {
        self.sh("git add -A; git commit -q --allow-empty -m change");
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn append(&self, path: &str, text: &str) {
        self.write(path, &(self.read(path) + text));
    }

    #[track_caller]
    fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} has no {old:?}");
        self.write(path, &self.read(path).replace(old, new));
    }

    fn run(&self, command: &str) -> Ran {
        manifestry_in(&self.path(""), &Vec::from_iter(command.split(' ')), b"")
    }

    /// All that it prints.
    #[track_caller]
    fn expect(&self, command: &str, code: i32) -> String {
        let Ran { code: own, stdout, stderr } = self.run(command);
        assert_eq!(own, Some(code), "{command}:\n{stdout}{stderr}");
        stdout + &stderr
    }

    /// Of what is not committed.
    #[track_caller]
    fn review(&self, code: i32) -> Json {
        self.review_with("--base HEAD", code)
    }

    #[track_caller]
    fn review_with(&self, flags: &str, code: i32) -> Json {
        let ran = self.run(&format!("diff {flags} -o json"));
        assert_eq!(ran.code, Some(code), "{}{}", ran.stdout, ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }
}

/// These fields of each item, as one line.
fn rows(items: &Json, pointers: &[&str]) -> Vec<String> {
    let cell = |value: &Json| value.as_str().map_or_else(|| value.to_string(), String::from);
    let row = |item: &Json| {
        Vec::from_iter(pointers.iter().filter_map(|it| item.pointer(&format!("/{it}"))).map(cell)).join(" ")
    };
    items.as_array().unwrap().iter().map(row).collect()
}

const NONE: [&str; 0] = [];
const ARGO: &str = "gitops/argo-cd";
const FLUX: &str = "gitops/flux";
const PROD_VALUES: &str = "charts/shop/values-prod.yaml";
const TEMPLATE: &str = "charts/shop/templates/shop.yaml";
const PROD: &str = "clusters/prod/applications.yaml";

/// An Application to add to a file.
fn application(name: &str, namespace: &str, source: &str) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  project: default\n  \
         destination: {{name: in-cluster, namespace: {namespace}}}\n  \
         source: {{repoURL: 'https://git.example.com/acme/deploy', {source}}}\n"
    )
}
