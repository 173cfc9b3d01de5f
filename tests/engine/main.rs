//! The engine, through its library interface and through the command line.

mod cases;
mod charts;
mod commands;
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
mod releases;
mod source_lines;
mod support;
mod templates;
mod web;
