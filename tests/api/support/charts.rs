//! Small charts to build tests from, and the ways to send them.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::documents::application;
use super::{Answer, Client};

#[derive(Clone, Debug, PartialEq)]
pub struct Chart(pub BTreeMap<String, String>);

impl Chart {
    pub fn new(name: &str, version: &str) -> Chart {
        Chart(BTreeMap::new()).with("Chart.yaml", &format!("apiVersion: v2\nname: {name}\nversion: {version}\n"))
    }

    /// `examples/chart`, which is named `site`.
    pub fn example() -> Chart {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/chart/");
        let files = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file());
        let file = |path: &str| (path[root.len()..].to_owned(), std::fs::read_to_string(path).unwrap());
        Chart(files.map(|entry| file(entry.path().to_str().unwrap())).collect())
    }

    pub fn with(mut self, path: &str, text: &str) -> Chart {
        self.0.insert(path.into(), text.into());
        self
    }

    pub fn with_subchart(self, name: &str, subchart: &Chart) -> Chart {
        subchart.0.iter().fold(self, |chart, (path, text)| chart.with(&format!("charts/{name}/{path}"), text))
    }

    pub fn archive(&self) -> Vec<u8> {
        self.archive_of(0)
    }

    /// With that time on each file.
    pub fn archive_of(&self, time: u64) -> Vec<u8> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
        for (path, text) in &self.0 {
            let mut header = tar::Header::new_gnu();
            header.set_size(text.len() as u64);
            header.set_mtime(time);
            tar.append_data(&mut header, format!("any/{path}"), text.as_bytes()).unwrap();
        }
        tar.into_inner().unwrap().finish().unwrap()
    }

    pub fn unpack(archive: &[u8]) -> Chart {
        let read = |mut entry: tar::Entry<'_, _>| {
            let (path, mut text) = (entry.path().unwrap().to_str().unwrap().to_owned(), String::new());
            entry.read_to_string(&mut text).unwrap();
            (path.split_once('/').unwrap().1.to_owned(), text)
        };
        Chart(tar::Archive::new(GzDecoder::new(archive)).entries().unwrap().map(Result::unwrap).map(read).collect())
    }
}

/// An object whose `fields` are lines, of which each is put under `section`.
pub fn object(kind: &str, name: &str, section: &str, fields: &str) -> String {
    format!("apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n{section}:\n  {}\n", fields.replace('\n', "\n  "))
}

pub fn config_map(name: &str, data: &str) -> String {
    object("ConfigMap", name, "data", data)
}

pub fn secret(name: &str, data: &str) -> String {
    object("Secret", name, "stringData", data)
}

impl Client {
    /// As `curl -F` sends them.
    pub fn post_form(&self, path: &str, charts: &[&Chart], documents: &[&str]) -> Answer {
        self.post_live(path, charts, documents, "")
    }

    /// With the objects of a live release, if there are any.
    pub fn post_live(&self, path: &str, charts: &[&Chart], documents: &[&str], live: &str) -> Answer {
        let archives = charts.iter().map(|chart| ("f", "chart.tgz", chart.archive()));
        let texts = (!documents.is_empty()).then(|| ("f", "app.yaml", documents.join("---\n").into_bytes()));
        let live = (!live.is_empty()).then(|| ("live", "live.yaml", live.into()));
        let mut body = Vec::new();
        for (part, name, bytes) in archives.chain(texts).chain(live) {
            body.extend(
                format!("--cut\r\nContent-Disposition: form-data; name=\"{part}\"; filename=\"{name}\"\r\n\r\n")
                    .bytes(),
            );
            body.extend(bytes.into_iter().chain(*b"\r\n"));
        }
        self.with_header("Content-Type", "multipart/form-data; boundary=cut")
            .post(path, [&body, &b"--cut--\r\n"[..]].concat())
    }

    /// Applies what must be accepted, in the namespace `team`.
    #[track_caller]
    pub fn install(&self, charts: &[&Chart], documents: &[&str]) -> serde_json::Value {
        self.post_form("/v1/apply?namespace=team", charts, documents).expect(200).json()
    }

    /// What the examples of the OpenAPI document's operations on charts take for granted.
    pub fn install_example(&self) {
        let applications = ["site", "scratch-site"].map(|name| application(name, "componentName: site"));
        self.post_form("/v1/apply?namespace=demo", &[&Chart::example()], &[&applications[0], &applications[1]])
            .expect(200);
        self.delete("/v1/namespaces/demo/applications/scratch-site").expect(204);
        // It only warns, since the other examples take their images from anywhere.
        self.apply(&[&include_str!("../../../examples/policies/allowed-registries.yaml").replace("[Deny]", "[Warn]")]);
    }
}
