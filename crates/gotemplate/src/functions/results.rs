//! Whether a text that was made elsewhere can stand for the result of a call for time or randomness.

use super::certificates::{certificate_expiry, is_certificate_for};
use crate::{Generation, Value};

/// Whether `result` has the form that `function` needs to go on with it.
pub fn is_result_of(function: &str, result: &str) -> bool {
    match function {
        "randInt" => result.parse::<i64>().is_ok(),
        "genPrivateKey" => result.starts_with("-----BEGIN "),
        _ if function.starts_with("gen") => certificate_expiry(result).is_some(),
        _ if function.starts_with("rand") => true,
        "uuidv4" | "shuffle" | "bcrypt" | "htpasswd" | "encryptAES" => true,
        // All others read the clock.
        _ => result.parse::<i64>().is_ok(),
    }
}

impl Generation {
    /// Whether `result` does this call's job. Any password does, but a hash must be that of the call's own password,
    /// and a certificate for its own names.
    pub fn admits(&self, result: &str) -> bool {
        let text = |index: usize| self.given.get(index).and_then(Value::as_text).map(|it| it.to_str());
        // Another cost could take hours to check.
        let is_hash = |hash: &str, of: usize| {
            hash.get(3..7) == Some("$10$") && text(of).is_some_and(|it| bcrypt::verify(&*it, hash).unwrap_or(false))
        };
        match self.function {
            _ if !self.is_secret || !is_result_of(self.function, result) => false,
            "encryptAES" => false,
            "bcrypt" => is_hash(result, 0),
            "htpasswd" => {
                result.split_once(':').is_some_and(|(user, hash)| text(0).as_deref() == Some(user) && is_hash(hash, 1))
            }
            _ if self.is_certificate() => {
                let names = self.given.iter().filter_map(Value::as_list).flat_map(|list| list.iter());
                let names = names.filter_map(Value::as_text).map(|name| name.to_str().into_owned()).collect();
                is_certificate_for(result, &text(0).unwrap_or_default(), &names)
            }
            _ => true,
        }
    }

    /// Its result is a certificate, and then the key of that.
    pub fn is_certificate(&self) -> bool {
        self.function.starts_with("gen") && self.function != "genPrivateKey"
    }

    /// Its certificate is signed with the key of an authority.
    pub fn is_signed(&self) -> bool {
        self.function.starts_with("genSignedCert")
    }

    /// Its result only hides a text that it was given.
    pub fn is_hash(&self) -> bool {
        matches!(self.function, "bcrypt" | "htpasswd" | "encryptAES")
    }
}
