//! The service as its users meet it: the real binary, over a socket, on each database.

#[macro_use]
mod support;

mod access;
mod apply;
mod documents;
mod erasure;
