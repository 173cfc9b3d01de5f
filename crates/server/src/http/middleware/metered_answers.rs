//! Holds large answers to the bounds of [`Backpressure`].

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Instant;

use actix_web::body::{BodySize, BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use bytes::Bytes;

use crate::http::backpressure::{Backpressure, Room, SMALL, time_for};

pub async fn meter(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let response = next.call(request).await?.map_into_boxed_body();
    let size = match response.response().body().size() {
        BodySize::Sized(size) if size > SMALL as u64 => size as usize,
        _ => return Ok(response),
    };
    let request = response.request();
    let (mut room, patience) = (Backpressure::of(request).room_for_answer(request), Backpressure::of(request).patience);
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
