//! Bounds on the memory and the time that clients can take by sending and reading large bodies, or slowly.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use actix_web::body::{BodySize, BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use actix_web::{HttpRequest, web};
use bytes::Bytes;

use crate::service::{Error, Result};

const REQUEST_BYTES: usize = 128 << 20;
const ANSWER_BYTES: usize = 256 << 20;
/// Only small bodies may use this much more, so that large ones cannot shut out everyday requests.
const RESERVE: usize = 32 << 20;
const SMALL: usize = 256 << 10;
const SLOWEST_BYTES_PER_SECOND: f64 = (128 << 10) as f64;

pub struct Pressure {
    /// How long a client may send or read nothing.
    pub patience: Duration,
    requests: Arc<AtomicUsize>,
    answers: Arc<AtomicUsize>,
}

impl Pressure {
    pub fn new(patience: Duration) -> Pressure {
        Pressure { patience, requests: Arc::default(), answers: Arc::default() }
    }

    pub fn of(request: &HttpRequest) -> &Pressure {
        request.app_data::<web::Data<Pressure>>().expect("the application is built with its bounds")
    }

    pub fn room_for_request(&self) -> Room {
        Room { used: self.requests.clone(), capacity: REQUEST_BYTES, held: 0 }
    }

    fn room_for_answer(&self) -> Room {
        Room { used: self.answers.clone(), capacity: ANSWER_BYTES, held: 0 }
    }
}

/// How long the first `bytes` of a body may take, on top of the patience.
pub fn time_for(bytes: usize) -> Duration {
    Duration::from_secs_f64(bytes as f64 / SLOWEST_BYTES_PER_SECOND)
}

/// One body's share of the memory that all may use. Dropping it gives that back.
pub struct Room {
    used: Arc<AtomicUsize>,
    capacity: usize,
    held: usize,
}

impl Room {
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes;
        let used = self.used.fetch_add(bytes, Ordering::Relaxed) + bytes;
        let reserve = if self.held <= SMALL { RESERVE } else { 0 };
        if used > self.capacity + reserve {
            Err(Error::Overloaded("too many large bodies are in transit"))
        } else {
            Ok(())
        }
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.used.fetch_sub(self.held, Ordering::Relaxed);
    }
}

pub async fn meter_answers(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let response = next.call(request).await?.map_into_boxed_body();
    let size = match response.response().body().size() {
        BodySize::Sized(size) if size > SMALL as u64 => size as usize,
        _ => return Ok(response),
    };
    let request = response.request();
    let (mut room, patience) = (Pressure::of(request).room_for_answer(), Pressure::of(request).patience);
    // What has been stored must be acknowledged.
    let stored_nothing =
        request.method().is_safe() || request.path() == "/v1/preview" || !response.status().is_success();
    if let Err(error) = room.grow(size)
        && stored_nothing
    {
        return Ok(response.error_response(error));
    }
    Ok(response.map_body(|_, body| match body.try_into_bytes() {
        Ok(rest) => Metered { rest, size, start: Instant::now() + patience, _room: room }.boxed(),
        Err(stream) => stream,
    }))
}

/// Hands an answer over in pieces, since the connection copies whatever it is given into a buffer of its own.
struct Metered {
    rest: Bytes,
    size: usize,
    start: Instant,
    _room: Room,
}

impl MessageBody for Metered {
    type Error = io::Error;

    fn size(&self) -> BodySize {
        BodySize::Sized(self.size as u64)
    }

    fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<io::Result<Bytes>>> {
        if Instant::now() > self.start + time_for(self.size - self.rest.len()) {
            return Poll::Ready(Some(Err(io::Error::new(io::ErrorKind::TimedOut, "the client reads too slowly"))));
        }
        let length = self.rest.len().min(SMALL);
        Poll::Ready((length > 0).then(|| Ok(self.rest.split_to(length))))
    }
}
