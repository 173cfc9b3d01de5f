//! Reads the file that `serve --identity` names.

use std::cell::RefCell;
use std::sync::Arc;

use serde::de::value::Error;
use serde::de::{DeserializeOwned, IntoDeserializer};

use manifestry_cel::Program;
use manifestry_value::{Code, Extent, Fault, Findings, Source};

use super::{Issuer, Rule, Setting, SignIn};
use crate::model::{Fields, Grant, Name};
use crate::schema::crd::HOST;

/// Gives every fault that it finds.
pub fn read(source: &Arc<Source>) -> Result<Vec<Issuer>, Vec<Fault>> {
    let tree = manifestry_value::parse(source, &mut Extent::default()).map_err(|fault| vec![fault])?;
    let mut findings = Findings::default();
    let reporter = RefCell::new(&mut findings);
    let file = Fields::root(&tree, &reporter);
    file.require("issuers").allow_only(&["issuers"]);

    let mut issuers = Vec::<Issuer>::new();
    file.each("issuers", |fields| {
        let issuer = issuer(fields)?;
        if issuers.iter().any(|other| other.name == issuer.name) {
            fields.refuse("name", "another issuer has this name");
        }
        if issuers.iter().any(|other| other.url.text == issuer.url.text) {
            fields.refuse("url", "another issuer has this URL, so its tokens could not be told apart");
        }
        issuers.push(issuer);
        Some(())
    });
    if findings.errors.is_empty() { Ok(issuers) } else { Err(findings.errors) }
}

fn issuer(fields: &Fields<'_, '_>) -> Option<Issuer> {
    fields.allow_only(&["name", "url", "audience", "actor", "rules", "signIn", "keysUrl", "caFile", "tokenFile"]);
    fields.require("name").require("url").require("audience").require("rules");
    let name = fields.parsed("name", Name::parse);
    let (url, audience) = (setting(fields, "url"), setting(fields, "audience"));
    let [keys_url, ca_file, token_file] = ["keysUrl", "caFile", "tokenFile"].map(|name| setting(fields, name));
    if fields.has("keysUrl") && fields.has("signIn") {
        fields.refuse("keysUrl", "`signIn` needs the issuer's discovery document, which `keysUrl` replaces");
    }
    let sign_in = fields.section("signIn").and_then(|fields| sign_in(&fields));
    let (actor, rules) = (expression(fields, "actor"), fields.each("rules", rule));
    Some(Issuer {
        name: name?,
        url: url?,
        audience: audience?.text,
        keys_url,
        ca_file,
        token_file,
        sign_in,
        actor,
        rules,
    })
}

fn sign_in(fields: &Fields<'_, '_>) -> Option<SignIn> {
    fields.require("clientId").allow_only(&["clientId", "clientSecretFile", "scopes"]);
    let scopes = fields.has("scopes").then(|| words::<String>(fields, "scopes"));
    if scopes.as_ref().is_some_and(|scopes| !scopes.iter().any(|scope| scope == "openid")) {
        fields.refuse("scopes", "`scopes` must have `openid`, or the issuer gives no ID token");
    }
    let client_secret_file = setting(fields, "clientSecretFile");
    Some(SignIn { client_id: setting(fields, "clientId")?.text, client_secret_file, scopes })
}

fn rule(fields: &Fields<'_, '_>) -> Option<Rule> {
    fields.require("when").allow_only(&["when", "grants"]);
    require_items(fields, "grants");
    let grants = fields.each("grants", |grant| {
        grant.allow_only(&["namespaces", "permissions"]);
        Some(Grant { namespaces: words(grant, "namespaces"), permissions: words(grant, "permissions") })
    });
    Some(Rule { when: expression(fields, "when")?, grants })
}

fn expression(fields: &Fields<'_, '_>, name: &str) -> Option<Program> {
    let Setting { text, origin } = setting(fields, name)?;
    Program::compile(&text, &origin, &["claims"], &HOST).map_err(|fault| fields.report(fault)).ok()
}

fn setting(fields: &Fields<'_, '_>, name: &str) -> Option<Setting> {
    let node = fields.scalar(name)?;
    let text = node.text().filter(|text| !text.trim().is_empty());
    if text.is_none() {
        fields.refuse(name, format!("`{name}` cannot be empty"));
    }
    Some(Setting { text: text?.into(), origin: node.origin.clone() })
}

fn require_items(fields: &Fields<'_, '_>, name: &str) {
    if fields.require(name).node.field(name).and_then(|list| list.as_list()).is_some_and(<[_]>::is_empty) {
        fields.refuse(name, format!("`{name}` cannot be empty"));
    }
}

/// A list of strings, each read as the API reads it.
fn words<T: DeserializeOwned>(fields: &Fields<'_, '_>, name: &str) -> Vec<T> {
    require_items(fields, name);
    let words = fields.list(name).iter().filter_map(|item| {
        let text = item.text().ok_or_else(|| format!("each item must be a string, not {}", item.shown()));
        let word = text.and_then(|text| T::deserialize(text.into_deserializer()).map_err(|it: Error| it.to_string()));
        let report =
            |cause| fields.report(Fault::new(Code::InvalidDocument, format!("in `{name}`, {cause}")).about(item));
        word.map_err(report).ok()
    });
    words.collect()
}
