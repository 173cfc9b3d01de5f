//! HTTPS in the server.

use super::refusal_to_start;
use crate::support::certificates::certificates;
use crate::support::history::run;
use crate::support::receiver::eventually;
use crate::support::{Backend, TestApp};

#[test]
fn a_renewed_certificate_is_served_without_a_restart_once_its_key_is_there_too() {
    let [old_ca, old, old_key] = certificates().map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let [new_ca, new, new_key] = certificates();
    let files: [(_, _, &str); 4] = [
        ("--tls-cert", "tls.crt", &old),
        ("--tls-key", "tls.key", &old_key),
        ("", "old", &old_ca),
        ("", "new", &new_ca),
    ];
    let app = TestApp::with_files(Backend::Sqlite, &files);
    let folder = app.database.folder.path();
    let trusting = |authority| {
        let (authority, token) = (folder.join(authority), app.token.as_ref().unwrap());
        run(&["token", "list", "--server", &app.url, "--token", token, "--ca-file", authority.to_str().unwrap()])
    };
    assert!(app.url.starts_with("https://"));
    trusting("old").unwrap();
    trusting("new").unwrap_err();

    std::fs::write(folder.join("tls.crt"), new).unwrap();
    eventually(|| {
        trusting("old").unwrap();
        app.log().contains("still serving the earlier certificate").then_some(())
    });
    let flags = ["--tls-cert=tls.crt", "--tls-key=tls.key"];
    assert!(refusal_to_start(folder, &flags).contains("tls.key is not the key of the first certificate in tls.crt"));
    assert!(refusal_to_start(folder, &flags[..1]).contains("--tls-key"));

    std::fs::write(folder.join("tls.key"), new_key).unwrap();
    eventually(|| trusting("new").ok());
    trusting("old").unwrap_err();
}
