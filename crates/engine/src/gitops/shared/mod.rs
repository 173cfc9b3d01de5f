//! What all parts of a walk use: reading and editing trees, addresses and patterns, fingerprints, and stand-ins.

mod fingerprint;
mod memo;
mod nodes;
mod patterns;
mod stand_ins;

pub(super) use fingerprint::Fingerprint;
pub(super) use memo::Memo;
pub(super) use nodes::{Nodes, list_of, map_of, merge_patch, merged, visible};
pub use patterns::address;
pub(super) use patterns::{cased_address, deep_glob, fixed_folder, is_pattern, wide_glob};
pub(super) use stand_ins::{Doubts, is_ciphertext, is_stand_in, opened, stand_in};

use manifestry_value::{Code, Fault, Node};

pub(super) const MAX_APPLICATIONS: usize = 10_000;

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

/// The real tools may well render it, and we cannot.
pub(super) fn not_rendered(message: impl Into<String>, about: &Node) -> Fault {
    Fault::new(Code::NotRendered, message).about(about)
}

/// The real tools refuse it too.
pub(super) fn invalid(message: impl Into<String>, about: &Node) -> Fault {
    Fault::new(Code::InvalidDocument, message).about(about)
}
