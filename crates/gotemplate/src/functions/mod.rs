//! Every function that Helm offers, a file for each family, each with a table of Go's signatures.
//!
//! The machine checks the arguments against the signature, pays for reading them and for the result, and withholds
//! the message of a failure on a secret. A table says what a result inherits: see [`Function::computes`], which is
//! right unless a function only moves text or values. A function itself pays only for walking a collection
//! (`Meter::visit`), and asks before it makes much more than it was given (`Meter::room_for`).

mod builtins;
mod certificates;
mod collections;
mod compare;
mod defaults;
mod documents;
mod encodings;
mod hashes;
mod numbers;
mod random;
mod reflection;
mod regex;
mod results;
mod strings;
#[cfg(test)]
mod tests;
mod time;
mod versions;

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Args, Function, Param};

pub use certificates::certificate_expiry;
pub(super) use regex::Patterns;
pub use results::is_result_of;
pub(super) use time::int_methods;

static FAMILIES: &[&&[Function]] = &[
    &builtins::FUNCTIONS,
    &certificates::FUNCTIONS,
    &collections::lists::FUNCTIONS,
    &collections::maps::FUNCTIONS,
    &collections::merging::FUNCTIONS,
    &compare::FUNCTIONS,
    &defaults::FUNCTIONS,
    &documents::FUNCTIONS,
    &encodings::FUNCTIONS,
    &hashes::FUNCTIONS,
    &numbers::conversions::FUNCTIONS,
    &numbers::fractions::FUNCTIONS,
    &numbers::integers::FUNCTIONS,
    &random::FUNCTIONS,
    &reflection::FUNCTIONS,
    &regex::FUNCTIONS,
    &strings::case::FUNCTIONS,
    &strings::cutting::FUNCTIONS,
    &strings::escapes::FUNCTIONS,
    &strings::fitting::FUNCTIONS,
    &strings::joining::FUNCTIONS,
    &strings::paths::FUNCTIONS,
    &strings::urls::FUNCTIONS,
    &time::FUNCTIONS,
    &versions::FUNCTIONS,
];

fn all() -> impl Iterator<Item = &'static Function> {
    FAMILIES.iter().flat_map(|family| family.iter())
}

pub(super) fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&str, &Function, foldhash::fast::RandomState>> =
        LazyLock::new(|| all().map(|function| (function.name, function)).collect());
    BY_NAME.get(name).copied()
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|function| function.name)
}
