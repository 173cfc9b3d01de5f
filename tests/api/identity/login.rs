//! The command line without a token: `login`, `logout`, and a job in GitHub Actions.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use super::sign_in::{browser, cookies, follow};
use super::{ada, ci, corp, job, serve};
use crate::support::documents::*;
use crate::support::issuer::{Issuer, RUNNER_TOKEN, now};
use crate::support::{Backend, Client, TestApp};

fn command(app: &TestApp, arguments: &str) -> Command {
    let mut command = TestApp::command();
    command
        .args(arguments.split(' '))
        .env("MANIFESTRY_SERVER", &app.url)
        .env("XDG_CONFIG_HOME", app.database.folder.path());
    command
}

#[track_caller]
fn said(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{said}");
    said
}

/// Plays the browser, and gives what the command says then.
fn log_in(app: &TestApp) -> String {
    let mut login = command(app, "login --no-browser --timeout=60").stdout(Stdio::piped()).spawn().unwrap();
    let (mut output, mut line) = (BufReader::new(login.stdout.take().unwrap()), String::new());
    output.read_line(&mut line).unwrap();
    let (address, anyone) = (line.trim().strip_prefix("To sign in, open ").unwrap(), Client::new("", None));
    for site in ["cross-site", "same-origin"] {
        anyone.with_header("Sec-Fetch-Site", site).get(address).expect(403);
    }
    let started = anyone.get(address).expect(303);
    let passed_on = browser(&cookies(&started)).get(&follow(&started)).expect(303);
    let back = passed_on.header("location");
    assert!(back.starts_with("http://127.0.0.1:") && cookies(&passed_on).is_empty(), "{back}");
    anyone.get(&back.replace("state=", "state=x")).expect(400);
    anyone.get(back).expect(200);
    line.clear();
    output.read_to_string(&mut line).unwrap();
    assert!(login.wait().unwrap().success());
    line
}

#[test]
fn login_keeps_a_session_that_is_renewed_until_the_issuer_or_logout_ends_it() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[corp(&issuer)]);
    shop(&app);
    said(&mut command(&app, "manifests team/shop"), 1);
    assert!(said(&mut command(&app, "login --issuer=other"), 2).contains("one of corp"));
    // So near its end that each command renews it.
    issuer.state().visitor = ada(json!({"exp": now() + 29}));
    assert_eq!(log_in(&app), "Signed in as corp:ada@example.com\n");
    let saved = app.database.folder.path().join("manifestry/sessions").read_dir().unwrap().next().unwrap().unwrap();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&saved.metadata().unwrap()) & 0o777, 0o600);

    for _ in 0..2 {
        let before = issuer.state().refresh_token.clone();
        issuer.state().visitor = ada(json!({"exp": now() + 29}));
        said(&mut command(&app, "manifests team/shop"), 0);
        assert_ne!(issuer.state().refresh_token, before);
    }
    let other_address = app.url.replace("127.0.0.1", "localhost");
    assert!(
        said(command(&app, "manifests team/shop").env("MANIFESTRY_SERVER", other_address), 1).contains("needs a token")
    );
    issuer.state().refresh_token = None;
    assert!(said(&mut command(&app, "manifests team/shop"), 1).contains("has ended; run `manifestry login`"));

    assert_eq!(said(&mut command(&app, "logout"), 0), "Signed out\n");
    assert!(
        !Path::exists(&saved.path()) && said(&mut command(&app, "manifests team/shop"), 1).contains("needs a token")
    );
    app.with_token(None).post("/sign-in/corp/token", "refreshToken=").problem(401, "unauthenticated");
    for form in ["", "code=a&verifier=short"] {
        app.with_token(None).post("/sign-in/corp/token", form).problem(400, "invalid-request");
    }
}

#[test]
fn in_github_actions_the_client_asks_for_its_own_token() {
    let issuer = Issuer::start();
    let app = serve(Backend::Sqlite, &[ci(&issuer)]);
    shop(&app);
    assert!(said(&mut command(&app, "login"), 1).contains("no issuer with `signIn`"));
    let in_job = |arguments| {
        let mut command = command(&app, arguments);
        command.env("ACTIONS_ID_TOKEN_REQUEST_URL", format!("{}/runner?api-version=2.0", issuer.url));
        command.env("ACTIONS_ID_TOKEN_REQUEST_TOKEN", RUNNER_TOKEN);
        command
    };
    issuer.state().visitor = job(json!({}));
    said(&mut in_job("manifests team/shop"), 0);
    assert!(said(&mut in_job("manifests team/shop --audience=other"), 1).contains("another audience"));
    assert!(said(&mut in_job("manifests team/shop --token=mfy_given"), 1).contains("unknown"));
    assert!(said(&mut in_job("manifests team/shop --server=http://server.invalid"), 1).contains("only over HTTPS"));
    let refused = said(in_job("manifests team/shop").env("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "wrong"), 1);
    assert!(refused.contains("GitHub Actions gave no ID token"), "{refused}");
}
