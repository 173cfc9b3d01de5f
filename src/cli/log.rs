//! The server's log, on stderr.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Lines gather for this long, so that a busy server makes few system calls and wakes no thread for each request.
const GATHER: Duration = Duration::from_millis(20);
/// Past this, lines are dropped: a reader that has stopped must not stop the server.
const MOST_BYTES: usize = 8 << 20;

static PENDING: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static ARRIVED: Condvar = Condvar::new();

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

pub fn start(filter: Targets, format: LogFormat) {
    let lines = tracing_subscriber::fmt::layer().with_writer(|| Buffer).with_ansi(false);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
    std::thread::spawn(|| {
        loop {
            drop(ARRIVED.wait_while(pending(), |pending| pending.is_empty()));
            std::thread::sleep(GATHER);
            flush();
        }
    });
}

pub fn flush() {
    let mut stderr = io::stderr().lock();
    let lines = std::mem::take(&mut *pending());
    let _ = stderr.write_all(&lines);
}

fn pending() -> MutexGuard<'static, Vec<u8>> {
    PENDING.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

struct Buffer;

impl Write for Buffer {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut pending = pending();
        if pending.is_empty() {
            ARRIVED.notify_one();
        }
        if pending.len() < MOST_BYTES {
            pending.extend_from_slice(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
