//! A server inside another program.

use std::fmt;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::oneshot;

use manifestry_server::http;
use manifestry_server::service::{Service, Settings};
use manifestry_server::store::{DatabaseUrl, Keys};
use manifestry_value::limits::STACK_BYTES;

const CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// Where a [`Server`] keeps its history, and whom it serves.
#[derive(Clone)]
pub struct ServerOptions {
    database: String,
    address: SocketAddr,
    admin_token: Option<String>,
}

impl ServerOptions {
    /// `database` is `sqlite://FILE` or `postgres://USER:PASSWORD@HOST/NAME`. Its tables are created or migrated.
    pub fn new(database: impl Into<String>) -> Self {
        Self { database: database.into(), address: ([127, 0, 0, 1], 0).into(), admin_token: None }
    }

    /// Otherwise it listens on a free port of 127.0.0.1. Only a server that needs tokens may listen beyond loopback.
    #[must_use]
    pub fn listen(self, address: SocketAddr) -> Self {
        Self { address, ..self }
    }

    /// Makes every request need a token, and lets this one do everything. A blank one counts as none.
    #[must_use]
    pub fn admin_token(self, token: &str) -> Self {
        Self { admin_token: Some(token.trim().to_owned()).filter(|token| !token.is_empty()), ..self }
    }
}

/// Without the token and the database's URL, which may hold a password.
impl fmt::Debug for ServerOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerOptions").field("address", &self.address).finish_non_exhaustive()
    }
}

/// Why a [`Server`] did not start, or failed while it ran.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ServerError(Box<dyn std::error::Error + Send + Sync>);

impl ServerError {
    fn of(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> ServerError {
        ServerError(cause.into())
    }
}

/// The service that `manifestry serve` runs, on threads of its own. It logs through [`tracing`], handles no signals,
/// and stops when it is dropped.
///
/// ```
/// use manifestry::{Server, ServerOptions};
///
/// let folder = tempfile::tempdir()?;
/// let options = ServerOptions::new(format!("sqlite://{}/history.db", folder.path().display()));
/// let server = Server::start(options.admin_token("a-long-random-text"))?;
///
/// let client = ureq::Agent::config_builder().proxy(None).build().new_agent();
/// let request = client.post(format!("http://{}/v1/apply", server.address()));
/// let request = request.header("Authorization", "Bearer a-long-random-text");
/// assert_eq!(request.send(std::fs::read("examples/quickstart/shop.yaml")?)?.status(), 200);
/// # drop(client);
/// server.stop()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    /// Dropping the sender is the signal to stop.
    running: Option<(oneshot::Sender<()>, Serving)>,
}

type Serving = JoinHandle<Result<(), ServerError>>;

impl Server {
    /// Blocks until the database is migrated and the address is listened on.
    pub fn start(options: ServerOptions) -> Result<Server, ServerError> {
        let ((stop, stopped), (ready, listening)) = (oneshot::channel(), mpsc::channel());
        let run = move || {
            let runtime =
                tokio::runtime::Builder::new_multi_thread().thread_stack_size(STACK_BYTES).enable_all().build();
            let runtime = runtime.map_err(ServerError::of)?;
            let outcome = runtime.block_on(serve(options, ready, stopped));
            runtime.shutdown_background();
            outcome
        };
        let thread = std::thread::Builder::new().spawn(run).map_err(ServerError::of)?;
        match listening.recv() {
            Ok(address) => Ok(Server { address, running: Some((stop, thread)) }),
            Err(_) => Err(join(thread).err().unwrap_or_else(|| ServerError::of("the server stopped at once"))),
        }
    }

    /// Where it listens, with the port that it was given.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Blocks while requests in progress finish, for at most half a minute, and lets go of the database.
    pub fn stop(mut self) -> Result<(), ServerError> {
        self.wind_down()
    }

    fn wind_down(&mut self) -> Result<(), ServerError> {
        let Some((stop, thread)) = self.running.take() else { return Ok(()) };
        drop(stop);
        join(thread)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.wind_down();
    }
}

fn join(thread: JoinHandle<Result<(), ServerError>>) -> Result<(), ServerError> {
    thread.join().map_err(|_| ServerError::of("the server's thread panicked"))?
}

async fn serve(
    ServerOptions { database, address, admin_token }: ServerOptions,
    ready: mpsc::Sender<SocketAddr>,
    stopped: oneshot::Receiver<()>,
) -> Result<(), ServerError> {
    let database: DatabaseUrl = database.parse().map_err(ServerError::of)?;
    let settings = Settings { admin_token, ..Settings::default() };
    let service = Service::open(&database, &Keys::default(), settings).await.map_err(ServerError::of)?;
    let outcome = listen(&service, address, ready, stopped).await;
    let _ = tokio::time::timeout(CLOSING_TIME, service.close()).await;
    outcome
}

async fn listen(
    service: &Arc<Service>,
    address: SocketAddr,
    ready: mpsc::Sender<SocketAddr>,
    stopped: oneshot::Receiver<()>,
) -> Result<(), ServerError> {
    if !address.ip().to_canonical().is_loopback() && service.is_open().await.map_err(ServerError::of)? {
        let advice = format!("without tokens, anyone who reaches {address} could write; set an admin token");
        return Err(ServerError::of(advice));
    }
    let listener = TcpListener::bind(address);
    let listener = listener.map_err(|error| ServerError::of(format!("cannot listen on {address}: {error}")))?;
    let address = listener.local_addr().map_err(ServerError::of)?;
    let server = http::run(service.clone(), listener, None, CLIENT_TIMEOUT, async { _ = stopped.await });
    let server = server.map_err(ServerError::of)?;
    let _ = ready.send(address);

    let webhooks = tokio::spawn(service.clone().deliver_webhooks());
    let outcome = server.await;
    webhooks.abort();
    outcome.map_err(ServerError::of)
}
