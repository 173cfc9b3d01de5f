//! Copies for code that speaks `serde_json`, and copies that may be shown to people without access to secrets.

use serde_json::Value as Json;

use super::{Key, MASK, Map, Node, Reading, Value};

impl Node {
    /// Loses text, origins, and the precision of integers beyond 64 bits. Removed keys are left out.
    pub fn to_serde(&self) -> Json {
        match &self.value {
            Value::List(items) => items.iter().map(Node::to_serde).collect(),
            Value::Map(entries) => {
                let present = entries.iter().filter(|(_, value)| !value.is_removed());
                present.map(|(key, value)| (key.as_str(), value.to_serde())).collect()
            }
            Value::Scalar(scalar) => match scalar.read() {
                Reading::Null => Json::Null,
                Reading::Bool(flag) => flag.into(),
                Reading::Number(number) if number.is_finite() => match number.as_i64() {
                    Some(integer) => integer.into(),
                    None => number.to_string().parse::<u64>().map_or_else(|_| number.as_f64().into(), Json::from),
                },
                Reading::Number(_) | Reading::String(_) => scalar.text.as_str().into(),
            },
        }
    }

    /// A copy in which each scalar whose text JSON would lose is a string.
    #[must_use]
    pub fn with_text_kept(mut self) -> Node {
        self.for_each_mut(&mut |node| {
            if let Some(text) = node.text().filter(|text| node.to_json() != *text) {
                node.value = Node::string(text, &node.origin).value;
            }
        });
        self
    }

    /// A copy in which the mask stands for every secret scalar and key.
    #[must_use]
    pub fn masked(&self) -> Node {
        let mut copy = self.clone();
        if self.holds_secret() {
            copy.for_each_mut(&mut mask_own);
        }
        copy
    }
}

fn mask_own(node: &mut Node) {
    if node.as_scalar().is_some_and(|scalar| scalar.secret) {
        node.value = Node::string(MASK, &node.origin).value;
    } else if let Some(entries) = node.as_map_mut().filter(|entries| entries.keys().any(|key| key.secret)) {
        // Numbered, so that masked keys stay apart.
        let rename = |(index, (key, value)): (usize, (Key, Node))| match key.secret {
            true => (Key::new(format!("{MASK}{index}"), &key.origin), value),
            false => (key, value),
        };
        *entries = std::mem::take(entries).into_iter().enumerate().map(rename).collect::<Map>();
    }
}
