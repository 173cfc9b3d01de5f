//! What CEL's Kubernetes libraries are told of quantities and formats.

use super::formats::accepts as has_format;
use crate::schema::kubernetes::formats::names::{
    dns_label, dns_subdomain, label_value, letter_first_label, qualified_name,
};
use crate::schema::kubernetes::quantity;
use manifestry_cel::Host;

pub static HOST: Host = Host { quantity: quantity::amount, format };

fn format(name: &str) -> Option<fn(&str) -> bool> {
    Some(match name {
        "dns1123Label" => dns_label,
        "dns1123Subdomain" => dns_subdomain,
        "dns1035Label" => letter_first_label,
        "dns1123LabelPrefix" => |text| dns_label(&completed(text)),
        "dns1123SubdomainPrefix" => |text| dns_subdomain(&completed(text)),
        "dns1035LabelPrefix" => |text| letter_first_label(&completed(text)),
        "qualifiedName" => qualified_name,
        "labelValue" => label_value,
        "uri" => |text| has_format("uri", text),
        "uuid" => |text| has_format("uuid", text),
        "byte" => |text| has_format("byte", text),
        "date" => |text| has_format("date", text),
        "datetime" => |text| has_format("datetime", text),
        _ => return None,
    })
}

/// A prefix may end with a dash. The server then overlooks the character before it too.
fn completed(prefix: &str) -> String {
    let kept = prefix.strip_suffix('-').and_then(|rest| rest.strip_suffix(|c: char| c.is_ascii()));
    kept.map_or(prefix.to_owned(), |kept| format!("{kept}a"))
}
