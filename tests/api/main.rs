//! The service as its users meet it: the real binary, over a socket, on each database.

#[macro_use]
mod support;

mod access;
mod apply;
mod browser;
mod certificates;
mod charts;
mod clocks;
mod commands;
mod credit;
mod delivery;
mod disclosure;
mod documents;
mod encryption;
mod erasure;
mod exposure;
mod fetching;
mod fixture;
mod fleet;
mod generator;
mod hazards;
mod history;
mod holds;
mod identity;
mod kustomizations;
mod openapi;
mod operations;
mod pages;
mod policies;
mod repositories;
mod request_ids;
mod secrets;
#[cfg(unix)]
mod tutorial;
mod verify;
mod versions;
mod writes;
