//! Paths as text, with `/` on every system.

/// `path` as seen from `folder`. As in Go, a `..` undoes the name before it, also if that is a link.
pub fn join(folder: &str, path: &str) -> String {
    let mut joined = if path.starts_with('/') { "" } else { folder.trim_end_matches('/') }.to_owned();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => joined.truncate(joined.rfind('/').unwrap_or(0)),
            name => joined.extend(["/", name]),
        }
    }
    if joined.is_empty() { "/".to_owned() } else { joined }
}

/// The root is its own parent.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty()).unwrap_or("/")
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A folder is within itself.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The way from the folder `from` to `to`.
pub fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| Vec::from_iter(path.split('/').filter(|part| !part.is_empty())));
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let way = [&vec![".."; from.len() - shared], &to[shared..]].concat().join("/");
    if way.is_empty() { ".".to_owned() } else { way }
}
