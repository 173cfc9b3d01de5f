//! `manifestry kustomize` with remote bases, files and charts.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::git_server::GitServer;
use super::mock::{Mock, Reply};
use super::{User, repository};
use crate::support::receiver::Receiver;

const KUSTOMIZATION: &str = "kustomization.yaml";

fn config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}

fn uses(entry: &str) -> String {
    format!("resources:\n- {entry:?}\n")
}

/// A commit whose folder `base` builds a ConfigMap of this name.
fn publish(server: &GitServer, repository: &str, name: &str) -> String {
    server.commit(repository, &[("base/kustomization.yaml", &uses("map.yaml")), ("base/map.yaml", &config_map(name))])
}

impl User {
    fn kustomize(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_manifestry"));
        command.current_dir(self.0.path()).arg("kustomize").args(arguments).env_clear();
        command
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.0.path())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        // Without https, so that nothing leaves this machine. What a user allows still runs no command.
        command.env("GIT_ALLOW_PROTOCOL", "http:ssh:file:ext").env("GIT_SSH", self.path("ssh"));
        command.env("MANIFESTRY_CACHE", self.path("cache")).env("TMPDIR", self.path("tmp"));
        command
    }

    fn write_program(&self, name: &str, script: &str) {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// The objects' names, or else the error.
    fn builds(&self, kustomization: &str) -> Result<String, String> {
        self.write("app/kustomization.yaml", kustomization);
        names(self.kustomize(&["app", "--enable-helm", "--load-restrictor=LoadRestrictionsNone"]))
    }

    #[track_caller]
    fn is_refused(&self, kustomization: &str, expected: &str) {
        let error = self.builds(kustomization).expect_err(kustomization);
        assert!(error.contains(expected), "{kustomization}\n{error}");
    }
}

fn names(mut command: Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    match output.status.code() {
        Some(0) => Ok(Vec::from_iter(stdout.lines().filter_map(|line| line.strip_prefix("  name: "))).join(", ")),
        Some(1) if stdout.is_empty() => Err(stderr),
        code => panic!("{code:?}: {stdout}{stderr}"),
    }
}

#[test]
fn every_form_of_address_is_fetched() {
    let (user, server) = (User::new(), GitServer::start());
    publish(&server, "acme/web", "one");
    symlink("web", server.path("acme/web.git")).unwrap();
    publish(&server, "acme/shop/_git/web", "azure");
    let (url, folder) = (&server.url, server.path("").display().to_string());
    user.write(".gitconfig", format!("[url \"{url}/\"]\n\tinsteadOf = https://github.com/\n"));
    // It stands in for ssh, and runs the server's side here.
    user.write_program("ssh", &format!("for last; do :; done; cd {folder} && exec sh -c \"$last\""));
    for (address, expected) in [
        (format!("{url}/acme/web/base"), "one"),
        (format!("{url}/acme/web//base?timeout=1m&submodules=false"), "one"),
        (format!("git::{url}/acme/web.git/base?timeout={}", u64::MAX), "one"),
        (format!("{url}/acme/shop/_git/web/base"), "azure"),
        ("github.com/acme/web/base".into(), "one"),
        ("git@localhost:acme/web/base".into(), "one"),
        (format!("ssh://git@localhost{folder}acme/web//base"), "one"),
        (format!("file://{folder}acme/web//base"), "one"),
    ] {
        assert_eq!(user.builds(&uses(&address)), Ok(expected.into()), "{address}");
    }
    assert_eq!(names(user.kustomize(&[&format!("{url}/acme/web/base?ref=main")])), Ok("one".into()));
    user.is_refused(&uses(&format!("{url}/acme/web/other")), "app/kustomization.yaml:2");
}

#[test]
fn a_name_is_looked_up_each_time_and_a_commit_is_fetched_once() {
    let (user, server) = (User::new(), GitServer::start());
    let first = publish(&server, "acme/web", "one");
    server.git("acme/web", "tag -a -m release v1");
    publish(&server, "acme/web", "two");
    // As for git, the tag wins.
    server.git("acme/web", "branch v1");
    let at = |query: &str| {
        let built = user.builds(&uses(&format!("git::{}/acme/web/base?{query}", server.url))).unwrap();
        (built, server.requests_and_fetches().1)
    };
    assert_eq!(at("ref=v1&version=main"), ("one".into(), 1));
    assert_eq!(at("ref=v1"), ("one".into(), 0));
    assert_eq!(at("version=main"), ("two".into(), 1));
    assert_eq!(at(""), ("two".into(), 0));
    publish(&server, "acme/web", "three");
    assert_eq!(at("ref=main"), ("three".into(), 1));

    // A damaged copy is not believed.
    for folder in fs::read_dir(user.path("cache/folders")).unwrap() {
        fs::write(folder.unwrap().path().join("base/map.yaml"), "").unwrap();
    }
    assert_eq!(at(&format!("ref={first}")), ("one".into(), 1));
    user.builds(&uses(&format!("git::{}/acme/web/base?ref={first}", server.url))).unwrap();
    assert_eq!(server.requests_and_fetches(), (0, 0));
    user.is_refused(&uses(&format!("{}/acme/web/base?ref=v2", server.url)), "cannot fetch \"v2\"");
    assert_eq!(fs::read_dir(user.path("cache/partial")).unwrap().count(), 0);
}

