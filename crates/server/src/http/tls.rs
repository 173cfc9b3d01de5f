//! HTTPS, with a certificate that may be renewed while the server runs.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{InconsistentKeys, ServerConfig};

use crate::service::{outbound, read_setting};

/// A new connection has the files read again, but no more often than this.
const PAUSE: Duration = Duration::from_secs(1);

/// What the two files held, or why they could not be read.
type Contents = Result<[Vec<u8>; 2], String>;

struct Files {
    certificate: PathBuf,
    key: PathBuf,
}

struct Renewing {
    files: Files,
    state: Mutex<State>,
}

struct State {
    served: Arc<CertifiedKey>,
    contents: Contents,
    read_at: Instant,
}

/// `certificate` holds the chain, the server's own first.
pub fn tls(certificate: &Path, key: &Path) -> Result<ServerConfig, String> {
    let files = Files { certificate: certificate.into(), key: key.into() };
    let contents = files.read();
    let state = Mutex::new(State { served: files.parse(&contents)?, contents, read_at: Instant::now() });
    let config = ServerConfig::builder_with_provider(outbound::cryptography()).with_safe_default_protocol_versions();
    let config = config.map_err(|error| error.to_string())?.with_no_client_auth();
    Ok(config.with_cert_resolver(Arc::new(Renewing { files, state })))
}

impl Files {
    fn read(&self) -> Contents {
        Ok([read_setting(&self.certificate)?, read_setting(&self.key)?])
    }

    fn parse(&self, contents: &Contents) -> Result<Arc<CertifiedKey>, String> {
        let [chain, key] = contents.as_ref().map_err(String::clone)?;
        let (chain_name, key_name) = (self.certificate.display(), self.key.display());
        let chain = Result::<Vec<_>, _>::from_iter(CertificateDer::pem_slice_iter(chain)).ok();
        let chain = chain.filter(|chain| !chain.is_empty());
        let chain = chain.ok_or_else(|| format!("{chain_name} must hold whole certificates in PEM"))?;
        let key = PrivateKeyDer::from_pem_slice(key);
        let key = key.map_err(|_| format!("{key_name} must hold a private key in PEM with no password"))?;
        CertifiedKey::from_der(chain, key, &outbound::cryptography()).map(Arc::new).map_err(|error| match error {
            rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => {
                format!("{key_name} is not the key of the first certificate in {chain_name}")
            }
            error => format!("cannot use {chain_name} with {key_name}: {error}"),
        })
    }
}

impl ResolvesServerCert for Renewing {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if state.read_at.elapsed() >= PAUSE {
            let contents = self.files.read();
            if contents != state.contents {
                match self.files.parse(&contents) {
                    Ok(renewed) => {
                        tracing::info!("serving the renewed certificate");
                        state.served = renewed;
                    }
                    // The two files are not replaced at the same moment.
                    Err(cause) => tracing::warn!(cause, "still serving the earlier certificate"),
                }
            }
            (state.contents, state.read_at) = (contents, Instant::now());
        }
        Some(state.served.clone())
    }
}

/// Without the key.
impl fmt::Debug for Renewing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.certificate.fmt(f)
    }
}
