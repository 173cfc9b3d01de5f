//! `manifestry apply` and `diff` against a running server.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::documents::*;
use crate::support::receiver::Receiver;
use crate::support::{Backend, Client, TestApp};

on_both_databases!(
    a_folder_goes_in_one_write_and_each_file_keeps_its_text,
    errors_name_the_local_file_and_line_and_nothing_is_stored,
    diff_stores_nothing_and_exits_as_kubectl_does,
    diff_names_the_applications_that_would_break,
);

struct Folder(TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn of(files: &[(&str, &[u8])]) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        Folder(folder)
    }

    fn command(&self, client: &Client, arguments: &[&str]) -> Command {
        let mut command = TestApp::command();
        command.current_dir(self.0.path()).args(arguments).args([".", "--namespace", "team"]);
        command.env("MANIFESTRY_SERVER", &client.url).env("MANIFESTRY_TOKEN", client.token.as_deref().unwrap_or(""));
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    #[track_caller]
    fn run(&self, client: &Client, arguments: &[&str], code: i32) -> Ran {
        let ran = run(&mut self.command(client, arguments));
        assert_eq!(ran.code, code, "{}{}", ran.stdout, ran.stderr);
        ran
    }
}

fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn prod(values: &str) -> Folder {
    Folder::of(&[("prod.yaml", set("prod", values).as_bytes())])
}

fn a_folder_goes_in_one_write_and_each_file_keeps_its_text(backend: Backend) {
    let app = TestApp::start(backend);
    let utf16 = format!("\u{feff}{}", set("prod", "version: é").replace('\n', "\r\n"));
    let files: [(&str, &[u8]); 5] = [
        ("a.yaml", &format!("# no last line end\n{}", WEB.trim_end()).into_bytes()),
        ("b.yaml", &Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))),
        ("c.json", br#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}}"#),
        ("d.yaml", b"# only a comment"),
        ("e.yml", &format!("%YAML 1.2\n---\n{}", shop_application()).into_bytes()),
    ];
    let claims = ["apply", "--message", "- a & b\n", "--author", "Åsa", "--source", "https://git.example/?c=1#2"];
    let ran = Folder::of(&files).run(&app, &claims, 0);
    assert!(ran.stdout.starts_with("Component/team/web created (revision 1)\n"), "{}", ran.stdout);
    assert!(ran.stdout.ends_with("team/shop rendered (record 1, new manifests)\n"), "{}", ran.stdout);
    let record = app.json(&format!("{SHOP}/renders/latest"));
    assert_eq!([&record["message"], &record["author"], &record["source"]], [claims[2], claims[4], claims[6]]);

    for (name, bytes) in files.iter().filter(|(name, _)| *name != "d.yaml") {
        let alone = app.post("/v1/apply?namespace=team", bytes).expect(200).json();
        assert_eq!(column(&alone["documents"], "result"), json!(["unchanged"]), "{name}");
    }
}

fn errors_name_the_local_file_and_line_and_nothing_is_stored(backend: Backend) {
    let app = TestApp::start(backend);
    let unknown = format!("{}---\n{}", shop_application(), set("prod", "version: 1, verison: 2"));
    for (bad, code, line) in
        [(unknown.as_bytes(), "unknown-parameter", 12), (b"a: b\nc: d: e", "syntax", 2), (b"\n\n\xff", "syntax", 3)]
    {
        let folder = Folder::of(&[("a.yaml", WEB.as_bytes()), ("b.yaml", bad)]);
        let ran = folder.run(&app, &["apply"], 1);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(&format!("b.yaml:{line}:")), "{}", ran.stderr);
        let report: Value =
            serde_json::from_str(&folder.run(&app, &["diff", "--diagnostics", "json"], 2).stderr).unwrap();
        let error = &report["errors"][0];
        assert_eq!(
            json!([error["code"], error["source"]["file"], error["source"]["line"]]),
            json!([code, "./b.yaml", line])
        );
    }
    assert_eq!(app.json("/v1/events")["items"], json!([]));
}

fn diff_stores_nothing_and_exits_as_kubectl_does(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    let head = app.json("/v1/events/checkpoint");
    assert_eq!(prod("version: 1.10").run(&app, &["diff"], 0).stdout, "");

    let plain = prod("version: 2").run(&app, &["diff"], 1).stdout;
    assert!(plain.starts_with("ParameterSet/team/prod would be updated\n\n=== team/shop (record 2)\n"), "{plain}");
    assert!(plain.contains("\n-  version: \"1.10\"\n+  version: \"2\"\n"), "{plain}");
    let coloured = run(prod("version: 2").command(&app, &["diff"]).env("CLICOLOR_FORCE", "1")).stdout;
    assert!(coloured.contains("\x1b[32m+  version: \"2\"\x1b[0m\n"), "{coloured:?}");
    assert_eq!(app.json("/v1/events/checkpoint"), head);
}

