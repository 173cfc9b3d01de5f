//! Reads a Postgres URL as libpq would, or refuses it.
//!
//! sqlx passes over what it does not know, so a misspelt `sslmode` or a demand that it cannot meet would connect
//! with less protection than was asked for, and say nothing.

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;

use sqlx::postgres::{PgConnectOptions, PgSslMode};

use manifestry_value::did_you_mean;

/// What sqlx reads, under libpq's names and its own.
const HEEDED: &str = "host hostaddr port dbname user password application_name options sslmode sslrootcert sslcert \
    sslkey ssl-mode ssl-root-cert ssl-ca ssl-cert ssl-key statement-cache-capacity";

/// What libpq reads and sqlx does not. A connection without them is no less safe.
const HARMLESS: &str = "connect_timeout client_encoding fallback_application_name keepalives keepalives_idle \
    keepalives_interval keepalives_count tcp_user_timeout passfile sslpassword sslcompression sslsni sslnegotiation \
    sslkeylogfile ssl_max_protocol_version krbsrvname gsslib gssdelegation target_session_attrs load_balance_hosts \
    min_protocol_version max_protocol_version";

/// libpq's other demands, each with its variable and the values that ask for nothing more than sqlx does.
const DEMANDS: [(&str, &str, &[&str]); 10] = [
    ("channel_binding", "PGCHANNELBINDING", &["disable", "prefer"]),
    ("gssencmode", "PGGSSENCMODE", &["disable", "prefer"]),
    ("sslcertmode", "PGSSLCERTMODE", &["allow"]),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
    ("requiressl", "PGREQUIRESSL", &["0"]),
    ("require_auth", "PGREQUIREAUTH", &[]),
    ("requirepeer", "PGREQUIREPEER", &[]),
    ("sslcrl", "PGSSLCRL", &[]),
    ("sslcrldir", "PGSSLCRLDIR", &[]),
    // Its variable is for other programs, beside a URL that says where the database is.
    ("service", "", &[]),
];

/// `variable` looks into the environment. No error shows a value that could be a password.
pub(super) fn parse(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<PgConnectOptions, String> {
    let options = PgConnectOptions::from_str(url).map_err(|error| format!("the database URL is malformed: {error}"))?;
    // No column holds a float, and PgBouncer refuses a start-up parameter that it does not know.
    let options = options.extra_float_digits(None);
    let query = url.split('#').next().and_then(|url| url.split_once('?')).map_or("", |(_, query)| query);
    let mut given = HashMap::new();
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        let (name, value) = match (&*name, &*value) {
            ("ssl", "true") | ("requiressl", "1") => ("sslmode", "require"),
            ("ssl-mode", value) => ("sslmode", value),
            ("ssl-root-cert" | "ssl-ca", value) => ("sslrootcert", value),
            pair => pair,
        };
        require_known(name)?;
        given.insert(name.to_owned(), value.to_owned());
    }
    let setting =
        |name: &str, fallback| given.get(name).cloned().or_else(|| variable(fallback)).filter(|it| !it.is_empty());

    for (name, fallback, met) in DEMANDS {
        if let Some(value) = setting(name, fallback).filter(|value| !met.contains(&value.as_str())) {
            let place = if given.contains_key(name) { format!("the database URL's {name}") } else { fallback.into() };
            return Err(format!(
                "{place}={value} is not supported; remove it, and have the server checked by sslmode=verify-full"
            ));
        }
    }
    let mode = setting("sslmode", "PGSSLMODE").map(|mode| mode.parse()).transpose();
    with_tls(options, mode.map_err(|error| format!("PGSSLMODE: {error}"))?, setting("sslrootcert", "PGSSLROOTCERT"))
}

fn require_known(name: &str) -> Result<(), String> {
    let known = || HEEDED.split(' ').chain(HARMLESS.split(' ')).chain(DEMANDS.map(|(name, ..)| name));
    if name.starts_with("options[") || known().any(|known| known == name) {
        return Ok(());
    }
    // `ssl-mode` is as near to `ssl_mode`, but psql would refuse that too.
    let advice = did_you_mean(name, known().filter(|known| !known.contains('-')));
    Err(format!("the database URL has the unknown parameter {name:?}{advice}"))
}

fn with_tls(
    options: PgConnectOptions,
    mode: Option<PgSslMode>,
    roots: Option<String>,
) -> Result<PgConnectOptions, String> {
    use PgSslMode::{Require, VerifyCa, VerifyFull};
    match (mode, roots.as_deref()) {
        // sqlx always trusts the system's authorities, and would take the word for a file's name.
        (None | Some(VerifyFull), Some("system")) => {
            Ok(options.ssl_mode(VerifyFull).ssl_root_cert_from_pem(Vec::new()))
        }
        (_, Some("system")) => Err("sslrootcert=system needs sslmode=verify-full".into()),
        (Some(Require | VerifyCa | VerifyFull), Some(roots))
            if !roots.contains("-----BEGIN") && !Path::new(roots).exists() =>
        {
            Err(format!("there is no file {roots:?}, which sslrootcert names"))
        }
        (Some(Require), Some(_)) => Ok(options.ssl_mode(VerifyCa)),
        (Some(mode), _) => Ok(options.ssl_mode(mode)),
        (None, _) => Ok(options),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(query: &str, environment: &str) -> String {
        let variable = |name: &str| environment.strip_prefix(name)?.strip_prefix('=').map(String::from);
        let options = parse(&format!("postgres://app:hunter2@db/history?{query}"), variable);
        options.map_or_else(|error| error, |options| format!("{:?}", options.get_ssl_mode()))
    }

    #[test]
    fn a_url_gets_the_protection_that_it_asks_for_or_is_refused() {
        for (query, environment, expected) in [
            ("sslmode=require", "", "Require"),
            ("ssl=true", "", "Require"),
            ("sslmode=require&connect_timeout=5&channel_binding=prefer&options[work_mem]=8MB", "", "Require"),
            ("sslmode=require&sslrootcert=Cargo.toml", "", "VerifyCa"),
            ("ssl-mode=require&ssl-ca=Cargo.toml", "", "VerifyCa"),
            ("sslmode=require", "PGSSLROOTCERT=Cargo.toml", "VerifyCa"),
            ("sslrootcert=Cargo.toml", "PGSSLMODE=require", "VerifyCa"),
            ("sslmode=disable&sslrootcert=absent.crt", "", "Disable"),
            ("sslrootcert=system", "", "VerifyFull"),
            ("sslmode=require&sslrootcert=system", "", "needs sslmode=verify-full"),
            ("sslmode=require&sslrootcert=absent.crt", "", "no file \"absent.crt\""),
            ("ssl_mode=verify-full", "", "unknown parameter \"ssl_mode\"; did you mean `sslmode`?"),
            ("pasword=hunter2", "", "did you mean `password`?"),
            ("", "PGSSLMODE=verify_full", "PGSSLMODE: "),
            ("channel_binding=require", "", "channel_binding=require is not supported"),
            ("", "PGCHANNELBINDING=require", "PGCHANNELBINDING=require is not supported"),
            ("sslcrl=revoked.pem", "", "sslcrl=revoked.pem is not supported"),
        ] {
            let outcome = outcome(query, environment);
            assert!(outcome.contains(expected) && !outcome.contains("hunter2"), "{query} {environment}: {outcome}");
        }
    }
}
