//! A file of values, read as Helm reads it.

use std::sync::Arc;

use manifestry_gotemplate::yaml;
use manifestry_value::{Code, Extent, Fault, Node, Origin, Source, mishaps, stream};

/// The documents of a values file, each a map.
pub fn read_values(bytes: &[u8], file: Arc<str>) -> Result<Vec<Node>, Fault> {
    let source = Source::open(stream::decode(bytes, Some(&file))?, Some(file));
    let (mut documents, mut extent) = (Vec::new(), Extent::default());
    for part in stream::split(source.text()) {
        let offset = part.text.as_ptr().addr() - source.text().as_ptr().addr();
        let tree = yaml::read(part.text, &mut extent).map_err(|error| {
            with_cause(error.to_fault("this is not valid YAML"), &Origin::at_offset(&source, offset + error.at))
        })?;
        match yaml::to_node(&tree, &source, offset) {
            empty if empty.is_null() => {}
            map if map.as_map().is_some() => documents.push(map),
            other => {
                let message = format!("this file must hold a map, not {}", other.type_name());
                return Err(with_cause(Fault::new(Code::InvalidDocument, message), &other.origin));
            }
        }
    }
    Ok(documents)
}

fn with_cause(fault: Fault, at: &Origin) -> Fault {
    Fault { message: fault.message + &mishaps::earlier_cause(at).unwrap_or_default(), ..fault }.at(at)
}
