//! What is kept between runs, and what is not.

use std::process::Stdio;

use super::*;
use crate::support::receiver::Receiver;

#[test]
fn an_archive_is_downloaded_once_unless_it_is_damaged_or_published_again() {
    let (user, mock) = (User::new(), repository(&["1.0.0"]));
    let requests = |objects| {
        user.gets(&format!("web --repo {}/charts --version 1.0.0", mock.url), objects);
        mock.targets().len()
    };
    assert_eq!([requests("web 1.0.0"), requests("web 1.0.0")], [2, 1]);
    #[cfg(unix)]
    crate::operations::modes::assert_private(&user.path("cache"), 2);
    user.write(&format!("cache/sha256/{}", sha256(&archive("web", "1.0.0"))), archive("damaged", "1.0.0"));
    assert_eq!([requests("web 1.0.0"), requests("web 1.0.0")], [2, 1]);
    let again = archive("again", "1.0.0");
    mock.put("/charts/index.yaml", index("1.0.0", "/again", &sha256(&again)));
    mock.put("/again", Reply::ok(again));
    assert_eq!(requests("again 1.0.0"), 2);
}

#[test]
fn only_an_exact_version_outlasts_only_an_outage() {
    let (user, mock) = (User::new(), repository(&["1.0.0"]));
    let web = |version| format!("web --repo {}/charts --version {version}", mock.url);
    user.gets(&web("1.0.0"), "web 1.0.0");
    user.gets(&web("1.x"), "web 1.0.0");
    mock.put("/charts/index.yaml", Reply::new("500 Broken", ""));
    let (objects, warning) = user.run(&web("1.0.0"), 0);
    assert!(objects == "web 1.0.0" && warning.contains("taken from the cache"), "{warning}");
    user.is_told(&web("1.x"), "answered 500");
    mock.require(BASIC, "Basic");
    user.is_told(&web("1.0.0"), "answered 401");
}

#[test]
fn a_download_that_is_cut_short_killed_or_too_large_leaves_nothing() {
    let (user, mock, server, bytes) = (User::new(), Mock::start(), Receiver::start(), archive("web", "1.0.0"));
    mock.put("/index.yaml", index("1.0.0", &server.url, &sha256(&bytes)));
    let web = format!("web --repo {}", mock.url);
    let start = || user.command(&web).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let half =
        |length| [format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n").as_bytes(), &bytes[..50]].concat();
    for (length, told) in [(bytes.len(), "cannot get"), (1 << 30, "larger than the limit")] {
        let process = start();
        server.next().send(&half(length));
        let error = String::from_utf8(process.wait_with_output().unwrap().stderr).unwrap();
        assert!(error.contains(told), "{error}");
    }
    let mut process = start();
    let _open = server.next().send(&half(bytes.len()));
    process.kill().and_then(|()| process.wait()).unwrap();
    assert!(!user.path("cache").exists());

    // All have missed the cache before any of them writes to it.
    let processes = [start(), start(), start()];
    [server.next(), server.next(), server.next()]
        .into_iter()
        .for_each(|request| Reply::ok(bytes.clone()).send(request));
    assert!(processes.into_iter().all(|process| process.wait_with_output().unwrap().status.success()));
    user.gets(&web, "web 1.0.0");
    assert!(server.is_idle() && fs::read_dir(user.path("cache/partial")).unwrap().next().is_none());
}

#[test]
fn a_cache_that_cannot_be_written_is_no_obstacle() {
    let (user, mock) = (User::new(), repository(&["1.0.0"]));
    user.write("cache", "a file");
    user.gets(&format!("web --repo {}/charts --version 1.0.0", mock.url), "web 1.0.0");
}
