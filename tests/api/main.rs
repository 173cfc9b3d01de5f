//! The service as its users meet it: the real binary, over a socket, on each database.

#[macro_use]
mod support;

mod access;
mod apply;
mod documents;
mod erasure;
mod history;
mod holds;
mod manifests;
mod openapi;
mod secrets;
mod startup;
