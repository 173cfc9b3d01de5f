//! `manifestry serve`

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use tracing_subscriber::filter::Targets;

use super::database::DatabaseArg;
use super::keys::KeyFiles;
use super::log::{self, LogFormat};
use super::{Failure, runtime};
use manifestry_server::http;
use manifestry_server::service::{IdentityFile, Service, Settings, SigningKey};
use manifestry_server::store::{DatabaseUrl, Keys};

/// Not a flag, since any user of a machine can read those.
const ADMIN_TOKEN: &str = "MANIFESTRY_ADMIN_TOKEN";
const CLOSING_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(
    after_help = "Set MANIFESTRY_ADMIN_TOKEN or --identity to require tokens, and to listen on more than loopback."
)]
pub struct Args {
    /// The address to listen on; port 0 takes any that is free
    #[arg(long, env = "MANIFESTRY_LISTEN", default_value = "127.0.0.1:8080", value_name = "HOST:PORT")]
    listen: String,
    #[command(flatten)]
    database: DatabaseArg,
    #[command(flatten)]
    keys: KeyFiles,
    /// A file that names the OpenID Connect issuers to trust, and what their subjects may do
    #[arg(long, env = "MANIFESTRY_IDENTITY", value_name = "FILE")]
    identity: Option<PathBuf>,
    /// A private P-256 key in PEM, which signs artifacts and checkpoints. Of several, each signs
    #[arg(long, env = "MANIFESTRY_SIGNING_KEY", hide_env_values = true, value_delimiter = ',', value_name = "FILE")]
    signing_key: Vec<PathBuf>,
    /// Speak HTTPS, with the certificate chain in this PEM file; a renewed one needs no restart
    #[arg(long, env = "MANIFESTRY_TLS_CERT", requires = "tls_key", value_name = "FILE")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, env = "MANIFESTRY_TLS_KEY", hide_env_values = true, requires = "tls_cert", value_name = "FILE")]
    tls_key: Option<PathBuf>,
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

impl Args {
    fn settings(&self) -> Result<Settings, String> {
        let admin_token = std::env::var_os(ADMIN_TOKEN).map(|token| token.to_string_lossy().trim().to_owned());
        Ok(Settings {
            admin_token: admin_token.filter(|token| !token.is_empty()),
            identity_file: self.identity.as_deref().map(IdentityFile::open).transpose()?,
            signing_keys: Result::<_, String>::from_iter(self.signing_key.iter().map(|path| SigningKey::read(path)))?,
        })
    }

    fn tls(&self) -> Result<Option<rustls::ServerConfig>, String> {
        self.tls_cert.as_ref().zip(self.tls_key.as_ref()).map(|(chain, key)| http::tls(chain, key)).transpose()
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (database, keys) = (args.database.url()?, args.keys.read()?);
    let (settings, tls) = (args.settings().map_err(Failure::Usage)?, args.tls().map_err(Failure::Usage)?);
    let addresses = args.listen.to_socket_addrs().map(Vec::from_iter);
    let addresses = addresses
        .map_err(|error| Failure::Usage(format!("cannot listen on {:?}: {error}; write HOST:PORT", args.listen)))?;
    log::start(args.log, args.log_format);

    let patience = Duration::from_secs(args.client_timeout);
    let outcome = runtime::run(serve(&database, &keys, settings, &addresses, tls, patience))?;
    log::flush();
    outcome
}

async fn serve(
    database: &DatabaseUrl,
    keys: &Keys,
    settings: Settings,
    addresses: &[SocketAddr],
    tls: Option<rustls::ServerConfig>,
    patience: Duration,
) -> Result<(), Failure> {
    let signed_with = Vec::from_iter(settings.signing_keys.iter().map(|key| key.id.to_string()));
    let signed_with = (!signed_with.is_empty()).then(|| signed_with.join(","));
    let service = Service::open(database, keys, settings).await.map_err(failure)?;
    let exposed = addresses.iter().find(|address| !address.ip().to_canonical().is_loopback());
    if let Some(address) = exposed
        && service.is_open().await.map_err(failure)?
    {
        let advice = format!(
            "without tokens, anyone who reaches {address} could write; set {ADMIN_TOKEN} or --identity, or listen on loopback"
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
    service.record_identity_file().await.map_err(|error| failure(error.in_full()))?;
    if exposed.is_some() && tls.is_none() {
        tracing::warn!("plain HTTP beyond loopback is only for a server behind a proxy that ends TLS; see --tls-cert");
    }
    let scheme = if tls.is_some() { "https" } else { "http" };
    let server =
        http::run(service.clone(), listener, tls, patience, stop_signal().map_err(failure)?).map_err(failure)?;
    super::print(format!("listening on {scheme}://{address}\n").as_bytes())?;
    tracing::info!(%address, %database, encrypted_with = keys.writing().map(ToString::to_string), signed_with, "started");

    tokio::spawn(service.clone().return_memory());
    tokio::spawn(service.clone().follow_identity_file());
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
