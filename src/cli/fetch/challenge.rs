//! A `WWW-Authenticate` header, in which a registry says how to log in.

#[derive(Debug, PartialEq)]
pub(super) enum Challenge {
    Basic,
    Bearer { realm: String, service: Option<String>, scopes: Vec<String> },
}

impl Challenge {
    pub fn parse(header: &str) -> Option<Challenge> {
        let (scheme, mut rest) = header.trim().split_once(' ').unwrap_or((header.trim(), ""));
        let (mut realm, mut service, mut scopes) = (None, None, Vec::new());
        while let Some((name, after)) = rest.split_once('=') {
            let value;
            (value, rest) = value_at(after.trim_start())?;
            match name.trim_matches([' ', '\t', ',']).to_ascii_lowercase().as_str() {
                "realm" => realm = Some(value),
                "service" => service = Some(value),
                "scope" => scopes = value.split_whitespace().map(String::from).collect(),
                _ => {}
            }
        }
        match scheme.to_ascii_lowercase().as_str() {
            "basic" => Some(Challenge::Basic),
            "bearer" => Some(Challenge::Bearer { realm: realm?, service, scopes }),
            _ => None,
        }
    }
}

/// A word or a quoted string, and what follows it.
fn value_at(text: &str) -> Option<(String, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (word, rest) = text.split_once(',').unwrap_or((text, ""));
        return Some((word.trim().into(), rest));
    };
    let (mut value, mut rest) = (String::new(), quoted.chars());
    loop {
        match rest.next()? {
            '"' => return Some((value, rest.as_str())),
            '\\' => value.push(rest.next()?),
            other => value.push(other),
        }
    }
}

#[test]
fn commas_and_equals_signs_may_stand_in_quotes() {
    let header = r#"bearer scope="repository:a:pull,push b", Realm="https://a/t?b=\"c\"",service=d , error="e""#;
    let realm = r#"https://a/t?b="c""#.into();
    let scopes = vec!["repository:a:pull,push".into(), "b".into()];
    assert_eq!(Challenge::parse(header), Some(Challenge::Bearer { realm, service: Some("d".into()), scopes }));
    assert_eq!(Challenge::parse("Basic"), Some(Challenge::Basic));
    assert_eq!(Challenge::parse(r#"Bearer realm="open"#), None);
}
