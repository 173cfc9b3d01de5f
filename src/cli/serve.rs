//! `manifestry serve`

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::time::Duration;

use tracing_subscriber::filter::Targets;

use super::database::DatabaseArg;
use super::keys::KeyFiles;
use super::log::{self, LogFormat};
use super::{Failure, runtime};
use manifestry_server::http;
use manifestry_server::service::Service;
use manifestry_server::store::{DatabaseUrl, Keys};

/// Not a flag, since any user of a machine can read those.
const ADMIN_TOKEN: &str = "MANIFESTRY_ADMIN_TOKEN";
const CLOSING_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(after_help = "Set MANIFESTRY_ADMIN_TOKEN to require tokens, and to listen on more than loopback.")]
pub struct Args {
    /// The address to listen on; port 0 takes any that is free
    #[arg(long, env = "MANIFESTRY_LISTEN", default_value = "127.0.0.1:8080", value_name = "HOST:PORT")]
    listen: String,
    #[command(flatten)]
    database: DatabaseArg,
    #[command(flatten)]
    keys: KeyFiles,
    /// How long a client may take over its headers, or send or read nothing
    #[arg(long, env = "MANIFESTRY_CLIENT_TIMEOUT", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=3600), value_name = "SECONDS")]
    client_timeout: u64,
    /// What to log: a level, or a list such as `info,request=off`
    #[arg(long, env = "MANIFESTRY_LOG", default_value = "info,actix_server=warn,sqlx=warn", value_name = "FILTER")]
    log: Targets,
    /// How to write the log, which goes to stderr
    #[arg(long, env = "MANIFESTRY_LOG_FORMAT", value_enum, default_value = "text", value_name = "FORMAT")]
    log_format: LogFormat,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (database, keys) = (args.database.url()?, args.keys.read()?);
    let addresses = args.listen.to_socket_addrs().map(Vec::from_iter);
    let addresses = addresses
        .map_err(|error| Failure::Usage(format!("cannot listen on {:?}: {error}; write HOST:PORT", args.listen)))?;
    log::start(args.log, args.log_format);

    let outcome = runtime::run(serve(&database, &keys, &addresses, Duration::from_secs(args.client_timeout)))?;
    log::flush();
    outcome
}

async fn serve(
    database: &DatabaseUrl,
    keys: &Keys,
    addresses: &[SocketAddr],
    patience: Duration,
) -> Result<(), Failure> {
    let admin_token = std::env::var_os(ADMIN_TOKEN).map(|token| token.to_string_lossy().trim().to_owned());
    let service = Service::open(database, keys, admin_token.as_deref().filter(|token| !token.is_empty()))
        .await
        .map_err(failure)?;
    let exposed = addresses.iter().find(|address| !address.ip().to_canonical().is_loopback());
    if let Some(address) = exposed
        && service.is_open().await.map_err(failure)?
    {
        let advice = format!(
            "without tokens, anyone who reaches {address} could write; set {ADMIN_TOKEN} or listen on loopback"
        );
        return Err(Failure::Usage(advice));
    }

    let listener = TcpListener::bind(addresses);
    let listener = listener.map_err(|error| Failure::Other(format!("cannot listen on {}: {error}", addresses[0])))?;
    let address = listener.local_addr().map_err(failure)?;
    if keys.writing().is_some()
        && let Some(unconverted) = database.admit(keys).await.map_err(failure)?
    {
        tracing::warn!("{unconverted}");
    }
    let server = http::run(service.clone(), listener, patience, stop_signal().map_err(failure)?).map_err(failure)?;
    super::print(format!("listening on http://{address}\n").as_bytes())?;
    tracing::info!(%address, %database, encrypted_with = keys.writing().map(ToString::to_string), "started");

    tokio::spawn(service.clone().return_memory());
    let webhooks = tokio::spawn(service.clone().deliver_webhooks());
    server.await.map_err(failure)?;
    webhooks.abort();
    let _ = tokio::time::timeout(CLOSING_TIME, service.close()).await;
    tracing::info!("stopped");
    Ok(())
}

/// The handlers are in place when this returns, before anyone is told that the server is up.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

fn failure(error: impl ToString) -> Failure {
    Failure::Other(error.to_string())
}
