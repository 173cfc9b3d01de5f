//! Reads generated values that a user saved, and now applies again.

use super::state::{Entry, State};
use crate::chart::is_result_of;
use manifestry_value::{Code, Fault, MASK, Node};

impl State {
    /// No fault quotes the document, not even by way of serde's message.
    pub fn from_saved(root: &Node) -> Result<Self, Fault> {
        let fault = |at: &Node, path: &str, problem: &str| {
            let message = format!("`{path}` {problem}; apply the document just as `manifestry get gv` printed it");
            Fault { secret: true, ..Fault::new(Code::InvalidDocument, message).at(&at.origin).path(path) }
        };
        let spec = root.get("spec").unwrap_or(root);
        let Some(values) = spec.get("values").and_then(Node::as_list) else {
            return Err(fault(spec, "spec.values", "must be a list"));
        };
        let entry = |(index, node): (usize, &Node)| {
            let refuse = |problem| fault(node, &format!("spec.values[{index}]"), problem);
            if node.text_at("result") == Some(MASK) {
                return Err(refuse("is masked, since a token without `write` saved it"));
            }
            let mut entry: Entry =
                serde_json::from_str(&node.to_json()).map_err(|_| refuse("is no generated value"))?;
            entry.fields.sort();
            entry.former.sort();
            match is_result_of(&entry.function, &entry.result) {
                true => Ok(entry),
                false => Err(refuse("has a `result` that its `function` cannot have made")),
            }
        };
        let secrets = spec.field("secrets").map(|node| {
            serde_json::from_str(&node.to_json()).map_err(|_| fault(node, "spec.secrets", "must be a digest"))
        });
        Ok(State {
            secrets: secrets.transpose()?,
            values: values.iter().enumerate().map(entry).collect::<Result<_, _>>()?,
        })
    }
}
