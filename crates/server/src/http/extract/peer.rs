//! Whether a request's client is still there.
//!
//! actix drops a request whose connection is reset, but says nothing of one that is closed in good order, which is how
//! most clients give up. It can be told to drop those too, and would then never answer a client that closes only its
//! sending side.

use std::any::Any;
use std::io::ErrorKind;
use std::net::TcpStream;
use std::sync::Arc;

use actix_tls::accept::rustls_0_23::TlsStream;
use actix_web::HttpRequest;
use actix_web::dev::Extensions;

use crate::service::Peer;

/// A second handle on a connection's socket.
struct Socket(TcpStream);

impl Peer for Socket {
    fn has_closed(&self) -> bool {
        match self.0.peek(&mut [0]) {
            Ok(unread) => unread == 0,
            Err(error) => !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted),
        }
    }
}

/// For each new connection. Without a handle, its client counts as present until the connection is reset.
pub fn remember(connection: &dyn Any, data: &mut Extensions) {
    type Plain = actix_web::rt::net::TcpStream;
    let beneath_tls = || Some(connection.downcast_ref::<TlsStream<Plain>>()?.get_ref().0);
    if let Some(stream) = connection.downcast_ref::<Plain>().or_else(beneath_tls)
        && let Ok(socket) = socket2::SockRef::from(stream).try_clone()
        && socket.set_nonblocking(true).is_ok()
    {
        data.insert::<Arc<dyn Peer>>(Arc::new(Socket(socket.into())));
    }
}

pub fn of(request: &HttpRequest) -> Option<Arc<dyn Peer>> {
    request.conn_data().cloned()
}
