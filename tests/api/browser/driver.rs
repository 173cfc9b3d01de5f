//! Headless Chromium, through as much of WebDriver as the tests need.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, Once};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::Client;

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";

/// Only a bound on a test that is going to fail: finding an element returns as soon as it is there.
const PATIENCE_MS: u32 = 120_000;

pub struct Browser {
    driver: Child,
    client: Client,
    session: String,
    /// One browser at a time is as fast as several, and leaves memory for the other tests.
    _turn: MutexGuard<'static, ()>,
}

impl Browser {
    /// `None` unless `MANIFESTRY_TEST_BROWSER` is set. If it is, a missing browser is a failure.
    pub fn start() -> Option<Browser> {
        static NOTICE: Once = Once::new();
        static TURN: Mutex<()> = Mutex::new(());
        if std::env::var_os("MANIFESTRY_TEST_BROWSER").is_none_or(|value| value.is_empty()) {
            // Written past the test runner's capture, which would hide it.
            let notice = "skipping the browser tests: MANIFESTRY_TEST_BROWSER is not set\n";
            NOTICE.call_once(|| std::io::stderr().write_all(notice.as_bytes()).unwrap());
            return None;
        }
        let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let driver = driver.expect("the browser tests need chromedriver and Chromium on PATH");
        let mut browser = Browser { driver, client: Client::new("", None), session: String::new(), _turn: turn };

        let mut output = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port = output.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        browser.client = Client::new(&format!("http://127.0.0.1:{}", port.expect("chromedriver did not start")), None);
        let created =
            browser.client.post("/session", json!({"capabilities": {"alwaysMatch": capabilities()}}).to_string());
        browser.session = format!("/session/{}", created.expect(200).json()["value"]["sessionId"].as_str().unwrap());
        browser.emulate(1280, 800, "light");
        Some(browser)
    }

    pub fn open(&self, url: &str) {
        self.call("/url", json!({"url": url}));
    }

    pub fn back(&self) {
        self.call("/back", json!({}));
    }

    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.call("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Waits for an element, and gives its address in the session.
    #[track_caller]
    pub fn find(&self, selector: &str) -> String {
        let found = self.call("/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        let address = format!("{}{}/text", self.session, self.find(selector));
        self.client.json(&address)["value"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.call(&format!("{}/click", self.find(selector)), json!({}));
    }

    /// Types at the end of a field, or chooses the file at that path.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.call(&format!("{}/value", self.find(selector)), json!({"text": text}));
    }

    /// Those of the open page.
    pub fn cookies(&self) -> Value {
        self.client.json(&format!("{}/cookie", self.session))["value"].take()
    }

    /// The pages' own scripts, that is. [`Browser::eval`] still works.
    pub fn disable_scripts(&self) {
        self.call(
            "/goog/cdp/execute",
            json!({"cmd": "Emulation.setScriptExecutionDisabled", "params": {"value": true}}),
        );
    }

    /// Presses each key in turn, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.call(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keyboard", "actions": Vec::from_iter(strokes)}]}),
        );
    }

    pub fn emulate(&self, width: u32, height: u32, scheme: &str) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        for (command, params) in [("Emulation.setDeviceMetricsOverride", screen), ("Emulation.setEmulatedMedia", media)]
        {
            self.call("/goog/cdp/execute", json!({"cmd": command, "params": params}));
        }
    }

    /// The console's warnings and errors since the last call. Violations of the content policy are among them.
    pub fn complaints(&self) -> Vec<String> {
        let log = self.call("/se/log", json!({"type": "browser"}));
        log.as_array().unwrap().iter().map(|entry| entry["message"].as_str().unwrap().into()).collect()
    }

    pub fn screenshot(&self) -> Vec<u8> {
        let image = self.client.json(&format!("{}/screenshot", self.session));
        BASE64_STANDARD.decode(image["value"].as_str().unwrap()).unwrap()
    }

    #[track_caller]
    fn call(&self, command: &str, body: Value) -> Value {
        self.client.post(&format!("{}{command}", self.session), body.to_string()).expect(200).json()["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if !self.session.is_empty() {
            self.client.delete(&self.session);
        }
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

fn capabilities() -> Value {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars";
    // Chromium refuses to start its sandbox as root.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    json!({
        "goog:chromeOptions": {"args": Vec::from_iter(flags.split(' ').chain(is_root.then_some("--no-sandbox")))},
        "goog:loggingPrefs": {"browser": "WARNING"},
        // The TLS proxy's certificate is made for each test.
        "acceptInsecureCerts": true,
        "timeouts": {"implicit": PATIENCE_MS},
    })
}
