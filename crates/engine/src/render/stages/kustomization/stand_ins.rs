//! A stored kustomization's objects for a plan, which must learn nothing of its secrets.
//!
//! A plan cannot change what is built of stored files, so it is enough to swap the secrets afterwards. Where the request
//! has the same kustomization, its secrets stand in, since a difference would show whether a guess was right.

use std::collections::HashMap;

use super::hashes::secret_hash;
use crate::model::stand_in;
use crate::render::object;
use manifestry_value::{Key, Node, Text, Value};

const HASH: &str = "standin000";

pub(super) fn swap(objects: &mut [Node], sent: &[Node]) {
    let sent = HashMap::<_, _>::from_iter(sent.iter().map(|object| (identity(object), object)));
    // A hashed name is swapped alike everywhere, so that references still lead to their objects.
    let renamed = |object: &Node| {
        let (base, hash) = secret_hash(object)?;
        let own = sent.get(&identity(object)).and_then(|it| secret_hash(it)).map_or(HASH, |(_, hash)| hash);
        Some((format!("{base}{hash}").into(), format!("{base}{own}").into()))
    };
    let mut swap = Swap { names: objects.iter().filter_map(renamed).collect(), count: 0 };
    for object in objects {
        let own = sent.get(&identity(object)).copied();
        swap.node(object, own);
    }
}

fn identity(object: &Node) -> [Text; 3] {
    let [namespace, name] = ["namespace", "name"].map(|field| object::metadata(object, field).and_then(Node::text));
    let name = secret_hash(object).map(|(base, _)| base).or(name);
    [object.text_at("kind"), namespace, name].map(|part| part.unwrap_or_default().into())
}

struct Swap {
    names: HashMap<Text, Text>,
    count: usize,
}

impl Swap {
    /// `sent` stands at the same place in the request's objects.
    fn node(&mut self, node: &mut Node, sent: Option<&Node>) {
        for (index, item) in node.as_list_mut().into_iter().flatten().enumerate() {
            self.node(item, sent.and_then(|it| it.items().get(index)));
        }
        if let Some(entries) = node.as_map_mut().filter(|it| it.keys().any(|key| key.secret)) {
            let mut own = sent.into_iter().flat_map(Node::entries).filter(|(key, _)| key.secret);
            let renamed = |(index, (mut key, value)): (usize, (Key, Node))| {
                if key.secret {
                    key.text = own.next().map_or_else(|| format!("standin{index}").into(), |(own, _)| own.text.clone());
                }
                (key, value)
            };
            *entries = std::mem::take(entries).into_iter().enumerate().map(renamed).collect();
        }
        for (key, value) in node.as_map_mut().into_iter().flatten() {
            self.node(value, sent.and_then(|it| it.get(key.as_str())));
        }
        let Some(scalar) = node.as_scalar().filter(|it| it.secret) else { return };
        self.count += 1;
        let own = sent.and_then(Node::as_scalar).filter(|it| it.secret);
        *node = match (self.names.get(&scalar.text), own) {
            (Some(name), _) => Node::string(name.clone(), &node.origin),
            (None, Some(own)) => Node::new(Value::Scalar(own.clone()), node.origin.clone()),
            (None, None) => stand_in(node, &format!("{:025}", self.count)),
        };
        node.mark_secret();
    }
}
