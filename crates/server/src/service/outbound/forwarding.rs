//! Plain HTTP through a proxy, which is sent the request itself, with the whole URL in its first line.
//!
//! ureq would ask for a tunnel with `CONNECT`, which most proxies allow only to port 443.

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport};

/// Connects to the proxy in place of the server. Its agent must use each connection for only one request.
#[derive(Debug)]
pub(super) struct Forwarder {
    pub proxy: Uri,
    /// The agent's, but without the proxy.
    pub direct: Config,
}

impl Connector for Forwarder {
    type Out = Forwarded;

    fn connect(&self, details: &ConnectionDetails, _: Option<()>) -> Result<Option<Forwarded>, ureq::Error> {
        let to_proxy = ConnectionDetails {
            uri: &self.proxy,
            addrs: details.resolver.resolve(&self.proxy, &self.direct, details.timeout)?,
            config: &self.direct,
            current_time: details.current_time.clone(),
            run_connector: details.run_connector.clone(),
            register_shutdown: details.register_shutdown.clone(),
            ..*details
        };
        let port = details.uri.port().map(|port| format!(":{port}")).unwrap_or_default();
        let origin = Some(format!("http://{}{port}", details.uri.host().unwrap_or_default()));
        let login = super::basic_credentials(&self.proxy).map(|login| format!("proxy-authorization: {login}\r\n"));
        let connection = DefaultConnector::new().connect(&to_proxy, None)?;
        Ok(connection.map(|inner| Forwarded { inner, origin, login: login.unwrap_or_default() }))
    }
}

pub(super) struct Forwarded {
    inner: Box<dyn Transport>,
    /// Until the first line has been sent.
    origin: Option<String>,
    /// A header's line, or nothing.
    login: String,
}

impl Transport for Forwarded {
    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        let Some(origin) = self.origin.take() else { return self.inner.transmit_output(amount, timeout) };
        let buffer = self.inner.buffers().output();
        let (room, head) = (buffer.len(), &buffer[..amount]);
        let after = |mark: u8| head.iter().position(|byte| *byte == mark).map_or(amount, |at| at + 1);
        let (path, headers) = (after(b' ').min(after(b'\n')), after(b'\n'));
        let parts = [&head[..path], origin.as_bytes(), &head[path..headers], self.login.as_bytes(), &head[headers..]];
        for part in parts.concat().chunks(room) {
            self.inner.buffers().output()[..part.len()].copy_from_slice(part);
            self.inner.transmit_output(part.len(), timeout)?;
        }
        Ok(())
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.inner.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }
}

/// Without the login.
impl std::fmt::Debug for Forwarded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Forwarded").field(&self.inner).finish()
    }
}
