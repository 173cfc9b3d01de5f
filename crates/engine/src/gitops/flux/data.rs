//! The ConfigMaps and Secrets that `substituteFrom` and `valuesFrom` name.

use indexmap::IndexMap;

use crate::gitops::plan::{Id, Planner, Role};
use crate::gitops::shared::{Nodes, Result, invalid, is_ciphertext, stand_in, visible};
use crate::render::secret_data::decode;
use manifestry_value::{Node, Text};

/// Each key's text, with a stand-in for what is encrypted. Nothing if the cluster is not known to have the object.
pub fn data(planner: &mut Planner<'_, '_>, reference: &Node, namespace: &str) -> Result<Option<IndexMap<Text, Node>>> {
    let kind = reference.needed("kind")?;
    let sections: &[_] = match kind.str() {
        "ConfigMap" => &["data"],
        "Secret" => &["data", "stringData"],
        _ => return Err(invalid("`kind` is `ConfigMap` or `Secret` here", kind)),
    };
    let Some(found) = planner.ask(Id::new(Role::Data, kind.str(), namespace, reference.needed("name")?.str())) else {
        return Ok(None);
    };
    let mut all = IndexMap::new();
    for section in sections {
        for (key, written) in found.object.at(section).into_iter().flat_map(Node::entries) {
            let bytes = ((kind.str(), *section) == ("Secret", "data")).then(|| decode(written.str())).flatten();
            let mut value = written.with_text(&bytes.as_deref().map_or(written.str().into(), String::from_utf8_lossy));
            if is_ciphertext(value.str().as_bytes()) {
                value = stand_in(&written.origin);
            } else if kind.str() == "Secret" {
                value.mark_secret();
            }
            all.insert(key.text.clone(), value);
        }
    }
    Ok(Some(all))
}

/// `Secret/name`
pub fn label(reference: &Node) -> String {
    format!("{}/{}", reference.str_at("kind"), reference.at("name").map(visible).unwrap_or_default())
}
