//! Kustomizations as components.

#[cfg(unix)]
mod commands;
mod rendering;
mod secrecy;
mod storing;

use std::collections::BTreeMap;

use flate2::write::GzEncoder;
use serde_json::Value;

use crate::support::documents::{SHOP, application};
use crate::support::{Answer, Client};

const PROD: &str = "/v1/namespaces/team/components/prod";

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: web:1
";

/// Files by their paths. A text that starts with `-> ` is a link.
#[derive(Clone, Default)]
struct Repo(BTreeMap<String, String>);

impl Repo {
    /// A base, and the overlay `overlays/prod` with these lines more.
    fn with_prod(lines: &str) -> Repo {
        Repo::default()
            .with("base/kustomization.yaml", "resources: [web.yaml]\n")
            .with("base/web.yaml", DEPLOYMENT)
            .overlay("prod", lines)
    }

    fn overlay(self, name: &str, lines: &str) -> Repo {
        self.with(&format!("overlays/{name}/kustomization.yaml"), &format!("resources: [../../base]\n{lines}\n"))
    }

    fn with(mut self, path: &str, text: &str) -> Repo {
        self.0.insert(path.into(), text.into());
        self
    }

    fn archive(&self) -> Vec<u8> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
        for (path, text) in &self.0 {
            let (mut header, target) = (tar::Header::new_gnu(), text.strip_prefix("-> "));
            header.set_size(if target.is_some() { 0 } else { text.len() as u64 });
            header.set_entry_type(if target.is_some() { tar::EntryType::Symlink } else { tar::EntryType::Regular });
            match target {
                Some(target) => tar.append_link(&mut header, path, target).unwrap(),
                None => tar.append_data(&mut header, path, text.as_bytes()).unwrap(),
            }
        }
        tar.into_inner().unwrap().finish().unwrap()
    }

    /// `query` is empty or like `&force=true`.
    fn send(&self, client: &Client, query: &str) -> Answer {
        client.post(&format!("/v1/apply?namespace=team{query}"), self.archive())
    }

    /// Stores it, and the application `shop` of `prod`.
    #[track_caller]
    fn install(&self, client: &Client) {
        self.send(client, "").expect(200);
        client.apply(&[&application("shop", "componentName: prod")]);
    }
}

/// The object of this kind that `shop` has.
fn live(client: &Client, kind: &str) -> Value {
    let all = client.json(&format!("{SHOP}/manifests?format=json"));
    all["items"].as_array().unwrap().iter().find(|it| it["kind"] == kind).unwrap().clone()
}
