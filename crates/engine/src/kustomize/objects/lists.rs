//! From a file's documents to objects.

use std::collections::VecDeque;

use super::{Id, Resource, as_printed};
use manifestry_value::{Code, Fault, Node};

/// Opens Lists, and leaves out empty documents.
pub fn resources_of(mut documents: Vec<Node>) -> Result<Vec<Resource>, Fault> {
    if let [only] = &documents[..]
        && matches!(only.text_at("kind"), Some("List" | "ResourceList"))
        && let Some(items) = only.get("items")
    {
        documents = items.items().to_vec();
    }
    let (mut waiting, mut resources) = (VecDeque::from(documents), Vec::new());
    while let Some(document) = waiting.pop_front() {
        if document.is_null() || (document.as_scalar().is_none() && document.children().next().is_none()) {
            continue;
        }
        let resource = Resource::new(document);
        check_identity(&resource.node, &resource.id)?;
        match resource.node.get("items").filter(|_| resource.id.kind.ends_with("List")) {
            None => resources.push(resource),
            // Among other documents, its items come last, and by way of JSON.
            Some(items) if items.is_null() || items.as_list().is_some() => {
                waiting.extend(items.items().iter().map(as_printed));
            }
            Some(other) => {
                let message = format!("the `items` of a list must be a list, not {}", other.type_name());
                return Err(Fault::new(Code::InvalidDocument, message).about(other));
            }
        }
    }
    Ok(resources)
}

pub fn check_identity(object: &Node, id: &Id) -> Result<(), Fault> {
    let message = match object.as_map() {
        None => format!("a Kubernetes object must be a map, and this is {}", object.type_name()),
        Some(_) if id.kind.is_empty() => "this object has no `kind`".to_owned(),
        Some(_) if id.name.is_empty() && !id.kind.ends_with("List") => {
            format!("this {} has no `metadata.name`", id.kind)
        }
        Some(_) => return Ok(()),
    };
    let code = if object.as_map().is_some() { Code::MissingField } else { Code::InvalidDocument };
    Err(Fault::new(code, message).about(object))
}