fn diff_names_the_applications_that_would_break(backend: Backend) {
    let app = TestApp::start(backend);
    shop(&app);
    app.apply(&[&application("safe", "componentName: web, values: {version: 1}")]);
    app.apply(&[&application("fragile", "componentName: web, values: {version: 1, password: p}")]);
    let web = WEB.replace("name: password", "name: renamed").replace("data.version", "data.moved");
    let folder = Folder::of(&[("web.yaml", web.as_bytes())]);

    let ran = folder.run(&app, &["diff"], 2);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("for the application team/fragile"), "{}", ran.stderr);
    let comment = folder.run(&app, &["diff", "--format", "markdown"], 2).stdout;
    for part in ["1 application would break", "team/fragile: ", "[unknown-parameter]", "#### `team/safe`, record 2"] {
        assert!(comment.contains(part), "{comment}");
    }
    assert!(folder.run(&app, &["apply", "--force"], 0).stderr.contains("team/fragile is held"));
}

#[test]
fn users_text_can_leave_no_fence_and_steer_no_terminal() {
    let app = TestApp::start(Backend::Sqlite);
    shop(&app);
    let folder = prod(r#"version: "````\n@everyone\n````\n", password: "\e[2J\r```""#);
    let comment = folder.run(&app, &["diff", "--format", "markdown"], 1).stdout;
    let (_, inside) = comment.split_once("\n`````diff\n").expect(&comment);
    assert!(inside.contains("@everyone") && inside.find("`````") == Some(inside.len() - 6), "{comment}");

    let named = Folder::of(&[("a\n```\x1b[2J.yaml", b"a: b: c")]).run(&app, &["diff", "--format", "markdown"], 2);
    for shown in [comment, folder.run(&app, &["diff"], 1).stdout, named.stdout, named.stderr] {
        assert!(!shown.contains(['\x1b', '\r']), "{shown:?}");
    }
}

#[test]
fn a_refused_token_is_reported_however_large_the_input() {
    let app = TestApp::start(Backend::Sqlite);
    let folder = prod(&format!("version: {}", "a".repeat(20 << 20)));
    for (command, code) in [("apply", 1), ("diff", 2)] {
        let ran = folder.run(&app, &[command, "--token", "guessed"], code);
        assert!(ran.stdout.is_empty() && ran.stderr.contains("unauthenticated"), "{}", ran.stderr);
    }
}

#[test]
fn a_429_is_waited_out_for_as_long_as_the_timeout_allows() {
    let (busy, folder) = (Receiver::start(), prod("version: 1"));
    let client = Client::new(&busy.url, Some("token"));
    for (command, code) in [("apply", 1), ("diff", 2)] {
        std::thread::scope(|scope| {
            let ran = scope.spawn(|| folder.run(&client, &[command], code));
            let first = busy.next();
            let (target, body, refused) = (first.target.clone(), first.body.clone(), std::time::Instant::now());
            first.answer("429 Too Many Requests\r\nRetry-After: 2");
            let second = busy.next();
            assert!(refused.elapsed().as_secs() >= 2);
            assert_eq!((&second.target, &second.body), (&target, &body));
            second.answer("429 Too Many Requests\r\nRetry-After: 300");
            let stderr = ran.join().unwrap().stderr;
            assert!(stderr.contains("trying again in 2 s") && stderr.contains("--timeout allows no more"), "{stderr}");
        });
    }
}

#[test]
fn an_answer_from_anything_but_manifestry_is_a_failure() {
    let (other, folder) = (Receiver::start(), prod("version: 1"));
    let client = Client::new(&other.url, Some("token"));
    for answer in [Some("200 OK"), Some("502 Bad Gateway"), Some("307 Temporary Redirect\r\nLocation: /again"), None] {
        std::thread::scope(|scope| {
            let diff = scope.spawn(|| folder.run(&client, &["diff", "--diagnostics", "json"], 2));
            let request = other.next();
            assert_eq!(request.target, "/v1/apply?namespace=team&dryRun=true");
            drop(answer.map(move |answer| request.answer(answer)));
            let report: Value = serde_json::from_str(&diff.join().unwrap().stderr).unwrap();
            assert_eq!(report["errors"][0]["code"], "unavailable");
        });
    }
    let with_query = format!("{}/?a", other.url);
    for usage in [["--server", "no-scheme"], ["--server", &with_query], ["--ca-file", "prod.yaml"], ["--token", "a\nb"]]
    {
        assert!(folder.run(&client, &["apply", usage[0], usage[1]], 2).stderr.starts_with("error: "));
    }
    let empty = Folder::of(&[("a.yaml", b"# nothing\n")]).run(&client, &["apply"], 1);
    assert!(empty.stderr.contains("the input holds no documents"), "{}", empty.stderr);
    assert!(other.is_idle());
}

#[test]
fn every_shell_is_given_completions_for_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(TestApp::command().args(["completions", shell])).stdout;
        assert!(["apply", "diff", "ca-file"].iter().all(|word| script.contains(word)), "{shell}");
    }
    let complete = r#"source <("$0" completions bash); COMP_WORDS=(manifestry diff --format m); COMP_CWORD=3
        _manifestry manifestry m --format; echo "${COMPREPLY[@]}""#;
    assert_eq!(run(Command::new("bash").args(["-c", complete, env!("CARGO_BIN_EXE_manifestry")])).stdout, "markdown\n");
}
