//! The shapes of Kubernetes' names and keys.

use crate::schema::kubernetes::quantity;

fn lower_or_digit(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

/// Not empty, with `edge` bytes at both ends and those or `inner` ones between.
fn framed(text: &str, edge: fn(u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().zip(bytes.last()).is_some_and(|(&first, &last)| edge(first) && edge(last))
        && bytes.iter().all(|byte| edge(*byte) || inner.contains(byte))
}

pub fn dns_label(text: &str) -> bool {
    text.len() <= 63 && framed(text, lower_or_digit, b"-")
}

pub fn letter_first_label(text: &str) -> bool {
    dns_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase())
}

pub fn dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|label| framed(label, lower_or_digit, b"-"))
}

pub fn dns_search(text: &str) -> bool {
    let label = |label: &str| framed(label.strip_prefix('_').unwrap_or(label), lower_or_digit, b"-_");
    let domain = text.strip_suffix('.').unwrap_or(text);
    text == "." || domain.len() <= 253 && domain.split('.').all(label)
}

pub fn path_segment(text: &str) -> bool {
    !matches!(text, "." | "..") && !text.contains(['/', '%'])
}

pub fn label_value(text: &str) -> bool {
    text.is_empty() || text.len() <= 63 && framed(text, |byte| byte.is_ascii_alphanumeric(), b"-_.")
}

pub fn qualified_name(text: &str) -> bool {
    let name = match text.split_once('/') {
        Some((prefix, name)) if dns_subdomain(prefix) => name,
        _ => text,
    };
    !name.is_empty() && label_value(name)
}

pub fn data_key(text: &str) -> bool {
    (1..=253).contains(&text.len())
        && text != "."
        && !text.starts_with("..")
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

pub fn port_name(text: &str) -> bool {
    text.len() <= 15 && dns_label(text) && !text.contains("--") && text.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub fn sysctl_name(text: &str) -> bool {
    text.len() <= 253 && text.split(['.', '/']).all(|part| framed(part, lower_or_digit, b"-_"))
}

/// A resource that a device plugin or an operator adds, which comes in whole units.
pub fn is_extended_resource(text: &str) -> bool {
    text.contains('/') && !text.contains("kubernetes.io/")
}

pub fn container_resource(text: &str) -> bool {
    let standard = matches!(text, "cpu" | "memory" | "ephemeral-storage")
        || text.strip_prefix("hugepages-").and_then(quantity::amount).is_some();
    let of_a_quota = is_extended_resource(text) && text.starts_with("requests.");
    qualified_name(text) && (standard || text.contains('/') && !of_a_quota)
}

pub fn quota_resource(text: &str) -> bool {
    const COUNTED: [&str; 9] = [
        "pods",
        "services",
        "services.nodeports",
        "services.loadbalancers",
        "replicationcontrollers",
        "resourcequotas",
        "secrets",
        "configmaps",
        "persistentvolumeclaims",
    ];
    let requested = text.strip_prefix("requests.").unwrap_or(text);
    let standard = COUNTED.contains(&text)
        || matches!(requested, "cpu" | "memory" | "ephemeral-storage" | "storage")
        || matches!(text, "limits.cpu" | "limits.memory" | "limits.ephemeral-storage")
        || requested.starts_with("hugepages-");
    qualified_name(text) && (standard || text.contains('/'))
}

/// `metadata.labels['KEY']` or `metadata.annotations['KEY']`.
fn metadata_entry(text: &str) -> bool {
    let key = |prefix: &str| text.strip_prefix(prefix).and_then(|rest| rest.strip_suffix("']"));
    key("metadata.labels['").is_some_and(qualified_name)
        || key("metadata.annotations['").is_some_and(|key| qualified_name(&key.to_lowercase()))
}

pub fn env_field_path(text: &str) -> bool {
    matches!(text, "metadata.name" | "metadata.namespace" | "metadata.uid")
        || matches!(text, "spec.nodeName" | "spec.host" | "spec.serviceAccountName")
        || matches!(text, "status.hostIP" | "status.hostIPs" | "status.podIP" | "status.podIPs")
        || metadata_entry(text)
}

pub fn volume_field_path(text: &str) -> bool {
    matches!(text.strip_prefix("metadata."), Some("name" | "namespace" | "uid" | "labels" | "annotations"))
        || metadata_entry(text)
}

pub fn resource_field(text: &str) -> bool {
    text.split_once('.').is_some_and(|(list, name)| {
        matches!(list, "limits" | "requests") && !name.contains('/') && container_resource(name)
    })
}

pub fn windows_user(text: &str) -> bool {
    let user = text.split_once('\\').map_or(text, |(_, user)| user);
    (1..=104).contains(&user.len()) && !user.contains(|c| r#""/\:;|=,+*?<>@[]"#.contains(c))
}
