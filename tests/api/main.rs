//! The service as its users meet it: the real binary, over a socket, on each database.

#[macro_use]
mod support;

mod access;
mod apply;
mod commands;
mod documents;
mod erasure;
mod generator;
mod history;
mod holds;
mod manifests;
mod metrics;
mod openapi;
mod registry;
mod secrets;
mod startup;
mod webhooks;
