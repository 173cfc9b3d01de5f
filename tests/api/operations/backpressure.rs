//! Clients that send too much, too slowly, or never read.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, mpsc};
use std::thread;

use crate::support::documents::*;
use crate::support::history::eventually;
use crate::support::{Backend, Client, TestApp, TestDatabase};

on_both_databases!(a_request_accepted_before_sigterm_is_finished_and_stored);

const MIB: usize = 1 << 20;

fn start(client_timeout: &str) -> TestApp {
    let database = Arc::new(TestDatabase::new(Backend::Sqlite));
    TestApp::with_flags(database.clone(), &["--database", &database.url, "--client-timeout", client_timeout])
}

fn connect(app: &Client) -> std::io::Result<TcpStream> {
    TcpStream::connect(app.url.trim_start_matches("http://"))
}

/// Sends a request's head, with one more `header`.
pub fn begin(app: &Client, request: &str, header: &str) -> TcpStream {
    let (mut stream, token) = (connect(app).unwrap(), app.token.as_ref().unwrap());
    let head = format!("{request} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n{header}\r\n\r\n");
    stream.write_all(head.as_bytes()).unwrap();
    stream
}

/// The head of the next answer, in lower case.
pub fn head(mut stream: &TcpStream) -> String {
    let (mut head, mut byte) = (String::new(), [0]);
    while !head.ends_with("\r\n\r\n") && stream.read_exact(&mut byte).is_ok() {
        head.push(byte[0].to_ascii_lowercase().into());
    }
    head
}

#[track_caller]
pub fn assert_status(head: &str, status: u16) {
    assert!(head.starts_with(&format!("http/1.1 {status}")), "{head}");
}

/// Sends in the background, since the server may answer and hang up first.
fn pour(stream: &TcpStream, piece: Vec<u8>, times: usize) {
    let mut stream = stream.try_clone().unwrap();
    thread::spawn(move || (0..times).try_for_each(|_| stream.write_all(&piece)));
}

#[test]
fn a_body_past_the_limit_is_refused_whether_announced_or_chunked() {
    let app = start("600");
    assert_status(&head(&begin(&app, "POST /v1/apply", &format!("Content-Length: {}", 32 * MIB + 1))), 413);
    let chunked = begin(&app, "POST /v1/apply", "Transfer-Encoding: chunked");
    pour(&chunked, format!("{MIB:x}\r\n{}\r\n", "#".repeat(MIB)).into_bytes(), 33);
    assert_status(&head(&chunked), 413);
}

#[test]
fn settings_are_measured_with_their_aliases_written_out() {
    let body = format!("name: &long {}\ngrants: [{}]", "x".repeat(10_000), ["*long"; 1000].join(","));
    start("600").post("/v1/tokens", body).problem(413, "limit-exceeded");
}

#[test]
fn too_many_large_bodies_at_once_get_a_503_while_small_ones_pass() {
    let app = start("600");
    let (sender, answers) = mpsc::channel();
    let unfinished = [(); 5].map(|()| begin(&app, "POST /v1/apply", &format!("Content-Length: {}", 32 * MIB)));
    for stream in &unfinished {
        pour(stream, vec![b'#'; MIB], 31);
        let (stream, sender) = (stream.try_clone().unwrap(), sender.clone());
        thread::spawn(move || sender.send(head(&stream)));
    }
    let refusal = answers.recv().unwrap();
    assert_status(&refusal, 503);
    assert!(refusal.contains("retry-after: 1"), "{refusal}");
    shop(&app);
    app.token("other", "team", "write").post("/v1/apply", vec![0; 6 * MIB]).expect(400);

    unfinished.iter().for_each(|stream| drop(stream.shutdown(std::net::Shutdown::Both)));
    eventually(|| {
        let stream = begin(&app, "POST /v1/apply", &format!("Content-Length: {}", 6 * MIB));
        pour(&stream, vec![0; MIB], 6);
        head(&stream).starts_with("http/1.1 400").then_some(())
    });
}

#[test]
fn unfinished_headers_and_bodies_get_a_408() {
    let app = start("1");
    let mut headers = connect(&app).unwrap();
    headers.write_all(b"GET /healthz HTTP/1.1\r\nHo").unwrap();
    let silent = begin(&app, "POST /v1/apply", "Content-Length: 100");
    let dripping = begin(&app, "POST /v1/apply", "Content-Length: 1000000");
    let mut tap = dripping.try_clone().unwrap();
    thread::spawn(move || {
        while tap.write_all(b"#").is_ok() {
            thread::sleep(std::time::Duration::from_millis(100));
        }
    });
    [headers, silent, dripping].iter().for_each(|stream| assert_status(&head(stream), 408));
}

/// Makes the manifests of `shop` 8 MiB, which is more than the kernel buffers.
fn enlarge_shop(app: &TestApp) {
    let text = format!("&text {}{}", "x".repeat(MIB / 16), ", *text".repeat(127));
    let workload = format!("{{apiVersion: example.com/v1, kind: Large, spec: {{texts: [{text}]}}}}");
    let component = format!(
        "{{apiVersion: manifestry/v1, kind: Component, metadata: {{name: large}}, spec: {{workload: {workload}}}}}\n"
    );
    app.apply(&[&component, &application("shop", "componentName: large")]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_client_that_never_reads_is_dropped() {
    let app = start("1");
    enlarge_shop(&app);
    let mut stream = begin(&app, &format!("GET {SHOP}/manifests"), "Accept: */*");
    assert_status(&head(&stream), 200);
    // Empty lines between requests are allowed, and writing shows whether the other end is still there.
    eventually(|| stream.write_all(b"\r\n").err());
}

#[test]
fn too_many_unread_answers_get_a_503_until_their_clients_leave() {
    let app = start("600");
    enlarge_shop(&app);
    let pull = || begin(&app, &format!("GET {SHOP}/manifests"), "Accept: */*");
    let unread = Vec::from_iter((0..64).map(|_| pull()));
    let heads = Vec::from_iter(unread.iter().map(head));
    assert!(heads.iter().any(|head| head.starts_with("http/1.1 503") && head.contains("retry-after")));
    app.get(&format!("{SHOP}/renders/1")).expect(200);
    app.token("other", "team", "pull").get(&format!("{SHOP}/manifests")).expect(200);
    drop(unread);
    let answer = eventually(|| Some(app.get(&format!("{SHOP}/manifests"))).filter(|answer| answer.status == 200));
    assert_eq!(
        manifestry_engine::model::Digest::of(answer.body).to_string(),
        app.json(&format!("{SHOP}/renders/1"))["digest"]
    );
}

fn a_request_accepted_before_sigterm_is_finished_and_stored(backend: Backend) {
    let (app, body) = (TestApp::start(backend), set("late", "version: 1"));
    let mut stream = begin(&app, "POST /v1/apply", &format!("Expect: 100-continue\r\nContent-Length: {}", body.len()));
    assert_status(&head(&stream), 100);
    app.signal("TERM");
    eventually(|| connect(&app).err());
    stream.write_all(body.as_bytes()).unwrap();
    assert_status(&head(&stream), 200);
    drop(stream);
    app.restart().get("/v1/namespaces/default/parametersets/late").expect(200);
}
