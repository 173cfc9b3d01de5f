//! The named shapes of text that rules can ask for. None uses a regex: compiling them would outlast a whole render.

pub mod names;
mod network;
mod schedule;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

pub use names::{dns_label, dns_subdomain, is_extended_resource, letter_first_label};
pub use network::{Cidr, ip};
pub use schedule::timestamp;

#[derive(Debug, Clone, Copy)]
pub struct Format {
    pub accepts: fn(&str) -> bool,
    /// Completes "it must be …".
    pub wanted: &'static str,
}

impl Format {
    #[rustfmt::skip]
    pub fn named(name: &str) -> Option<Format> {
        let (accepts, wanted): (fn(&str) -> bool, _) = match name {
            "dns-label" => (dns_label,
                "at most 63 lower-case letters, digits and `-`, with a letter or digit at each end"),
            "letter-first-label" => (letter_first_label,
                "at most 63 lower-case letters, digits and `-`, starting with a letter and not ending with `-`"),
            "kind-name" => (|text| letter_first_label(&text.to_lowercase()),
                "at most 63 letters, digits and `-`, starting with a letter and not ending with `-`"),
            "dns-subdomain" => (dns_subdomain,
                "at most 253 lower-case letters, digits, `-` and `.`, with a letter or digit at each end"),
            "name-prefix" => (|text| dns_subdomain(text) || text.strip_suffix('-').is_some_and(dns_subdomain),
                "at most 253 lower-case letters, digits, `-` and `.`, starting with a letter or digit"),
            "dns-name" => (|text| dns_subdomain(text.strip_suffix('.').unwrap_or(text)),
                "a host name in lower case, such as `db.example.com`"),
            "dns-search" => (names::dns_search,
                "a domain in lower case, such as `svc.example.com`"),
            "domain" => (|text| dns_subdomain(text) && text.contains('.'),
                "a domain in lower case with at least one dot, such as `example.com`"),
            "webhook-name" => (|text| dns_subdomain(text) && text.matches('.').count() >= 2,
                "a domain in lower case with at least three parts, such as `policy.example.com`"),
            "driver-name" => (|text| text.len() <= 63 && dns_subdomain(&text.to_lowercase()),
                "a domain of at most 63 characters, such as `disk.example.com`"),
            "domain-path" => (|text| text.split_once('/').is_some_and(|(domain, path)| {
                    dns_subdomain(domain) && !path.is_empty() && !path.contains(' ')
                }),
                "a domain and a path, such as `example.com/controller`"),
            "wildcard-host" => (network::wildcard_host,
                "a host name in lower case, such as `shop.example.com` or `*.example.com`"),
            "not-ip" => (|text| ip(text).is_none(),
                "a host name, not an IP address"),
            "path-segment" => (names::path_segment,
                "without `/` and `%`, and neither `.` nor `..`"),
            "qualified-name" => (names::qualified_name,
                "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end, \
                 after an optional prefix such as `example.com/`"),
            "annotation-key" => (|text| names::qualified_name(text) || names::qualified_name(&text.to_lowercase()),
                Format::named("qualified-name")?.wanted),
            "finalizer" => (|text| names::qualified_name(text)
                    && (text.contains('/') || matches!(text, "kubernetes" | "orphan" | "foregroundDeletion")),
                "a name with a domain, such as `example.com/cleanup`"),
            "pod-security-version" => (|text| text == "latest"
                    || text.strip_prefix("v1.").is_some_and(|minor| minor.parse::<u32>().is_ok()),
                "`latest` or a version such as `v1.34`"),
            "own-group" => (|text| !["k8s.io", "kubernetes.io"].iter()
                    .any(|domain| text.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))),
                "a group outside `k8s.io` and `kubernetes.io`"),
            "windows-user" => (names::windows_user,
                "`USER` or `DOMAIN\\USER`, with at most 104 characters and none of `\"/:;|=,+*?<>@[]` in the user"),
            "label-or-all" => (|text| text == "*" || dns_label(text),
                "the name of a namespace, or `*`"),
            "strict-api-version" => (|text| match text.split_once('/') {
                    Some((group, version)) => (group.is_empty() || dns_subdomain(group)) && letter_first_label(version),
                    None => letter_first_label(text),
                },
                Format::named("api-version")?.wanted),
            "label-value" => (names::label_value,
                "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end"),
            "data-key" => (names::data_key,
                "1 to 253 letters, digits, `-`, `_` and `.`, not starting with `..`"),
            "env-name" => (|text| text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'='),
                "printable ASCII without `=`"),
            "plain-env-name" => (|text| text != "." && !text.starts_with("..")
                    && text.starts_with(|c: char| !c.is_ascii_digit())
                    && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte)),
                "letters, digits, `-`, `_` and `.`, not starting with a digit, before Kubernetes 1.32"),
            "identifier" => (|text| text.starts_with(|c: char| !c.is_ascii_digit())
                    && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'),
                "letters, digits and `_`, not starting with a digit"),
            "header-name" => (|text| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
                "letters, digits and `-`"),
            "port-name" => (names::port_name,
                "a port name: at most 15 lower-case letters, digits and single inner `-`, with at least one letter"),
            "sysctl-name" => (names::sysctl_name,
                "a kernel parameter, such as `net.core.somaxconn`"),
            "not-network-sysctl" => (|text| !text.starts_with("net.") && !text.starts_with("net/"),
                "a kernel parameter outside `net`"),
            "container-resource" => (names::container_resource,
                "`cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE`, or a name with a domain"),
            "quota-resource" => (names::quota_resource,
                "a resource that quotas know, such as `requests.cpu` or `pods`, or a name with a `/`"),
            "limit-type" => (|text| matches!(text, "Pod" | "Container" | "PersistentVolumeClaim")
                    || text.contains('/') && names::qualified_name(text),
                "`Pod`, `Container`, `PersistentVolumeClaim`, or a name with a domain"),
            "env-field-path" => (names::env_field_path,
                "`metadata.name`, `.namespace`, `.uid`, `.labels['KEY']` or `.annotations['KEY']`, \
                 `spec.nodeName` or `.serviceAccountName`, or `status.hostIP`, `.hostIPs`, `.podIP` or `.podIPs`"),
            "volume-field-path" => (names::volume_field_path,
                "`metadata.name`, `.namespace`, `.uid`, `.labels` or `.annotations`, the last two with or without `['KEY']`"),
            "resource-field" => (names::resource_field,
                "`limits.` or `requests.` and then `cpu`, `memory`, `ephemeral-storage` or `hugepages-SIZE`"),
            "api-version" => (|text| text.matches('/').count() <= 1 && !text.ends_with('/'),
                "a version such as `v1` or `apps/v1`"),
            "group-version" => (|text| text.matches('/').count() == 1 && !text.starts_with('/'),
                "a group and a version, such as `apps/v1`"),
            "ip" => (|text| ip(text).is_some(),
                "an IP address"),
            "ipv4" => (|text| ip(text).is_some_and(|address| address.is_ipv4()),
                "an IPv4 address"),
            "ipv6" => (|text| ip(text).is_some_and(|address| address.is_ipv6()),
                "an IPv6 address"),
            "cluster-ip" => (|text| text == "None" || ip(text).is_some(),
                "an IP address or `None`"),
            "routable-ip" => (network::routable_ip,
                "an IP address that is not loopback, link-local or unspecified"),
            "cidr" => (|text| Cidr::parse(text).is_some(),
                "a range of addresses, such as `10.0.0.0/8`"),
            "padded-cidr" => (|text| Cidr::parse(text.trim()).is_some(),
                Format::named("cidr")?.wanted),
            "webhook-url" => (network::webhook_url,
                "an `https://` URL without a user, query or fragment"),
            "webhook-path" => (network::webhook_path,
                "a path of lower-case steps, such as `/validate/pods`"),
            "ingress-path" => (network::ingress_path,
                "a path without `//`, `%2F`, or steps that are `.` or `..`"),
            "no-backsteps" => (no_backsteps,
                "a path without a `..` step"),
            "relative-path" => (|text| !text.starts_with('/') && no_backsteps(text),
                "a relative path without a `..` step"),
            "file-path" => (|text| !text.starts_with('/') && !text.starts_with("..") && no_backsteps(text),
                "a relative path that neither starts with `..` nor has it as a step"),
            "host-ports" => (|text| text.split(',').all(|pair| pair.contains(':')),
                "`host:port`, or several with commas between"),
            "numeric" => (|_| false,
                "a number"),
            "percent" => (|text| percent(text).is_some(),
                "a whole number, or a percentage such as `25%`"),
            "percent-to-100" => (|text| percent(text).is_some_and(|percent| percent <= 100.0),
                "a whole number, or a percentage from `0%` to `100%`"),
            "indexes" => (|text| text.split(',').all(|range| range.splitn(2, '-').all(|end| end.parse::<u32>().is_ok())),
                "indexes and ranges of them, such as `0,2-4`"),
            "trimmed" => (|text| text.trim() == text,
                "without spaces at its ends"),
            "json-object" => (|text| is_json_object(text.as_bytes()),
                "a JSON object"),
            "base64-json-object" => (|text| base64(text).is_none_or(|bytes| is_json_object(&bytes)),
                "a JSON object in base64"),
            "cron" => (schedule::cron,
                "five cron fields such as `*/15 2 * * mon-fri`, or a name such as `@daily`; a zone goes in `timeZone`"),
            "time-zone" => (schedule::time_zone,
                "the name of a time zone, such as `Europe/Paris`"),
            _ => return None,
        };
        Some(Format { accepts, wanted })
    }
}

