//! Turns manifests into a component that renders them unchanged.

use crate::model::Name;
use manifestry_value::limits::MAX_INPUT_BYTES;
use manifestry_value::{Code, Extent, Failed, Fault, Findings, Key, Node, Origin, Source};

use super::object;
use super::stages::template::escape;

/// The text of a Component called `name` whose `resources` are `objects`.
pub fn import(name: &Name, objects: &[Node], findings: &mut Findings) -> Result<String, Failed> {
    findings.stage(|findings| {
        if objects.is_empty() {
            findings.error(Fault::new(Code::NotFound, "there is nothing to import: the input holds no objects"));
        }
        objects.iter().filter_map(not_an_object).for_each(|fault| findings.error(fault));
        Ok(())
    })?;
    objects.iter().filter_map(hook).for_each(|fault| findings.warn(fault));
    let origin = Origin::start_of(&Source::of(""));
    let map = |entries: &[(&str, Node)]| {
        Node::map(entries.iter().map(|(key, value)| (Key::new(*key, &origin), value.clone())).collect(), &origin)
    };
    let component = map(&[
        ("apiVersion", Node::string("manifestry/v1", &origin)),
        ("kind", Node::string("Component", &origin)),
        ("metadata", map(&[("name", Node::string(name.as_str(), &origin))])),
        ("spec", map(&[("resources", Node::list(objects.iter().map(escape).collect(), &origin))])),
    ]);
    // The objects are deeper and longer than they were, and the component must be readable in its turn.
    findings.check(Extent::of(&component))?;
    let text = findings.check(component.to_yaml_as_written())?;
    if text.len() > MAX_INPUT_BYTES {
        let message = "the component would be larger than the input limit of 32 MiB; import the manifests in parts";
        return Err(findings.fail(Fault::new(Code::LimitExceeded, message)));
    }
    Ok(text)
}

fn not_an_object(node: &Node) -> Option<Fault> {
    let missing = ["apiVersion", "kind"].into_iter().find(|field| node.text_at(field).is_none())?;
    let message = format!("this is not a Kubernetes object, since it has no `{missing}`; leave it out of the import");
    Some(Fault::new(Code::MissingField, message).at(&node.origin))
}

fn hook(object: &Node) -> Option<Fault> {
    let when = object::metadata(object, "annotations")?.field("helm.sh/hook")?;
    let message = format!(
        "{} is a Helm hook or test ({}), and kubectl and Flux will create it at once; leave it out, or apply the chart itself",
        object::label(object),
        when.shown()
    );
    Some(Fault::new(Code::HelmHook, message).at(&when.origin))
}
