//! Refuses a read whose query has a near miss of one of its parameters: a misspelt filter would select everything.
//!
//! Other names are ignored, since caches, proxies and OCI clients add their own. The known ones come from the
//! operation's OpenAPI description, so no route has a list to keep.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use actix_web::{HttpRequest, HttpResponse, Route, guard};
use serde_json::json;
use utoipa::openapi::path::Operation;

use crate::service::{Caller, Error, Result};

/// Makes `route` take only the requests with a misspelling, and refuse them.
pub fn refusing(route: Route, describe: impl Fn() -> Operation + 'static) -> Route {
    // Describing every operation in every worker would slow the start, so it waits for the first query.
    let known = OnceCell::new();
    let find = Rc::new(move |query: &str| {
        form_urlencoded::parse(query.as_bytes()).find_map(|(name, _)| {
            let meant = meant_by(&name, known.get_or_init(|| query_names(&describe())))?;
            Some(format!("there is no parameter {name:?} here; did you mean `{meant}`?"))
        })
    });
    let test = find.clone();
    let route = route.guard(guard::fn_guard(move |context| context.head().uri.query().and_then(&*test).is_some()));
    route.to(move |_: Caller, request: HttpRequest| {
        let refusal: Result<HttpResponse> = Err(Error::Malformed(find(request.query_string()).unwrap_or_default()));
        std::future::ready(refusal)
    })
}

fn query_names(operation: &Operation) -> Vec<String> {
    let parameters = json!(operation.parameters);
    let in_query = parameters.as_array().into_iter().flatten().filter(|parameter| parameter["in"] == "query");
    in_query.filter_map(|parameter| parameter["name"].as_str().map(String::from)).collect()
}

fn meant_by<'k>(name: &str, known: &'k [String]) -> Option<&'k String> {
    if known.iter().any(|known| known == name) {
        return None;
    }
    let letters = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let written = letters(name);
    known.iter().find(|known| is_near(&written, &letters(known)))
}

fn is_near(written: &str, known: &str) -> bool {
    match known.len() {
        // One edit makes anything of these, such as a cache-buster's `t` or containerd's `ns`.
        ..4 => BTreeSet::from_iter(written.chars()) == BTreeSet::from_iter(known.chars()),
        length if written.len() > length + 2 => false,
        4..8 => strsim::osa_distance(written, known) <= 1,
        _ => strsim::osa_distance(written, known) <= 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_miss_is_taken_for_a_parameter() {
        let known = ["at", "n", "from", "actor", "namespace", "labelSelector"].map(String::from);
        for (meant, names) in [
            (Some("at"), &["At", "ta", "att", "at ", "?at"][..]),
            (Some("from"), &["form", "fro", "FROM"]),
            (Some("actor"), &["actors", "acter", "actor[]"]),
            (Some("namespace"), &["namespce", "namspaces", "name-space"]),
            (Some("labelSelector"), &["labelselector", "label_selector", "lableSelectors"]),
            (None, &["at", "labelSelector", "", "_", "t", "ts", "v", "ns", "nocache", "name", "format", "ü"]),
        ] {
            for name in names {
                assert_eq!(meant_by(name, &known).map(String::as_str), meant, "{name}");
            }
        }
    }
}
