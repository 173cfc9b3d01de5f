//! Putting the application together, and running it until it is told to stop.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::middleware::from_fn;
use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};

use super::backpressure::Backpressure;
use super::extract::peer;
use super::middleware::{cross_site, error_formats, metered_answers, request_log};
use super::{openapi, pages};
use crate::service::{Error, Result, Service};

/// How long requests in progress may take to finish after `stop`.
const GRACE_SECONDS: u64 = 25;

/// Longer than the minute for which load balancers usually keep an idle connection. If the server closed it first, a
/// request that was just being sent on it would fail.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

/// Further clients wait in the kernel's backlog.
const CONNECTIONS_PER_WORKER: usize = 4096;

/// `patience` is how long a client may take over its headers, or send or read nothing.
pub fn run(
    service: Arc<Service>,
    listener: TcpListener,
    tls: Option<rustls::ServerConfig>,
    patience: Duration,
    stop: impl Future<Output = ()> + Send + 'static,
) -> io::Result<Server> {
    let service = web::Data::from(service);
    let backpressure = web::Data::new(Backpressure::new(patience));
    // actix has no deadline for writing, so the kernel drops a client that reads nothing. Connections inherit this.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&listener).set_tcp_user_timeout(Some(patience))?;
    let app = move || {
        App::new()
            .app_data(service.clone())
            .app_data(backpressure.clone())
            .wrap(from_fn(metered_answers::meter))
            .wrap(from_fn(cross_site::refuse_other_sites))
            .wrap(from_fn(error_formats::translate))
            .wrap(from_fn(request_log::log))
            .configure(|config| super::routes::api().mount(config))
            .configure(openapi::mount)
            .configure(pages::mount)
            .default_service(web::to(no_route))
    };
    let server = HttpServer::new(app)
        .on_connect(peer::remember)
        .tcp_nodelay(true)
        .max_connections(CONNECTIONS_PER_WORKER)
        .max_connection_rate(CONNECTIONS_PER_WORKER)
        .tls_handshake_timeout(patience)
        .keep_alive(KEEP_ALIVE)
        .client_request_timeout(patience)
        .shutdown_signal(stop)
        .shutdown_timeout(GRACE_SECONDS);
    Ok(match tls {
        Some(config) => server.listen_rustls_0_23(listener, config)?.run(),
        None => server.listen(listener)?.run(),
    })
}

async fn no_route(request: HttpRequest) -> Result<HttpResponse> {
    if let Some(page) = pages::not_found(&request).await {
        return Ok(page);
    }
    Err(Error::NotFound(format!("there is nothing at {}; /docs/ lists the routes", request.path())))
}
