//! Proxies. The name `charts.invalid` has no address, so only a proxy can answer for it.

use std::io::{Read, Write};
use std::net::TcpListener;

use super::*;

/// The exit code, and all that was printed.
fn through(variable: &str, proxy: &str, arguments: &str) -> (Option<i32>, String) {
    let user = User::new();
    let output = user.command(arguments).env(variable, proxy).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!said.contains("s3cret"), "{said}");
    (output.status.code(), said)
}

#[test]
fn plain_http_is_sent_to_the_proxy_with_its_whole_url() {
    let (proxy, bytes) = (Mock::start(), archive("web", "1.0.0"));
    let targets = ["http://charts.invalid:81/index.yaml", "http://charts.invalid:81/web.tgz?a=b"];
    proxy.put(targets[0], index("1.0.0", "web.tgz?a=b", &sha256(&bytes)));
    proxy.put(targets[1], Reply::ok(bytes));
    let address = format!("me:s3cret@{}", proxy.host());
    let (code, said) = through("http_proxy", &address, "web --repo http://charts.invalid:81");
    assert!(code == Some(0) && said.contains("web 1.0.0"), "{said}");
    let asked = proxy.asked();
    assert_eq!(Vec::from_iter(asked.iter().map(|it| it.target.as_str())), targets);
    assert!(asked.iter().all(|it| it.proxy_authorization.as_deref() == Some(BASIC) && it.authorization.is_none()));
}

#[test]
fn https_asks_its_proxy_for_a_tunnel() {
    let proxy = Mock::start();
    let (code, said) = through("HTTPS_PROXY", &proxy.url, "web --repo https://charts.invalid");
    assert!(code == Some(1) && said.contains("through the proxy in HTTPS_PROXY"), "{said}");
    assert_eq!(proxy.targets(), ["charts.invalid:443"]);
}

#[test]
fn a_socks_proxy_is_given_the_name_to_look_up() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", listener.local_addr().unwrap());
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut client, mut greeting, mut request) = (listener.accept().unwrap().0, [0; 2], [0; 21]);
        client.read_exact(&mut greeting).unwrap();
        client.read_exact(&mut vec![0; greeting[1].into()]).unwrap();
        client.write_all(&[5, 0]).unwrap();
        client.read_exact(&mut request).unwrap();
        sender.send(request).unwrap();
    });
    assert_eq!(through("HTTPS_PROXY", &address, "web --repo https://charts.invalid").0, Some(1));
    assert_eq!(&receiver.try_recv().unwrap()[5..19], b"charts.invalid");
}

#[test]
fn a_proxy_that_cannot_be_used_is_an_error_unless_it_is_not_needed() {
    let unusable = "gopher://me:s3cret@proxy.invalid";
    let (code, said) = through("HTTPS_PROXY", unusable, "oci://charts.invalid/web:1.0.0");
    assert!(code == Some(1) && said.contains("HTTPS_PROXY is not a proxy's address"), "{said}");
    let own = repository(&["1.0.0"]);
    assert_eq!(through("HTTP_PROXY", unusable, &format!("web --repo {}/charts", own.url)).0, Some(0));
}
