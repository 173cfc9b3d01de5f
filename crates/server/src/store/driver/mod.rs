//! The plumbing that hides the differences between SQLite and Postgres. It also encrypts what passes through it.
//!
//! It is a thin layer over `sqlx`, so that each query is written once; `sqlx::Any` has no arrays for Postgres' `unnest`.

pub(super) mod cell;
pub(super) mod connection;
pub(super) mod database;
pub(super) mod hashing;
mod migrations;
pub(super) mod offline;
pub(super) mod postgres_session;
mod postgres_url;
pub(super) mod scan;
pub(super) mod sealing;
pub(super) mod sql;
pub(super) mod table;
