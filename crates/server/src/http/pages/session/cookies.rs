//! The cookie that holds a visitor's token. An ID token with many groups is too long for one, and takes several.

use actix_web::HttpRequest;
use actix_web::http::header;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const TOKEN: &str = "manifestry_token";
/// Browsers keep 4,096 bytes of a name and its value. A part of this length is followed by another.
const PART_BYTES: usize = 4000;
const MOST_PARTS: usize = 10;

/// As it was sent.
pub(super) fn find<'r>(request: &'r HttpRequest, name: &str) -> Option<&'r str> {
    // As bytes, because another application on this host may have set a cookie that is not ASCII.
    let mut pairs =
        request.headers().get_all(header::COOKIE).flat_map(|all| all.as_bytes().split(|byte| *byte == b';'));
    pairs.find_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(name)?.strip_prefix('='))
}

pub fn token(request: &HttpRequest) -> Option<String> {
    let mut whole = String::new();
    for name in names() {
        let part = find(request, &name)?;
        whole.push_str(part);
        if part.len() != PART_BYTES {
            break;
        }
    }
    Some(percent_decode_str(&whole).decode_utf8_lossy().into())
}

/// The values of `Set-Cookie`.
pub(super) fn keep_token(token: &str, is_https: bool) -> impl Iterator<Item = String> + use<> {
    let whole = utf8_percent_encode(token, NON_ALPHANUMERIC).to_string();
    names().zip((0..=whole.len()).step_by(PART_BYTES)).map(move |(name, start)| {
        let part = &whole[start..whole.len().min(start + PART_BYTES)];
        format!("{name}={part}; Path=/; HttpOnly; SameSite=Strict{}", secure(is_https))
    })
}

pub(super) fn drop_token(request: &HttpRequest, is_https: bool) -> impl Iterator<Item = String> {
    let held = names().filter(|name| name == TOKEN || find(request, name).is_some());
    held.map(move |name| format!("{name}=; Path=/; HttpOnly; SameSite=Strict{}; Max-Age=0", secure(is_https)))
}

pub(super) fn secure(is_https: bool) -> &'static str {
    if is_https { "; Secure" } else { "" }
}

fn names() -> impl Iterator<Item = String> {
    (1..=MOST_PARTS).map(|number| if number == 1 { TOKEN.into() } else { format!("{TOKEN}_{number}") })
}
