//! The pages that a reader follows, command by command, with the output that they show.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// An `sh` block, which prints nothing, or one command of a `console` block.
struct Step<'a> {
    script: &'a str,
    shown: Vec<&'a str>,
}

fn steps(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => steps.push(Step { script, shown: Vec::new() }),
            ("console", session) => session.lines().for_each(|line| match line.strip_prefix("$ ") {
                Some(script) => steps.push(Step { script, shown: Vec::new() }),
                None => steps.last_mut().unwrap().shown.push(line),
            }),
            ("yaml" | "text", _) => {}
            (language, _) => panic!("a block of {language:?} would not be run"),
        }
    }
    steps
}

/// `…` alone stands for any lines, and within a line for any text.
fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["…", rest @ ..], _) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        ([pattern, shown @ ..], [line, printed @ ..]) => {
            fits_line(&squeezed(pattern), &squeezed(line)) && fits(shown, printed)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

fn fits_line(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == line };
    line.strip_prefix(start)
        .is_some_and(|line| (1..=line.len()).filter_map(|at| line.get(at..)).any(|end| fits_line(rest, end)))
}

/// With its indentation, but one space between words, since a table's columns are as wide as its ages.
fn squeezed(line: &str) -> String {
    let indentation = &line[..line.len() - line.trim_start().len()];
    format!("{indentation}{}", Vec::from_iter(line.split_whitespace()).join(" "))
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn every_command_of_the_tutorial_prints_what_it_shows() {
    follow("docs/tutorial.md", "manifestry rollback");
}

#[test]
fn every_command_of_the_guide_to_repositories_prints_what_it_shows() {
    follow("docs/gitops.md", "manifestry manifests");
}

#[test]
fn every_command_of_the_page_on_kustomizations_prints_what_it_shows() {
    follow("docs/kustomize.md", "curl -s -F");
}

/// `late` starts one of the page's last commands.
fn follow(page: &str, late: &str) {
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap();
    let (steps, folder) = (steps(&page), tempfile::tempdir().unwrap());
    // Through a link, `cd ..` would lead into the checkout.
    let copied = Command::new("cp").arg("-R").arg(Path::new(REPOSITORY).join("examples")).arg(folder.path()).status();
    assert!(copied.unwrap().success());
    let binaries = Path::new(env!("CARGO_BIN_EXE_manifestry")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());

    std::fs::write(folder.path().join(".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n").unwrap();
    // Each command has a shell of its own, which starts in the folder where the last one ended.
    let place = folder.path().join(".place");
    let (mut server, mut url, mut status) = (None, "http://not-started.invalid".to_owned(), 0);
    for (index, Step { script, shown }) in steps.iter().enumerate() {
        let mut shell = Command::new("bash");
        shell.current_dir(std::fs::read_to_string(&place).map_or(folder.path().into(), PathBuf::from));
        shell.env_clear().env("PATH", &path).env("HOME", folder.path());
        shell.env("MANIFESTRY_LISTEN", "127.0.0.1:0").env("MANIFESTRY_SERVER", &url).args(["-o", "pipefail", "-c"]);

        let printed = if script.starts_with("manifestry serve") {
            shell.arg(format!("exec {script}")).stdout(Stdio::piped()).stderr(Stdio::null());
            let Server(process) = server.insert(Server(shell.spawn().unwrap()));
            let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            line.rsplit(' ').next().unwrap().clone_into(&mut url);
            line.replace(&url, "http://127.0.0.1:8080")
        } else {
            let keep_place = r#"trap 'printf %s "$PWD" > ~/.place' EXIT"#;
            let output = shell.arg(format!("exec 2>&1; {keep_place}; (exit {status}); {script}")).output().unwrap();
            status = output.status.code().unwrap();
            String::from_utf8(output.stdout).unwrap()
        };
        let lines = Vec::from_iter(printed.trim_end().lines());
        assert!(fits(shown, &lines), "`{script}` printed:\n{printed}\nand the page shows:\n{}", shown.join("\n"));
        let shows_status = steps.get(index + 1).is_some_and(|next| next.script == "echo $?");
        assert!(status == 0 || shows_status, "`{script}` exited with {status}");
    }
    assert!(steps.iter().any(|step| step.script.starts_with(late)));
}
