//! What ties an answer to its lines in the log.
//!
//! It is local to the request's task, because an error becomes an answer where the request is out of reach.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use actix_web::ResponseError;
use actix_web::http::header::{HeaderMap, HeaderName};

use crate::service::Error;

pub const HEADER: HeaderName = HeaderName::from_static("x-request-id");
const LONGEST_ID: usize = 64;

tokio::task_local! {
    static CURRENT: Rc<Trace>;
}

pub struct Trace {
    pub id: String,
    /// Why the server failed, if it did.
    pub failure: Cell<Option<String>>,
}

impl Trace {
    pub fn of(headers: &HeaderMap) -> Rc<Trace> {
        let own = headers.get(HEADER).and_then(|id| id.to_str().ok()).filter(|id| is_short_and_plain(id));
        Rc::new(Trace { id: own.map_or_else(new_id, String::from), failure: Cell::new(None) })
    }

    pub fn during<F: Future>(self: &Rc<Self>, answering: F) -> impl Future<Output = F::Output> + use<F> {
        CURRENT.scope(self.clone(), answering)
    }
}

/// Of the request being answered.
pub fn request_id() -> Option<String> {
    CURRENT.try_with(|trace| trace.id.clone()).ok()
}

/// Keeps `error` for the log, if it is the server's fault. However often it is noted, it is logged once.
pub fn note(error: &Error) {
    if error.status_code().is_server_error() {
        let _ = CURRENT.try_with(|trace| trace.failure.set(Some(error.in_full())));
    }
}

/// It goes into a header, a log line and a page as it is.
fn is_short_and_plain(id: &str) -> bool {
    (1..=LONGEST_ID).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b':'))
}

/// A keyed hash of a count. A UUID would cost each poll a system call, and the bare count would tell how busy we are.
fn new_id() -> String {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let count = COUNT.fetch_add(1, Ordering::Relaxed);
    hex::encode([0_u8, 1].map(|half| KEY.hash_one((count, half)).to_be_bytes()).as_flattened())
}