#[test]
fn it_works_in_a_hook_and_without_a_cache() {
    let (user, server) = (User::new(), GitServer::start());
    publish(&server, "acme/web", "one");
    let own = publish(&server, "own", "own");
    user.write("cache", "a file, so that nothing can be written beneath it");
    let mut command = user.kustomize(&[&format!("{}/acme/web/base", server.url)]);
    command.env("GIT_DIR", server.path("own/.git")).env("GIT_INDEX_FILE", server.path("own/.git/index"));
    assert_eq!(names(command), Ok("one".into()));
    assert_eq!((server.git("own", "rev-parse HEAD"), server.git("own", "status --short")), (own, String::new()));
    assert_eq!(fs::read_dir(user.path("tmp")).unwrap().count(), 0);
}

#[test]
fn the_users_credentials_are_used_and_never_shown_or_kept() {
    let (user, server) = (User::new(), GitServer::start());
    publish(&server, "private/web", "one");
    let address = format!("{}/private/web/base", server.url);
    user.is_refused(&uses(&address), "cannot fetch \"HEAD\"");

    let with_login = address.replace("://", "://me:s3cret@");
    let explained = user.kustomize(&[&with_login, "--explain"]).output().unwrap().stdout;
    let explained = String::from_utf8(explained).unwrap();
    assert!(explained.contains(&format!("# {}/private/web//base/map.yaml:4", server.url)), "{explained}");
    let error = names(user.kustomize(&[&format!("{with_login}?ref=v2")])).unwrap_err();
    assert!(error.contains("v2") && !error.contains("s3cret"), "{error}");
    for entry in walkdir::WalkDir::new(user.path("cache")) {
        assert!(!fs::read_to_string(entry.unwrap().path()).unwrap_or_default().contains("s3cret"));
    }

    user.write(".git-credentials", server.url.replace("://", "://me:s3cret@") + "\n");
    user.write(".gitconfig", "[credential]\n\thelper = store\n");
    assert_eq!(user.builds(&uses(&address)), Ok("one".into()));
}

#[test]
fn submodules_come_too_but_none_from_this_machine() {
    let (user, server) = (User::new(), GitServer::start());
    let inner = publish(&server, "acme/inner", "inner");
    let with_submodule_at = |url: &str| {
        let modules = format!("[submodule \"inner\"]\n\tpath = inner\n\turl = {url}\n");
        server.commit("acme/outer", &[(KUSTOMIZATION, &uses("inner/base")), (".gitmodules", &modules)]);
        server.git("acme/outer", &format!("update-index --add --cacheinfo 160000,{inner},inner"));
        server.commit("acme/outer", &[]);
    };
    let address = format!("{}/acme/outer", server.url);
    with_submodule_at("../inner");
    assert_eq!(user.builds(&uses(&address)), Ok("inner".into()));
    user.is_refused(&uses(&format!("{address}?submodules=false")), "inner/base");
    with_submodule_at(&format!("file://{}", server.path("acme/inner").display()));
    user.is_refused(&uses(&address), "transport 'file' not allowed");
}

#[test]
fn a_remote_base_reads_nothing_local() {
    let (user, server) = (User::new(), GitServer::start());
    user.write("own/map.yaml", config_map("own"));
    user.write("own/kustomization.yaml", uses("map.yaml"));
    user.write("own/Chart.yaml", "apiVersion: v2\nname: own\nversion: 1.0.0\n");
    user.write("own/values.yaml", "");
    user.write("own/templates/map.yaml", config_map("own"));
    publish(&server, "local", "own");
    let (home, own) = (user.path("").display().to_string(), user.path("own").display().to_string());
    let (up, chart) = ("../".repeat(20), "helmCharts: [{name: own, valuesInline: {a: 1}, valuesMerge: replace}]");
    let cases = [
        uses(&format!("{own}/map.yaml")),
        uses(&format!("{up}{own}/map.yaml")),
        uses(&format!("{up}{own}")),
        uses("../link/map.yaml"),
        uses("../link"),
        uses(&format!("file://{}//base", server.path("local").display())),
        format!("components: [{up}{own}]"),
        format!("configMapGenerator: [{{name: own, files: [{own}/map.yaml]}}]"),
        format!("{chart}\nhelmGlobals: {{chartHome: {home}}}"),
        format!("{chart}\nhelmGlobals: {{chartHome: {up}{home}}}"),
        format!("{chart}\nhelmGlobals: {{chartHome: ../charts}}"),
    ];
    fs::create_dir_all(server.path("acme/web/charts/own")).unwrap();
    symlink(&own, server.path("acme/web/link")).unwrap();
    symlink(user.path("own/templates"), server.path("acme/web/charts/own/templates")).unwrap();
    fs::copy(user.path("own/Chart.yaml"), server.path("acme/web/charts/own/Chart.yaml")).unwrap();
    let paths = Vec::from_iter((0..cases.len()).map(|number| format!("{number}/{KUSTOMIZATION}")));
    let files = Vec::from_iter(paths.iter().zip(&cases).map(|(path, text)| (path.as_str(), text.as_str())));
    let commit = server.commit("acme/web", &files);
    for (number, path) in paths.iter().enumerate() {
        user.is_refused(
            &uses(&format!("git::{}/acme/web/{number}?ref={commit}", server.url)),
            &format!("web//{path}:"),
        );
    }
    assert!(names(user.kustomize(&[&format!("{}/acme/web/2", server.url)])).is_err());
    assert!(names(user.kustomize(&[&format!("{}/acme/web/link", server.url)])).is_err());
}

