//! Builds of files in memory, for the tests of the engine.

use std::sync::Arc;

use manifestry_engine::chart::{Chart, Request};
use manifestry_engine::kustomize::{Build, Builder, Options, print};
use manifestry_engine::render::System;
use manifestry_engine::tree::Memory;
use manifestry_value::{Fault, Findings, Node};

pub fn tree<T: AsRef<str>>(files: &[(T, T)]) -> Memory {
    files.iter().map(|(path, text)| (path.as_ref(), text.as_ref())).collect()
}

/// Of the folder `app`, with Helm.
pub fn build<T: AsRef<str>>(files: &[(T, T)]) -> Build {
    let mut helm =
        |chart: &Chart, request: &Request<'_>, findings: &mut Findings| chart.render(request, &mut System, findings);
    Builder::new(Arc::new(tree(files))).build("/app", &Options::default(), Some(&mut helm))
}

pub fn objects<T: AsRef<str>>(files: &[(T, T)]) -> Vec<Node> {
    build(files).objects.unwrap()
}

pub fn printed<T: AsRef<str>>(files: &[(T, T)]) -> String {
    print(&objects(files)).unwrap()
}

pub fn fault<T: AsRef<str>>(files: &[(T, T)]) -> Fault {
    build(files).objects.map(drop).unwrap_err().into()
}

pub fn object(kind: &str, name: &str) -> String {
    format!("apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n")
}

/// The field at keys and positions between dots.
pub fn at<'a>(object: &'a Node, path: &str) -> &'a Node {
    path.split('.').fold(object, |node, step| match step.parse::<usize>() {
        Ok(index) => &node.items()[index],
        Err(_) => node.get(step).unwrap_or_else(|| panic!("no {step} of {path}")),
    })
}
