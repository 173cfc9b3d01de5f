//! The choice of a generator, its selector, and the generators `list` and `clusters`.

use super::Generators;
use super::names::normalized;
use crate::gitops::argo::{LOCAL_NAME, LOCAL_SERVER};
use crate::gitops::files::embedded;
use crate::gitops::shared::{Nodes, Result, invalid, map_of, not_rendered};
use crate::render::Selector;
use manifestry_value::Node;

/// Every cluster's Secret has it, and selectors use it to leave out Argo CD's own cluster.
const CLUSTER_LABEL: (&str, &str) = ("argocd.argoproj.io/secret-type", "cluster");

impl Generators<'_, '_, '_> {
    pub(super) fn rows_of(&mut self, generator: &Node) -> Result<Vec<Node>> {
        let mut kinds = generator.entries().filter(|(key, options)| key.as_str() != "selector" && !options.is_null());
        let (Some((kind, options)), None) = (kinds.next(), kinds.next()) else {
            return Err(invalid(
                "each of `generators` must be one generator; one with no fields is written `clusters: {}`",
                generator,
            ));
        };
        let rows = match kind.as_str() {
            "list" => self.list(options)?,
            "clusters" => self.clusters(options)?,
            "git" => self.git(options)?,
            "matrix" => self.matrix(options)?,
            "merge" => self.merge(options)?,
            _ => {
                return Err(not_rendered(
                    format!("the generator `{}` asks a service or the cluster", kind.shown()),
                    generator,
                ));
            }
        };
        let mut selected = Vec::new();
        for row in rows {
            let flat = generator.at("selector").map(|_| self.templates.flat(&row)).transpose()?;
            if flat.is_none_or(|flat| Selector(generator.at("selector")).matches(&|key| flat.text_at(key))) {
                selected.push(row);
            }
        }
        Ok(selected)
    }

    fn list(&mut self, options: &Node) -> Result<Vec<Node>> {
        let in_text =
            options.word("elementsYaml").map(|text| embedded(text, "a list")).transpose()?.unwrap_or_default();
        let (written, in_text) = (options.list_at("elements"), in_text.first().map_or(&[][..], Node::items));
        self.count(written.len() + in_text.len(), options)?;
        if let Some(other) = written.iter().chain(in_text).find(|element| element.as_map().is_none()) {
            return Err(invalid("each element must be a map", other));
        }
        let mut rows = Vec::new();
        for element in written {
            let values = element.at("values").into_iter().flat_map(Node::children);
            let mut fields =
                element.entries().filter(|(key, _)| key.as_str() != "values").map(|(_, it)| it).chain(values);
            if let Some(other) = fields.find(|field| !self.templates.is_go && field.type_name() != "a string") {
                return Err(invalid(
                    format!("without `goTemplate`, an element takes only strings, and not {}", other.shown()),
                    other,
                ));
            }
            rows.push(self.templates.styled(element)?);
        }
        Ok([&rows[..], in_text].concat())
    }

    /// Argo CD knows the clusters that have a `server`. Its own needs none, and then has no labels to select it by.
    fn clusters(&mut self, options: &Node) -> Result<Vec<Node>> {
        let (selector, at) = (options.at("selector"), &options.origin);
        let (clusters, mut rows) = (&self.planner.files.checkout.repository.clusters, Vec::new());
        self.count(clusters.len(), options)?;
        for (index, cluster) in clusters.iter().map(|cluster| &cluster.written).enumerate() {
            let string = |node: &Node| node.with_text(node.str());
            let strings = |field: &str| {
                let entries = cluster.at(field).into_iter().flat_map(Node::entries);
                Node::map(entries.map(|(key, value)| (key.clone(), string(value))).collect(), at)
            };
            let (name, server, metadata) = match cluster.word("server") {
                Some(server) if server.str() != LOCAL_SERVER || index == self.home => {
                    let mut labels = strings("labels");
                    labels.set(CLUSTER_LABEL.0, Node::string(CLUSTER_LABEL.1, at));
                    if !Selector(selector).matches(&|key| labels.text_at(key)) {
                        continue;
                    }
                    let metadata = [("labels", labels), ("annotations", strings("annotations"))];
                    let metadata = map_of(metadata.into_iter().filter(|(_, map)| !map.is_zero()), at);
                    (string(cluster.needed("name")?), string(server), Some(("metadata", metadata)))
                }
                None if index == self.home && selector.is_none_or(|it| it.children().all(Nodes::is_zero)) => {
                    (Node::string(LOCAL_NAME, at), Node::string(LOCAL_SERVER, at), None)
                }
                _ => continue,
            };
            let normal = name.with_text(&normalized(name.str()));
            let fields =
                [("name", name), ("nameNormalized", normal), ("server", server), ("project", Node::string("", at))];
            let row = self.templates.styled(&map_of(fields.into_iter().chain(metadata), at))?;
            rows.push(self.with_values(options, row)?);
        }
        Ok(if options.flag("flatList") { vec![map_of([("clusters", Node::list(rows, at))], at)] } else { rows })
    }

    /// A generator's own `values` are templates too.
    pub(super) fn with_values(&mut self, options: &Node, mut row: Node) -> Result<Node> {
        if let Some(values) = options.at("values").filter(|values| !values.is_zero()) {
            let filled = map_of([("values", self.templates.fill(values, &row)?)], &values.origin);
            self.templates.styled(&filled)?.entries().for_each(|(key, value)| row.set(key.as_str(), value.clone()));
        }
        self.extent.include(&row)?;
        Ok(row)
    }
}
