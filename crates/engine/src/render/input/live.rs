//! The objects of a live release that an application takes over, as `helm get manifest` prints them.

use std::collections::HashMap;
use std::sync::Arc;

use manifestry_gotemplate::yaml;
use manifestry_value::{Code, Extent, Fault, Key, Node, Origin, Source, stream};

use crate::render::Manifests;
use crate::render::object::{self, Identity};
use crate::schema::Catalog;

#[derive(Debug)]
pub struct Live {
    pub file: Arc<str>,
    objects: Vec<Node>,
}

impl Live {
    /// As Helm reads YAML, in which a key may repeat. The text holds passwords, so no error quotes it.
    pub(super) fn read(bytes: &[u8], file: Arc<str>, extent: &mut Extent) -> Result<Self, Fault> {
        let text = stream::decode(bytes, Some(&file))?;
        let mut trees = Vec::new();
        for part in stream::split(&text) {
            let source = Source::new(part.text, Some(file.clone()), part.lines_before);
            let tree = yaml::read(source.text(), extent).map_err(|error| {
                let at = Origin::at_offset(&source, error.at);
                Fault::new(error.fault.code, format!("the live objects in {file} cannot be read as YAML")).at(&at)
            })?;
            trees.extend(Some(yaml::to_node(&tree, &source, 0)).filter(|tree| !tree.is_null()));
        }
        let objects = object::unlisted(&trees);
        let advice = "`helm get manifest RELEASE` prints what is expected";
        match objects.iter().find(|it| it.text_at("kind").is_none() || object::name(it).is_none()) {
            Some(other) => {
                let message = format!("{file} holds something that is no Kubernetes object; {advice}");
                Err(Fault::new(Code::InvalidDocument, message).at(&other.origin))
            }
            None if objects.is_empty() => {
                Err(Fault::new(Code::InvalidDocument, format!("{file} holds no live objects; {advice}")))
            }
            None => Ok(Self { file, objects }),
        }
    }

    /// How many of its objects are among `rendered`, whose release is in `namespace`.
    pub fn count_among(&self, rendered: &Manifests, namespace: &str) -> usize {
        let (rendered, catalog) = (HashMap::<_, _>::from_iter(rendered.identified(namespace)), Catalog::default());
        self.objects.iter().filter(|it| rendered.contains_key(&Identity::of(it, namespace, &catalog))).count()
    }

    /// As a record before `rendered`. An object gets the release's namespace if it is rendered with one.
    pub fn as_record(parts: &[&Live], rendered: &Manifests, namespace: &str) -> Result<Manifests, Fault> {
        let (rendered, catalog) = (HashMap::<_, _>::from_iter(rendered.identified(namespace)), Catalog::default());
        let mut objects = Vec::from_iter(parts.iter().flat_map(|it| &it.objects).cloned());
        for object in &mut objects {
            let now = rendered.get(&Identity::of(object, namespace, &catalog));
            let named = now.and_then(|now| object::metadata(now, "namespace")).cloned();
            if let Some(named) = named.filter(|_| object::metadata(object, "namespace").is_none())
                && let Some(metadata) = object.get_mut("metadata").and_then(Node::as_map_mut)
            {
                metadata.insert(Key::new("namespace", &named.origin), named);
            }
            if object::is_secret(object) {
                ["data", "stringData"]
                    .into_iter()
                    .for_each(|field| object.get_mut(field).into_iter().for_each(Node::mark_secret));
            }
        }
        Manifests::new(objects)
    }
}
