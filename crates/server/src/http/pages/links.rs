//! The addresses of the pages. Names hold nothing that a URL would need escaped.

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse};

use crate::http::api::collection_name;
use manifestry_engine::model::{DocumentKey, Kind, Name};

pub fn catalog(kind: Kind) -> String {
    if kind == Kind::Application { "/".into() } else { format!("/{}", collection_name(kind)) }
}

pub fn document(key: &DocumentKey) -> String {
    let namespace = key.namespace.as_ref().map(|namespace| format!("/{namespace}")).unwrap_or_default();
    format!("/{}{namespace}/{}", collection_name(key.kind), key.name)
}

pub fn revision(key: &DocumentKey, number: u32) -> String {
    format!("{}/revisions/{number}", document(key))
}

/// The query picks the part of a long text, and the fragment scrolls to the line.
pub fn line(key: &DocumentKey, number: u32, file: Option<&str>, line: u32) -> String {
    let here = Here { path: revision(key, number), query: format!("line={line}") };
    format!("{}#L{line}", here.with("file", file))
}

pub fn record(key: &DocumentKey, number: u32) -> String {
    format!("{}/records/{number}", document(key))
}

/// The line of a record that has a field of the object `Kind/name`, or else the object's first.
pub fn field(key: &DocumentKey, number: u32, object: &str, path: Option<&str>) -> String {
    let here = Here { path: format!("{}/field", record(key, number)), query: String::new() };
    here.with_all(&[("object", Some(object)), ("path", path)])
}

/// All that the write of this event did.
pub fn whole_change(seq: u64) -> String {
    format!("/changes/{seq}")
}

pub fn repository(owner: &Name) -> String {
    format!("/repositories/{owner}")
}

pub fn commits(owner: &Name) -> String {
    format!("{}/commits", repository(owner))
}

pub fn cluster(owner: &Name, cluster: &str) -> String {
    format!("{}/clusters/{cluster}", repository(owner))
}

/// The applications that one application of a repository made.
pub fn made_by(owner: &Name, key: &DocumentKey) -> String {
    format!("{}?below={}", cluster(owner, key.namespace.as_ref().map_or("", Name::as_str)), key.name)
}

/// Against the record before.
pub fn changes(key: &DocumentKey, number: u32) -> String {
    format!("{}/diff?to={number}", document(key))
}

/// What ending its hold would change.
pub fn release(key: &DocumentKey) -> String {
    format!("{}/release", document(key))
}

pub fn compare(key: &DocumentKey) -> String {
    format!("/compare?to={}", qualified(key))
}

/// `namespace/name`
pub fn qualified(key: &DocumentKey) -> String {
    key.namespace.as_ref().map_or_else(|| key.name.to_string(), |namespace| format!("{namespace}/{}", key.name))
}

pub fn audit(filter: &str, value: &str) -> String {
    format!("/audit?{}", form_urlencoded::Serializer::new(String::new()).append_pair(filter, value).finish())
}

pub fn redirect(address: String) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, address)).finish()
}

/// The address of the page being shown.
pub struct Here {
    path: String,
    query: String,
}

impl Here {
    pub fn of(request: &HttpRequest) -> Here {
        Here { path: request.path().into(), query: request.query_string().into() }
    }

    /// The same page, under another of its paths.
    pub fn at(self, path: String) -> Here {
        Here { path, ..self }
    }

    /// One line of the same text.
    pub fn line(&self, number: u32) -> String {
        let file = form_urlencoded::parse(self.query.as_bytes()).find(|(name, _)| name == "file");
        let alone = Here { path: String::new(), query: format!("line={number}") };
        format!("{}#L{number}", alone.with("file", file.as_ref().map(|(_, path)| path.as_ref())))
    }

    pub fn has(&self, parameter: &str) -> bool {
        form_urlencoded::parse(self.query.as_bytes()).any(|(name, _)| name == parameter)
    }

    pub fn get(&self, parameter: &str) -> Option<String> {
        form_urlencoded::parse(self.query.as_bytes()).find(|(name, _)| name == parameter).map(|(_, value)| value.into())
    }

    /// The same, with `parameter` set or left out.
    pub fn with(&self, parameter: &str, value: Option<&str>) -> String {
        self.with_all(&[(parameter, value)])
    }

    pub fn with_all(&self, changes: &[(&str, Option<&str>)]) -> String {
        let others = form_urlencoded::parse(self.query.as_bytes());
        let others = others.filter(|(name, _)| changes.iter().all(|(changed, _)| name != changed));
        let set = changes.iter().filter_map(|(name, value)| Some((name, (*value)?)));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(others).extend_pairs(set).finish();
        if query.is_empty() { self.path.clone() } else { format!("{}?{query}", self.path) }
    }
}
