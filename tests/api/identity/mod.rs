//! ID tokens, signing in, signatures and TLS.

mod file;
mod history;
mod login;
mod sign_in;
mod signatures;
mod tls;
mod tokens;

use serde_json::{Value, json};

use crate::support::issuer::{CLIENT_SECRET, Issuer};
use crate::support::{Backend, Client, TestApp};

/// For pipelines. Any job of `acme/deploy` may plan, and one on `main` may write.
fn ci(issuer: &Issuer) -> String {
    format!(
        "  - name: ci
    url: {}
    audience: manifestry
    actor: claims.repository + '@' + claims.ref
    rules:
      - when: claims.absent == 1
        grants: [{{namespaces: ['*'], permissions: [admin]}}]
      - when: claims.repository == 'acme/deploy'
        grants: [{{namespaces: [team], permissions: [plan]}}]
      - when: claims.repository == 'acme/deploy' && claims.ref == 'main'
        grants: [{{namespaces: [team], permissions: [write]}}]
",
        issuer.url
    )
}

/// For people. Those of the group `platform` may write.
fn corp(issuer: &Issuer) -> String {
    format!(
        "  - name: corp
    url: {}
    audience: manifestry
    signIn: {{clientId: client, clientSecretFile: secret, scopes: [openid, email, offline_access]}}
    actor: claims.email
    rules:
      - when: \"'platform' in claims.groups\"
        grants: [{{namespaces: ['*'], permissions: [write]}}]
",
        issuer.url
    )
}

fn serve(backend: Backend, issuers: &[String]) -> TestApp {
    let file = format!("issuers:\n{}", issuers.concat());
    TestApp::with_files(backend, &[("--identity", "identity.yaml", &file), ("", "secret", CLIENT_SECRET)])
}

fn with(mut claims: Value, more: Value) -> Value {
    claims.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    claims
}

fn job(more: Value) -> Value {
    with(json!({"repository": "acme/deploy", "ref": "main"}), more)
}

fn ada(more: Value) -> Value {
    with(json!({"email": "ada@example.com", "email_verified": true, "groups": ["platform"]}), more)
}

fn bearer(app: &TestApp, token: &str) -> Client {
    app.with_token(Some(token))
}

/// What a server that must not start prints.
fn refusal_to_start(folder: &std::path::Path, flags: &[&str]) -> String {
    let mut command = TestApp::command();
    // It would fail for its database too, and so cannot stay running.
    command.current_dir(folder).args(["serve", "--database=sqlite://absent/folder/db"]).args(flags);
    let output = command.output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{said}");
    said
}
