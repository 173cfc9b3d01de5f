//! A running `manifestry serve`.

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use serde_json::json;
use tempfile::NamedTempFile;

use super::{Backend, Client, TestDatabase};

const ADMIN_TOKEN: &str = "the-admin-token-of-the-tests";

/// It is also a [`Client`] that may do everything.
pub struct TestApp {
    pub database: Arc<TestDatabase>,
    client: Client,
    process: Child,
    log: NamedTempFile,
    admin_token: Option<&'static str>,
}

impl TestApp {
    /// With an admin token.
    pub fn start(backend: Backend) -> TestApp {
        TestApp::on(Arc::new(TestDatabase::new(backend)), Some(ADMIN_TOKEN))
    }

    /// As a first-time user starts it, with no token.
    pub fn start_open(backend: Backend) -> TestApp {
        TestApp::on(Arc::new(TestDatabase::new(backend)), None)
    }

    pub fn on(database: Arc<TestDatabase>, admin_token: Option<&'static str>) -> TestApp {
        TestApp::launch(database.clone(), admin_token, &["--database", &database.url])
    }

    /// With an admin token, and these flags alone, which must name the database.
    pub fn with_flags(database: Arc<TestDatabase>, flags: &[&str]) -> TestApp {
        TestApp::launch(database, Some(ADMIN_TOKEN), flags)
    }

    /// With an admin token and some files, each given as its flag, if it has one, its name and its text.
    pub fn with_files(backend: Backend, files: &[(&str, &str, &str)]) -> TestApp {
        TestApp::on_with_files(Arc::new(TestDatabase::new(backend)), files)
    }

    pub fn on_with_files(database: Arc<TestDatabase>, files: &[(&str, &str, &str)]) -> TestApp {
        let mut flags = vec![format!("--database={}", database.url)];
        for (flag, name, text) in files {
            let path = database.folder.path().join(name);
            std::fs::write(&path, text).unwrap();
            flags.extend((!flag.is_empty()).then(|| format!("{flag}={}", path.display())));
        }
        TestApp::with_flags(database, &Vec::from_iter(flags.iter().map(String::as_str)))
    }

    pub fn launch(database: Arc<TestDatabase>, admin_token: Option<&'static str>, flags: &[&str]) -> TestApp {
        let log = NamedTempFile::new().unwrap();
        let mut command = TestApp::command();
        command.args(["serve", "--listen", "127.0.0.1:0"]).args(flags);
        command.envs(admin_token.map(|token| ("MANIFESTRY_ADMIN_TOKEN", token)));
        let mut process = command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();

        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("listening on ");
        let app =
            TestApp { database, client: Client::new(url.unwrap_or_default(), admin_token), process, log, admin_token };
        assert!(url.is_some(), "the server did not start: {}", app.log());
        app
    }

    /// The binary, free of any settings in the environment of whoever runs the tests.
    pub fn command() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_manifestry"));
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("MANIFESTRY_")) {
            command.env_remove(name);
        }
        command.env_remove("ACTIONS_ID_TOKEN_REQUEST_URL");
        command
    }

    /// One more server on the same database.
    pub fn second_server(&self) -> TestApp {
        TestApp::on(self.database.clone(), self.admin_token)
    }

    pub fn restart(self) -> TestApp {
        let (database, admin_token) = (self.database.clone(), self.admin_token);
        self.stop();
        TestApp::on(database, admin_token)
    }

    /// Sends SIGTERM, expects a clean exit, and gives the whole log.
    pub fn stop(mut self) -> String {
        self.signal("TERM");
        assert!(self.process.wait().unwrap().success(), "{}", self.log());
        self.log()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// A client with a new token that has one permission in one namespace, or in `*`.
    pub fn token(&self, name: &str, namespace: &str, permission: &str) -> Client {
        let token = json!({"name": name, "grants": [{"namespaces": [namespace], "permissions": [permission]}]});
        self.with_token(self.post("/v1/tokens", token.to_string()).expect(201).json()["token"].as_str())
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }
}

impl Deref for TestApp {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for TestApp {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}
