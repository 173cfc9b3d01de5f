//! The engine, through its library interface and through the command line.

mod cases;
mod charts;
mod commands;
mod crd_rules;
mod diffs;
mod examples;
mod expressions;
mod facade;
mod functions;
mod grammar;
mod import;
mod inputs;
mod kubernetes;
mod kustomize;
mod layers;
mod output;
mod properties;
mod releases;
#[cfg(unix)]
mod review;
mod support;
mod templates;
mod web;
