//! Which values a component's expressions mention.

use indexmap::IndexMap;

use manifestry_value::Text;

/// A tree of keys, from the root of the values.
#[derive(Debug, Default)]
pub struct Reads {
    /// Everything at and below this place counts as read.
    pub whole: bool,
    pub below: IndexMap<Text, Reads, foldhash::fast::RandomState>,
}

impl Reads {
    pub fn add(&mut self, keys: &[Text]) {
        keys.iter().fold(self, |reads, key| reads.below.entry(key.clone()).or_default()).whole = true;
    }
}
