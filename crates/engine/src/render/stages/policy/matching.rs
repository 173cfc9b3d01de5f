//! Which objects a policy or a binding is for.

use manifestry_value::Node;

/// The request that would create an object.
pub(super) struct Request<'a> {
    pub object: &'a Node,
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    pub resource: String,
    pub name: &'a str,
    /// Nothing for a kind that has none.
    pub namespace: Option<&'a str>,
}

pub(super) const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A label selector. An absent one selects all.
pub(crate) struct Selector<'a>(pub Option<&'a Node>);

impl Selector<'_> {
    pub fn matches<'l>(&self, label: &dyn Fn(&str) -> Option<&'l str>) -> bool {
        let part = |name| self.0.and_then(|selector| selector.get(name)).into_iter();
        let is_met = |it: &Node| {
            let own = label(it.text_at("key").unwrap_or_default());
            let is_listed = own.is_some() && texts(it, "values").any(|value| Some(value) == own);
            match it.text_at("operator") {
                Some("In") => is_listed,
                Some("NotIn") => !is_listed,
                Some("Exists") => own.is_some(),
                _ => own.is_none(),
            }
        };
        part("matchLabels").flat_map(Node::entries).all(|(key, value)| label(key.as_str()) == value.text())
            && part("matchExpressions").flat_map(Node::items).all(is_met)
    }
}

fn texts<'a>(holder: &'a Node, list: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    holder.get(list).into_iter().flat_map(Node::items).filter_map(Node::text)
}

impl Request<'_> {
    /// `wanted` is `matchConstraints` or `matchResources`.
    pub fn matches(&self, wanted: &Node) -> bool {
        let own = |name: &str| self.object.get("metadata")?.get("labels")?.text_at(name);
        let is_namespace = (self.group, self.kind) == ("", "Namespace");
        let of_namespace = |name: &str| match name {
            NAME_LABEL => self.namespace.or(Some(self.name)),
            _ => own(name).filter(|_| is_namespace),
        };
        let rules = |list| wanted.get(list).map_or(&[][..], Node::items);
        (rules("resourceRules").is_empty() || rules("resourceRules").iter().any(|rule| self.fits(rule)))
            && !rules("excludeResourceRules").iter().any(|rule| self.fits(rule))
            && (self.namespace.is_none() && !is_namespace
                || Selector(wanted.field("namespaceSelector")).matches(&of_namespace))
            && Selector(wanted.field("objectSelector")).matches(&own)
    }

    fn fits(&self, rule: &Node) -> bool {
        let lists = |list, own: &str| texts(rule, list).any(|it| it == "*" || it == own);
        let scope = if self.namespace.is_some() { "Namespaced" } else { "Cluster" };
        let is_resource = |it: &str| ["*", &self.resource].contains(&it.strip_suffix("/*").unwrap_or(it));
        lists("operations", "CREATE")
            && lists("apiGroups", self.group)
            && lists("apiVersions", self.version)
            && texts(rule, "resources").any(is_resource)
            && rule.text_at("scope").is_none_or(|wanted| wanted == "*" || wanted == scope)
            && (texts(rule, "resourceNames").next().is_none()
                || texts(rule, "resourceNames").any(|name| name == self.name))
    }
}
