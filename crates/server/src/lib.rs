//! The service: its HTTP API and pages, its use cases, and its storage.
//!
//! ```text
//! http ─▶ service ─▶ store
//! ```

pub mod http;
pub mod service;
pub mod store;
