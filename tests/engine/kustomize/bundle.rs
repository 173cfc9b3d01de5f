//! Builds a kustomization from one text, in which a line `=== path` starts each file. The fuzz targets use this too.

use std::sync::Arc;

use manifestry_engine::kustomize::{Build, Builder, Options, print};
use manifestry_engine::tree::Memory;
use manifestry_value::Fault;

pub const SECRET: &str = "Qx7Xv9Lk2Pw5Zr8";

pub fn files(bundle: &str) -> impl Iterator<Item = (&str, &str)> {
    bundle.split("=== ").skip(1).filter_map(|file| file.split_once('\n'))
}

/// Builds the folder `top`.
pub fn build(bundle: &str) -> Build {
    let mut tree = Memory::default();
    files(bundle).for_each(|(path, text)| tree.insert(path, text.as_bytes().to_vec()));
    Builder::new(Arc::new(tree)).build("/top", &Options { loads_anywhere: true, ..Options::default() }, None)
}

/// The same for a kustomization whose only resource is `objects`.
pub fn build_over(objects: &str, fields: &str) -> Build {
    build(&format!("=== top/objects.yaml\n{objects}\n=== top/kustomization.yaml\nresources: [objects.yaml]\n{fields}"))
}

pub fn printed(build: Build) -> Result<String, Fault> {
    print(&build.objects?)
}

/// For any input, a refusal says why, and no text is printed so that it passes for another object.
pub fn try_reader(bundle: &str) {
    let built = build(bundle);
    let count = built.objects.as_ref().map_or(0, Vec::len);
    match printed(built) {
        Err(fault) => assert!(!fault.message.is_empty()),
        Ok(text) => assert_eq!(text.lines().filter(|line| line.starts_with("kind: ")).count(), count),
    }
}

/// Whatever `fields` do with a Secret, no message shows its data, and every copy of that is marked.
pub fn try_patches(fields: &str) {
    let objects = format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web, labels: {{app: web}}}}\n\
         spec: {{replicas: 1, selector: {{matchLabels: {{app: web}}}}, template: {{spec: {{containers: \
         [{{name: app, image: 'app:1', env: [{{name: A, value: a}}], ports: [{{containerPort: 80}}]}}]}}}}}}\n---\n\
         {{apiVersion: v1, kind: Service, metadata: {{name: web}}, spec: {{ports: [{{port: 80, protocol: TCP}}]}}}}\n---\n\
         {{apiVersion: example.com/v1, kind: Kiln, metadata: {{name: north.kiln}}, \
         spec: {{heat: 1, fuel: {{name: settings}}, shelves: [{{name: a, size: b}}], config: 'db: {{host: a}}'}}}}\n---\n\
         apiVersion: v1\nkind: Secret\nmetadata: {{name: keys}}\nstringData: {{a: {SECRET}, b: '{{\"{SECRET}\": \"{SECRET}\"}}'}}"
    );
    // The input may know the secret only by reading it.
    if fields.contains(&SECRET[..4]) || fields.contains("=== ") {
        return;
    }
    let Build { objects, mut warnings, .. } = build_over(&objects, fields);
    match objects {
        Ok(objects) => {
            objects.iter().for_each(|it| assert!(!it.masked().to_json().contains(SECRET), "a copy is not secret"))
        }
        Err(failure) => warnings.push(failure.into()),
    }
    for Fault { message, object, path, .. } in warnings {
        let shown = format!("{message} {object:?} {path:?}");
        assert!(!shown.contains(SECRET), "a secret is shown: {shown}");
    }
}