#[test]
fn nothing_in_a_file_becomes_an_option_or_a_command() {
    let (user, server) = (User::new(), GitServer::start());
    publish(&server, "acme/web", "one");
    let (program, ran) = (user.path("hooks/post-checkout").display().to_string(), user.path("ran"));
    user.write_program("hooks/post-checkout", &format!("touch {}", ran.display()));
    user.write(".gitconfig", format!("[core]\n\thooksPath = {}\n", user.path("hooks").display()));
    let local = format!("file://{}//base", server.path("acme/web").display());
    assert_eq!(user.builds(&uses(&local)), Ok("one".into()));
    user.is_refused(&uses(&format!("{local}?ref=--upload-pack={program}")), "not the name of a branch");
    user.is_refused(&uses(&format!("{local}?ref=main:refs/heads/other")), "not the name of a branch");
    for address in
        [format!("ext::{program} a/b"), format!("git::ext::{program}"), format!("ssh://-oProxyCommand={program}")]
    {
        user.is_refused(&uses(&address), "app/kustomization.yaml:2");
    }
    assert!(!ran.exists());
}

#[test]
fn a_silent_server_meets_the_timeout_and_a_circle_ends() {
    let (user, server, silent) = (User::new(), GitServer::start(), Receiver::start());
    user.is_refused(&uses(&format!("git::{}/acme/web?timeout=1", silent.url)), "longer than the timeout of 1s");
    let address = format!("git::{}/acme/web", server.url);
    server.commit("acme/web", &[(KUSTOMIZATION, &uses(&format!("{address}?ref=main")))]);
    user.is_refused(&uses(&address), "cycle");
}

#[test]
fn files_and_charts_are_fetched_once_and_not_written_to_the_folder() {
    let (user, files, charts) = (User::new(), Mock::start(), repository(&["1.0.0", "1.1.0", "2.0.0-rc.1"]));
    files.put("/map.yaml", Reply::ok(config_map("one")));
    files.put("/patch.yaml", Reply::ok("[{\"op\": \"replace\", \"path\": \"/metadata/name\", \"value\": \"two\"}]"));
    let patch = format!("{{path: {}/patch.yaml, target: {{kind: ConfigMap}}}}", files.url);
    let map = uses(&format!("{}/map.yaml?token=s3cret", files.url));
    assert_eq!(user.builds(&format!("{map}patches: [{patch}, {patch}]")), Ok("two".into()));
    assert_eq!(files.targets(), ["/map.yaml?token=s3cret", "/patch.yaml"]);
    user.is_refused(&uses(&format!("{}/other.yaml", files.url)), "404");
    files.put("/api/files/map/raw", Reply::ok(config_map("raw")));
    assert_eq!(user.builds(&uses(&format!("{}/api/files/map/raw?ref=main", files.url))), Ok("raw".into()));

    let chart = |more: &str| {
        let own_values = "valuesInline: {a: 1}, valuesMerge: replace";
        format!("helmCharts: [{{name: web, repo: {}/charts, {own_values}, {more}}}]", charts.url)
    };
    assert_eq!(user.builds(&chart("version: 1.0.0")), Ok("web 1.0.0".into()));
    assert_eq!(user.builds(&chart("")), Ok("web 1.1.0".into()));
    assert_eq!(user.builds(&chart("devel: true")), Ok("web 2.0.0-rc.1".into()));
    charts.asked();
    assert_eq!(user.builds(&chart("version: 1.0.0")), Ok("web 1.0.0".into()));
    assert_eq!(charts.targets(), ["/charts/index.yaml"]);
    user.is_refused(&chart("version: 3.0.0"), "app/kustomization.yaml:1");
    assert!(!user.path("app/charts").exists());
}
