//! Runs the user's own `git`, with their credentials and settings, so that no repository's content becomes a command.

mod work_tree;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

pub(super) use self::work_tree::WorkTree;
pub(super) use manifestry_engine::tree::without_login;
use manifestry_value::{Code, Fault};

/// A hook is run with these, and they would lead every command to the hook's repository.
const OF_ANOTHER_REPOSITORY: [&str; 10] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

#[derive(Clone)]
pub(super) struct Git {
    folder: PathBuf,
    settings: Vec<String>,
    refused_protocols: Vec<&'static str>,
    timeout: Option<Duration>,
}

impl Git {
    pub fn at(folder: &Path) -> Git {
        let git = Git { folder: folder.into(), settings: Vec::new(), refused_protocols: Vec::new(), timeout: None };
        git.with("core.hooksPath", "/dev/null").with("core.fsmonitor", "false").refusing("ext").refusing("fd")
    }

    /// A setting that wins over the user's.
    pub fn with(mut self, key: &str, value: &str) -> Git {
        self.settings.push(format!("{key}={value}"));
        self
    }

    pub fn refusing(mut self, protocol: &'static str) -> Git {
        self.refused_protocols.push(protocol);
        self.with(&format!("protocol.{protocol}.allow"), "never")
    }

    /// For each call of `run`.
    pub fn timeout(self, timeout: Duration) -> Git {
        // Ending git leaves its HTTP helper, which must give up by itself.
        let seconds = timeout.as_secs().saturating_add(1).min(3600).to_string();
        Git { timeout: Some(timeout), ..self.with("http.lowSpeedLimit", "1").with("http.lowSpeedTime", &seconds) }
    }

    /// Whatever a user wrote must come after `--end-of-options`.
    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(["--no-pager", "--no-replace-objects"]).stdin(Stdio::null());
        command.args(self.settings.iter().flat_map(|setting| ["-c", setting]));
        for name in OF_ANOTHER_REPOSITORY {
            command.env_remove(name);
        }
        // Several may run at once, and one that is ended at a password prompt leaves the terminal without echo.
        if env::var_os("GIT_TERMINAL_PROMPT").is_none() {
            command.env("GIT_TERMINAL_PROMPT", "0");
        }
        // This variable wins over every setting.
        if let Some(allowed) = env::var_os("GIT_ALLOW_PROTOCOL") {
            let allowed = allowed.to_string_lossy();
            let kept = allowed.split(':').filter(|protocol| !self.refused_protocols.contains(protocol));
            command.env("GIT_ALLOW_PROTOCOL", Vec::from_iter(kept).join(":"));
        }
        command
    }

    /// Its standard output. A fault has what it said instead.
    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, Fault> {
        let name = format!("`git {}`", arguments.first().unwrap_or(&""));
        let cannot_run = |error| Fault::new(Code::Unavailable, format!("cannot run {name}, is git installed? {error}"));
        let mut command = self.command();
        let mut child =
            command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot_run)?;
        let (output, complaints) = (read_aside(child.stdout.take()), read_aside(child.stderr.take()));
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let time_left =
            || deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        let Ok(output) = output.recv_timeout(time_left()) else {
            child.kill().and_then(|()| child.wait()).ok();
            let message = format!("{name} took longer than the timeout of {:?}", self.timeout.unwrap_or_default());
            return Err(Fault::new(Code::Unavailable, message));
        };
        if child.wait().map_err(cannot_run)?.success() {
            return Ok(output);
        }
        // A shared SSH connection outlives git, and keeps this pipe open.
        let said = complaints.recv_timeout(Duration::from_secs(2)).unwrap_or_default();
        Err(Fault::new(Code::NotFound, format!("{name} failed: {}", summary(&String::from_utf8_lossy(&said)))))
    }
}

fn read_aside(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(bytes).ok();
    });
    receiver
}

/// On one line. Servers have a say in it, and must not steer the terminal.
fn summary(said: &str) -> String {
    const LONGEST: usize = 600;
    let words = said.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
    let line = Vec::from_iter(words.map(without_login)).join(" ");
    line[..line.floor_char_boundary(LONGEST)].to_owned()
}
