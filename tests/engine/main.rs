//! The engine, through its library interface and through the command line.

#![allow(deprecated, reason = "these tests reach into the layers")]

mod cases;
mod charts;
mod commands;
mod component_cache;
mod crd_rules;
mod diffs;
mod examples;
mod expression_limits;
mod expressions;
mod facade;
mod functions;
mod import;
mod kubernetes;
mod layers;
mod limits;
mod misreading;
mod output;
mod properties;
mod reading;
mod released;
mod releases;
mod source_lines;
mod support;
mod templates;
mod web;
