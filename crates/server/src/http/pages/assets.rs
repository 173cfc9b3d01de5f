//! The stylesheet, the script and the icon, which are part of the binary.

use std::sync::OnceLock;

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse};

use crate::service::{Error, Result};
use manifestry_engine::model::Digest;

pub static STYLES: Asset = Asset::new("pages.css", "text/css; charset=utf-8", include_str!("assets/pages.css"));
pub static SCRIPT: Asset = Asset::new("pages.js", "text/javascript; charset=utf-8", include_str!("assets/pages.js"));
pub static ICON: Asset = Asset::new("icon.svg", "image/svg+xml", include_str!("assets/icon.svg"));

pub struct Asset {
    name: &'static str,
    content_type: &'static str,
    text: &'static str,
    url: OnceLock<String>,
}

impl Asset {
    const fn new(name: &'static str, content_type: &'static str, text: &'static str) -> Asset {
        Asset { name, content_type, text, url: OnceLock::new() }
    }

    /// It changes with the text, so browsers may keep what they fetched for good.
    pub fn url(&self) -> &str {
        self.url.get_or_init(|| format!("/assets/{}?v={}", self.name, super::parts::short(Digest::of(self.text))))
    }
}

pub async fn serve(request: HttpRequest) -> Result<HttpResponse> {
    let asset = [&STYLES, &SCRIPT, &ICON].into_iter().find(|asset| request.match_info().query("name") == asset.name);
    let asset = asset.ok_or_else(|| Error::NotFound(format!("there is no file at {}", request.path())))?;
    // During an upgrade, a page from one version may ask another version's server.
    let is_this_version = request.uri().path_and_query().is_some_and(|asked| asked == asset.url());
    let caching = if is_this_version { "public, max-age=31536000, immutable" } else { "no-cache" };
    Ok(HttpResponse::Ok()
        .content_type(asset.content_type)
        .insert_header((header::CACHE_CONTROL, caching))
        .body(asset.text))
}
