//! What an issuer publishes, kept in memory. Each issuer is asked by itself, so one that is down delays no other.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jsonwebtoken::jwk::{AlgorithmParameters, Jwk, PublicKeyUse};
use jsonwebtoken::{Algorithm, DecodingKey};
use serde_json::Value;
use tokio::sync::{OwnedMutexGuard, Semaphore};

use super::remote::{Discovery, Remote};
use crate::service::{Error, Result};

/// How long it takes to notice that a key has been withdrawn.
const REFRESH: Duration = Duration::from_secs(5 * 60);
/// The least time between two fetches that requests cause, and between two attempts at an issuer that is down.
const PAUSE: Duration = Duration::from_secs(10);
/// How long keys outlast their issuer.
const LONGEST_OUTAGE: Duration = Duration::from_secs(24 * 3600);
const EXCHANGES_AT_ONCE: usize = 8;
/// Those of 2,048 bits in base64.
const SHORTEST_RSA_MODULUS: usize = 342;
/// 32 bytes in base64.
const ED25519_KEY: usize = 43;

pub(super) struct Provider {
    pub remote: Remote,
    /// Anyone can ask for a code to be redeemed, so only a few of them reach the issuer at once.
    pub exchanges: Arc<Semaphore>,
    published: Mutex<Option<Arc<Published>>>,
    generation: AtomicU64,
    /// Held during a fetch.
    attempts: Arc<tokio::sync::Mutex<Attempts>>,
}

#[derive(Default)]
struct Attempts {
    next_in_background: Option<Instant>,
    next_on_demand: Option<Instant>,
}

pub(super) struct Published {
    pub discovery: Discovery,
    /// It changes when a key is withdrawn.
    pub generation: u64,
    keys: Vec<Key>,
    fetched: Instant,
}

pub(super) struct Key {
    pub material: DecodingKey,
    described: Jwk,
}

impl Key {
    /// An issuer may list keys of other kinds and uses. A shared secret that it publishes would prove nothing.
    fn read(listed: Value) -> Option<Key> {
        let described: Jwk = serde_json::from_value(listed).ok()?;
        let is_strong = match &described.algorithm {
            AlgorithmParameters::RSA(key) => key.n.len() >= SHORTEST_RSA_MODULUS,
            AlgorithmParameters::EllipticCurve(_) => true,
            // The library panics on a shorter one.
            AlgorithmParameters::OctetKeyPair(key) => key.x.len() == ED25519_KEY,
            _ => false,
        };
        let signs = matches!(described.common.public_key_use, None | Some(PublicKeyUse::Signature));
        let material = DecodingKey::from_jwk(&described).ok().filter(|_| is_strong && signs)?;
        Some(Key { material, described })
    }

    pub fn signs_with(&self, algorithm: Algorithm) -> bool {
        let stated = self.described.common.key_algorithm.map(|stated| Algorithm::try_from(stated).ok());
        self.material.family() == algorithm.family() && stated.is_none_or(|stated| stated == Some(algorithm))
    }
}

impl Published {
    /// A token need not name its key.
    pub fn keys_named(&self, id: Option<&str>) -> impl Iterator<Item = &Key> {
        self.keys.iter().filter(move |key| id.is_none() || key.described.common.key_id.as_deref() == id)
    }
}

impl Provider {
    pub fn new(remote: Remote) -> Provider {
        Provider {
            remote,
            exchanges: Arc::new(Semaphore::new(EXCHANGES_AT_ONCE)),
            published: Mutex::default(),
            generation: AtomicU64::new(0),
            attempts: Arc::default(),
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    /// Asks the issuer again unless what is known `suffices`, or a request has just caused that.
    pub async fn published(self: &Arc<Self>, suffices: impl Fn(&Published) -> bool) -> Result<Arc<Published>> {
        let is_enough = || self.known().is_some_and(|known| suffices(&known));
        if !is_enough() {
            let attempts = self.attempts.clone().lock_owned().await;
            if !is_enough() && is_due(attempts.next_on_demand) {
                self.fetch(attempts, true).await.ok();
            }
        }
        self.known().ok_or(Error::IssuerUnavailable)
    }

    /// Starts a fetch if it is time for one, and does not wait for it.
    pub fn refresh(self: &Arc<Self>) {
        if let Ok(attempts) = self.attempts.clone().try_lock_owned()
            && is_due(attempts.next_in_background)
        {
            drop(self.fetch(attempts, false));
        }
    }

    fn known(&self) -> Option<Arc<Published>> {
        self.published.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// It runs to its end even if the request that caused it goes away.
    fn fetch(
        self: &Arc<Self>,
        mut attempts: OwnedMutexGuard<Attempts>,
        is_demanded: bool,
    ) -> tokio::task::JoinHandle<()> {
        let provider = self.clone();
        tokio::task::spawn_blocking(move || {
            let wait = match provider.remote.keys() {
                Ok((discovery, listed)) => {
                    provider.keep(Some((discovery, listed.into_iter().filter_map(Key::read).collect())));
                    REFRESH
                }
                Err(cause) => {
                    tracing::warn!(issuer = provider.remote.url, cause, "cannot get an issuer's keys");
                    if provider.known().is_some_and(|known| known.fetched.elapsed() > LONGEST_OUTAGE) {
                        provider.keep(None);
                    }
                    PAUSE
                }
            };
            attempts.next_in_background = Some(Instant::now() + wait);
            if is_demanded {
                attempts.next_on_demand = Some(Instant::now() + PAUSE);
            }
        })
    }

    fn keep(&self, fetched: Option<(Discovery, Vec<Key>)>) {
        let mut published = self.published.lock().unwrap_or_else(PoisonError::into_inner);
        let stays = |old: &Key| fetched.iter().flat_map(|(_, keys)| keys).any(|key| key.described == old.described);
        let is_any_withdrawn = !published.iter().flat_map(|old| &old.keys).all(stays);
        let generation = self.generation() + u64::from(is_any_withdrawn);
        self.generation.store(generation, Ordering::Release);
        *published = fetched
            .map(|(discovery, keys)| Arc::new(Published { discovery, generation, keys, fetched: Instant::now() }));
    }
}

fn is_due(time: Option<Instant>) -> bool {
    time.is_none_or(|time| time <= Instant::now())
}
