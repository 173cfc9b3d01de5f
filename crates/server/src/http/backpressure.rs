//! Bounds on the memory and the time that clients can take by sending and reading large bodies, or slowly.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use actix_web::{HttpMessage, HttpRequest, web};

use super::extract::caller::Actor;
use crate::service::{Error, Result};

const REQUEST_BYTES: usize = 128 << 20;
const ANSWER_BYTES: usize = 256 << 20;
/// Only small bodies may use this much more, so that large ones cannot shut out everyday requests.
const RESERVE: usize = 32 << 20;
pub const SMALL: usize = 256 << 10;
const SLOWEST_BYTES_PER_SECOND: f64 = (128 << 10) as f64;

pub struct Backpressure {
    /// How long a client may send or read nothing.
    pub patience: Duration,
    requests: Arc<Mutex<Usage>>,
    answers: Arc<Mutex<Usage>>,
}

impl Backpressure {
    pub fn new(patience: Duration) -> Backpressure {
        Backpressure { patience, requests: Arc::default(), answers: Arc::default() }
    }

    pub fn of(request: &HttpRequest) -> &Backpressure {
        request.app_data::<web::Data<Backpressure>>().expect("the application is built with its bounds")
    }

    pub fn room_for_request(&self, request: &HttpRequest) -> Room {
        Room::new(&self.requests, REQUEST_BYTES, request)
    }

    pub fn room_for_answer(&self, request: &HttpRequest) -> Room {
        Room::new(&self.answers, ANSWER_BYTES, request)
    }
}

/// How long the first `bytes` of a body may take, on top of the patience.
pub fn time_for(bytes: usize) -> Duration {
    Duration::from_secs_f64(bytes as f64 / SLOWEST_BYTES_PER_SECOND)
}

#[derive(Default)]
struct Usage {
    total: usize,
    by_token: HashMap<Option<Arc<str>>, usize>,
}

/// One body's share of the memory that all may use. Dropping it gives that back.
pub struct Room {
    usage: Arc<Mutex<Usage>>,
    token: Option<Arc<str>>,
    capacity: usize,
    held: usize,
}

impl Room {
    fn new(usage: &Arc<Mutex<Usage>>, capacity: usize, request: &HttpRequest) -> Room {
        let token = request.extensions().get::<Actor>().map(|actor| actor.0.clone());
        Room { usage: usage.clone(), token, capacity, held: 0 }
    }

    /// When others have filled the room, a token may still have a quarter as much, which holds the largest body.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes;
        let usage = &mut *self.usage();
        let own = usage.by_token.entry(self.token.clone()).or_default();
        *own += bytes;
        usage.total += bytes;
        let reserve = match self.token {
            Some(_) if *own <= self.capacity / 4 => self.capacity,
            _ if self.held <= SMALL => RESERVE,
            _ => 0,
        };
        if usage.total > self.capacity + reserve {
            Err(Error::Overloaded("too many large bodies are in transit"))
        } else {
            Ok(())
        }
    }

    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        let mut usage = self.usage();
        usage.total -= self.held;
        if let Some(rest) = usage.by_token.remove(&self.token).map(|own| own - self.held).filter(|rest| *rest > 0) {
            usage.by_token.insert(self.token.clone(), rest);
        }
    }
}
