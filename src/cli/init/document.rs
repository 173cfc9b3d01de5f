//! The text of the document that `init` writes.

use serde_json::{Map, Value, json};

use super::clusters::{Cluster, Entry};
use super::sources::Sources;
use manifestry_engine::schema::kubernetes::Release;
use manifestry_value::{Extent, Source, parse};

pub fn write(sources: &Sources, clusters: &[Cluster], build_options: Option<&str>) -> String {
    let root = |Entry { path, value_file, namespace }: &Entry| {
        given(json!({"path": path, "valueFiles": Vec::from_iter(value_file), "namespace": namespace}))
    };
    let cluster = |Cluster { name, server, labels, roots }: &Cluster| {
        given(json!({
            "name": name,
            "kubernetes": Release::usual().to_string(),
            "server": server,
            "labels": Value::from_iter(labels.iter().cloned()),
            "roots": Vec::from_iter(roots.iter().map(root)),
        }))
    };
    let spec = given(json!({
        "urls": sources.urls,
        "clusters": Vec::from_iter(clusters.iter().map(cluster)),
        "mirrors": Vec::from_iter(sources.mirrors.iter().map(|(url, path)| json!({"url": url, "path": path}))),
        "kustomize": build_options.map(|it| json!({"buildOptions": it})),
    }));
    let json = json!({"apiVersion": "manifestry/v1", "kind": "Repository", "spec": spec}).to_string();
    parse(&Source::of(json.as_str()), &mut Extent::default()).and_then(|it| it.to_yaml()).unwrap_or(json)
}

/// Without its null and empty fields.
fn given(mut map: Value) -> Value {
    let is_empty = |it: &Value| {
        it.is_null() || it.as_array().is_some_and(Vec::is_empty) || it.as_object().is_some_and(Map::is_empty)
    };
    map.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !is_empty(value)));
    map
}
