//! A proxy that ends TLS in front of a server, with one request to a connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, thread};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::support::TestApp;
use crate::support::certificates::certificates;

pub struct TlsProxy {
    pub url: String,
    /// The file with the certificate that a client must trust.
    pub authority: PathBuf,
}

impl TlsProxy {
    /// It adds `headers`, each with its line end, to every request.
    pub fn before(app: &TestApp, headers: &'static str) -> TlsProxy {
        let [trusted, own, key] = certificates();
        let authority = app.database.folder.path().join("authority.pem");
        fs::write(&authority, trusted).unwrap();
        let chain = vec![CertificateDer::from_pem_slice(own.as_bytes()).unwrap()];
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
        #[allow(deprecated, reason = "it is the provider that the product is built with")]
        let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(config.with_single_cert(chain, key).unwrap());

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        let server = app.url.replace("http://", "");
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let client = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
                let server = server.clone();
                thread::spawn(move || pass_on(client, &server, headers));
            }
        });
        TlsProxy { url, authority }
    }
}

fn pass_on(client: StreamOwned<ServerConnection, TcpStream>, server: &str, headers: &str) -> io::Result<()> {
    let mut client = BufReader::new(client);
    let (mut head, mut length) = (String::new(), 0);
    for line in client.by_ref().lines() {
        let line = line?;
        match line.to_lowercase().split_once(": ") {
            _ if line.is_empty() => break,
            Some(("connection", _)) => continue,
            Some(("content-length", value)) => length = value.parse().unwrap(),
            _ => {}
        }
        head += &format!("{line}\r\n");
    }
    if head.is_empty() {
        return Ok(());
    }
    let mut server = TcpStream::connect(server)?;
    server.write_all(format!("{head}{headers}Connection: close\r\n\r\n").as_bytes())?;
    io::copy(&mut client.by_ref().take(length), &mut server)?;
    let client = client.get_mut();
    io::copy(&mut server, client)?;
    client.conn.send_close_notify();
    client.flush()
}
