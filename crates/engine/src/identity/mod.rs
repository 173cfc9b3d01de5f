//! The issuers of ID tokens that a server trusts, and what their rules make of a token's claims.
//!
//! Nothing here checks a signature. The server does that first, and hands in claims that it has verified.

mod read;

use serde_json::{Map, Value};

use manifestry_cel::{Datum, Program, Work};
use manifestry_value::{Fault, Node, Origin, Style};

pub use read::read;

use crate::model::{Attested, Grant, Name};
use crate::schema::crd::HOST;

/// Of an actor's name, and of each claim that an event keeps.
const LONGEST: usize = 512;

pub struct Issuer {
    pub name: Name,
    /// The `iss` of its tokens.
    pub url: Setting,
    pub audience: String,
    /// Where its keys are, if it is not to be asked.
    pub keys_url: Option<Setting>,
    pub ca_file: Option<Setting>,
    pub token_file: Option<Setting>,
    pub sign_in: Option<SignIn>,
    actor: Option<Program>,
    rules: Vec<Rule>,
}

/// A text that only the server can check, with its place.
pub struct Setting {
    pub text: String,
    pub origin: Origin,
}

/// How this server is registered with an issuer at which people sign in.
pub struct SignIn {
    pub client_id: String,
    pub client_secret_file: Option<Setting>,
    /// Without any, the server asks for the usual ones.
    pub scopes: Option<Vec<String>>,
}

struct Rule {
    when: Program,
    grants: Vec<Grant>,
}

/// Whom a token stands for.
pub struct Identity {
    /// `ISSUER:NAME`. A token's name has no colon, so the two cannot be confused.
    pub actor: String,
    pub grants: Vec<Grant>,
    pub attested: Attested,
}

/// Why a genuine token gets nothing.
pub struct Refusal {
    /// For its bearer, so it quotes no rule.
    pub reason: String,
    /// For the operator: why expressions had no value.
    pub faults: Vec<Fault>,
}

impl Issuer {
    /// The grants are those of every rule that holds.
    pub fn identify(&self, mut claims: Map<String, Value>) -> Result<Identity, Refusal> {
        // Many providers let people enter any address, so no expression ever sees one that was not verified.
        let is_verified = claims.get("email_verified").is_some_and(|flag| flag == true || flag == "true");
        let has_unverified_email = !is_verified && claims.shift_remove("email").is_some();
        let refuse = |reason: String, faults| {
            let note = "; its `email` does not count, since `email_verified` is not true";
            Refusal { reason: format!("{reason}{}", if has_unverified_email { note } else { "" }), faults }
        };
        let nameless =
            |faults| refuse(format!("the token's claims give no name for an actor of {}", self.name), faults);

        let attested = self.attested(&claims).ok_or_else(|| nameless(Vec::new()))?;
        let variables = &mut vec![Some(datum(&Value::Object(claims), &self.url.origin))];
        let name = match &self.actor {
            Some(actor) => {
                let name = actor.run(variables, &mut Work::kubernetes(&HOST)).flatten();
                name.map_err(|fault| nameless(vec![fault]))?.as_string().map(String::from)
            }
            None => Some(attested.subject.clone()),
        };
        let name = name.filter(|name| is_fit(name)).ok_or_else(|| nameless(Vec::new()))?;

        let (mut grants, mut faults) = (Vec::new(), Vec::new());
        for rule in &self.rules {
            match rule.when.test(variables, &mut Work::kubernetes(&HOST)).flatten() {
                Ok((true, _)) => grants.extend_from_slice(&rule.grants),
                Ok((false, _)) => {}
                Err(fault) => faults.push(fault),
            }
        }
        let actor = format!("{}:{name}", self.name);
        match grants.is_empty() {
            true => Err(refuse(format!("no rule grants anything to {actor}"), faults)),
            false => Ok(Identity { actor, grants, attested }),
        }
    }

    /// Each pair of names is GitHub's and GitLab's.
    fn attested(&self, claims: &Map<String, Value>) -> Option<Attested> {
        let text = |name| claims.get(name)?.as_str().filter(|text| is_fit(text)).map(String::from);
        Some(Attested {
            issuer: self.url.text.clone(),
            subject: text("sub")?,
            commit: text("sha"),
            run: text("run_id").or_else(|| text("pipeline_id")),
            user: text("actor").or_else(|| text("user_login")),
        })
    }
}

fn is_fit(name: &str) -> bool {
    (1..=LONGEST).contains(&name.len()) && !name.contains(char::is_control)
}

fn datum(claim: &Value, origin: &Origin) -> Datum {
    match claim {
        Value::Null => Datum::NULL,
        Value::String(text) => Datum::string(text.as_str()),
        Value::Array(items) => Datum::items(items.iter().map(|item| datum(item, origin)).collect(), false),
        Value::Object(fields) => {
            Datum::fields(fields.iter().map(|(name, field)| (name.as_str().into(), false, datum(field, origin))))
        }
        Value::Bool(_) | Value::Number(_) => Datum::typed(&Node::scalar(claim.to_string(), Style::Typed, origin)),
    }
}
