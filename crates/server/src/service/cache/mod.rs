//! What is kept in memory so that it need not be read or parsed again.
//!
//! Nothing expires, and servers tell each other nothing. An entry's key is either its content's digest, or stamped
//! with the chain's head, which every change moves.

pub(super) mod parsed;

use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};

/// In few shards, because an item must fit into one.
pub(super) fn weighted_cache<K: Eq + std::hash::Hash, V: Clone, W: Weighter<K, V> + Clone>(
    capacity: u64,
    weighter: W,
) -> Cache<K, V, W> {
    let options = OptionsBuilder::new().shards(2).weight_capacity(capacity).estimated_items_capacity(4096).build();
    let options = options.expect("both capacities are given");
    Cache::with_options(options, weighter, Default::default(), Default::default())
}