/// Decodes as Go does: padding is required, and line breaks and stray trailing bits are overlooked.
pub fn base64(text: &str) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text.replace(['\r', '\n'], "")).ok()
}

fn no_backsteps(text: &str) -> bool {
    text.split('/').all(|step| step != "..")
}

fn percent(text: &str) -> Option<f64> {
    text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()
}

fn is_json_object(bytes: &[u8]) -> bool {
    serde_json::from_slice::<Option<serde_json::Map<_, _>>>(bytes).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_draws_its_line_where_the_server_does() {
        let rows: &[(&str, &[&str], &[&str])] = &[
            ("dns-label", &["a", "0-a"], &["", "-a", "a.b", "A", "é"]),
            ("dns-subdomain", &["a.b-c"], &["a..b", "a.", "a_b"]),
            ("qualified-name", &["A_b", "example.com/x"], &["", "/x", "a/b/c", "Example.com/x", "a/"]),
            ("data-key", &[".env", "a..b"], &["", ".", "..a", "a/b"]),
            ("port-name", &["http-2"], &["80", "a--b", "sixteen-letters-x"]),
            ("ip", &["10.0.0.1", "010.0.0.1", "::1"], &["10.0.0", "10.0.0.256", "1.2.3.4.5", "+1.2.3.4"]),
            ("cidr", &["10.0.0.1/8", "::/0"], &["10.0.0.0", "10.0.0.0/33", "10.0.0.0/+8"]),
            ("percent-to-100", &["0%", "100%"], &["101%", "%", "1.5%", "5"]),
            ("cron", &["*/5 1-3,7 ? JAN sun-sat", "@daily", "@every 1h30m", "5/2 * * * *"], &[]),
            (
                "cron",
                &[],
                &["* * * *", "60 * * * *", "* * * * 7", "*/0 * * * *", "3-1 * * * *", "@every 1d", "@every "],
            ),
            ("time-zone", &["UTC", "America/Argentina/Buenos_Aires"], &["Local", "Europe/", "New York"]),
        ];
        for (name, good, bad) in rows {
            let accepts = Format::named(name).unwrap().accepts;
            good.iter().for_each(|text| assert!(accepts(text), "{name} refuses {text:?}"));
            bad.iter().for_each(|text| assert!(!accepts(text), "{name} accepts {text:?}"));
        }
    }

    #[test]
    fn base64_may_be_wrapped_but_must_be_padded() {
        assert_eq!(base64("aG\nk=").as_deref(), Some(&b"hi"[..]));
        assert_eq!(base64("aGk"), None);
    }
}
