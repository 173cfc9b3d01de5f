//! The identity file, as the server holds it.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock};

use quick_cache::sync::Cache;

use super::Admitted;
use super::provider::Provider;
use super::remote::{self, Remote};
use crate::service::outbound;
use crate::service::settings::read_bytes;
use manifestry_engine::identity::{self, Issuer, Setting};
use manifestry_engine::model::Digest;
use manifestry_value::{Fault, Source, stream};

const ADMITTED_TOKENS: usize = 16_384;
const FINISHED_SIGN_INS: usize = 16_384;

/// A file of trusted issuers, and what it says at present.
pub struct IdentityFile {
    path: PathBuf,
    trust: RwLock<Arc<Trust>>,
    /// The digests of the verifiers that have been used here.
    pub(super) finished: Cache<Digest, ()>,
}

/// One text of the file. What was admitted under it goes with it.
pub(in crate::service) struct Trust {
    pub bytes: Vec<u8>,
    /// What the history keeps of it.
    pub description: String,
    /// The file has a newer text, which is waiting for its event. Meanwhile neither admits anyone.
    pub is_outdated: AtomicBool,
    pub(super) issuers: Vec<Arc<TrustedIssuer>>,
    pub(super) admitted: Cache<Digest, Arc<Admitted>>,
}

pub(super) struct TrustedIssuer {
    pub rules: Issuer,
    pub provider: Arc<Provider>,
    pub client_secret_file: Option<PathBuf>,
}

impl IdentityFile {
    /// Asks no issuer. An error has a line for each fault, with its place.
    pub fn open(path: &Path) -> Result<IdentityFile, String> {
        let trust = Trust::parse(path, read_bytes(path)?, &[])?;
        Ok(IdentityFile {
            path: path.into(),
            trust: RwLock::new(Arc::new(trust)),
            finished: Cache::new(FINISHED_SIGN_INS),
        })
    }

    pub(in crate::service) fn trust(&self) -> Arc<Trust> {
        self.trust.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(in crate::service) fn read(&self) -> Result<Vec<u8>, String> {
        read_bytes(&self.path)
    }

    /// An issuer that is reached as before keeps its keys, since it might be down just now.
    pub(in crate::service) fn parse(&self, bytes: Vec<u8>) -> Result<Trust, String> {
        Trust::parse(&self.path, bytes, &self.trust().issuers)
    }

    pub(in crate::service) fn replace(&self, trust: Trust) {
        *self.trust.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(trust);
    }
}

impl Trust {
    fn parse(path: &Path, bytes: Vec<u8>, earlier: &[Arc<TrustedIssuer>]) -> Result<Trust, String> {
        let name: Arc<str> = path.display().to_string().into();
        let text = stream::decode(&bytes, Some(&name)).map_err(|fault| describe(&fault))?.into_owned();
        let issuers = identity::read(&Source::open(text.as_str(), Some(name)));
        let issuers = issuers.map_err(|faults| Vec::from_iter(faults.iter().map(describe)).join("\n"))?;
        let names = Vec::from_iter(issuers.iter().map(|issuer| issuer.name.as_str()));
        let description = format!("Trusted issuers: [{}]\n\n{text}", names.join(", "));
        let folder = path.parent().unwrap_or(Path::new(""));
        let issuers = Result::from_iter(issuers.into_iter().map(|issuer| TrustedIssuer::new(issuer, folder, earlier)));
        let (is_outdated, admitted) = (AtomicBool::new(false), Cache::new(ADMITTED_TOKENS));
        Ok(Trust { bytes, description, is_outdated, issuers: issuers?, admitted })
    }

    pub fn refresh_keys(&self) {
        self.issuers.iter().for_each(|issuer| issuer.provider.refresh());
    }
}

impl TrustedIssuer {
    fn new(rules: Issuer, folder: &Path, earlier: &[Arc<TrustedIssuer>]) -> Result<Arc<TrustedIssuer>, String> {
        let file = |setting: Option<&Setting>, check: fn(&Path) -> Result<(), String>| {
            let Some(Setting { text, origin }) = setting else { return Ok(None) };
            let path = folder.join(text);
            check(&path).map(|()| Some(path)).map_err(|cause| format!("{origin}: {cause}"))
        };
        let holds_secret = |path: &Path| remote::secret(path).map(drop);
        let remote = Remote {
            url: url(&rules.url)?,
            keys_url: rules.keys_url.as_ref().map(url).transpose()?,
            ca_file: file(rules.ca_file.as_ref(), |path| remote::authorities(path).map(drop))?,
            token_file: file(rules.token_file.as_ref(), holds_secret)?,
        };
        let client_secret_file = rules.sign_in.as_ref().and_then(|sign_in| sign_in.client_secret_file.as_ref());
        let client_secret_file = file(client_secret_file, holds_secret)?;
        let provider =
            earlier.iter().map(|issuer| &issuer.provider).find(|provider| provider.remote == remote).cloned();
        let provider = provider.unwrap_or_else(|| Arc::new(Provider::new(remote)));
        Ok(Arc::new(TrustedIssuer { rules, provider, client_secret_file }))
    }
}

fn url(Setting { text, origin }: &Setting) -> Result<String, String> {
    match outbound::parse_url(text) {
        Some(url) if outbound::basic_credentials(&url).is_some() => {
            Err(format!("{origin}: the URL cannot have a user"))
        }
        Some(url) if outbound::is_private_channel(&url) => Ok(text.clone()),
        _ => Err(format!("{origin}: the URL must start with https://, unless it is on loopback")),
    }
}

pub(super) fn describe(fault: &Fault) -> String {
    let place = fault.origin.as_ref().map(|origin| format!("{origin}: "));
    format!("{}{}", place.unwrap_or_default(), fault.message)
}
