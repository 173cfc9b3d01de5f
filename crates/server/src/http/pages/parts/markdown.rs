//! A chart's README. Its HTML stays text, it loads nothing, and it links only to the web.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{clip, history};

const MOST_BYTES: usize = 500_000;

pub fn render(text: &str) -> Markup {
    // The page has the only `h1`.
    let lower = |level: HeadingLevel| HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    let (text, mut kept_links, mut in_comment) = (clip(text, MOST_BYTES), Vec::new(), false);
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).filter_map(|event| {
        Some(match event {
            Event::Html(text) | Event::InlineHtml(text) => {
                let is_comment = in_comment || text.trim_start().starts_with("<!--");
                in_comment = is_comment && !text.contains("-->");
                Event::Text(if is_comment { text.split_once("-->")?.1.to_owned().into() } else { text })
            }
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                let is_web = history::web_address(dest_url).is_some();
                kept_links.push(is_web);
                is_web.then_some(event)?
            }
            Event::End(TagEnd::Link) => kept_links.pop()?.then_some(event)?,
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => return None,
            Event::Start(Tag::Heading { level, .. }) => {
                Event::Start(Tag::Heading { level: lower(level), id: None, classes: Vec::new(), attrs: Vec::new() })
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
            // An alignment would be an inline style, which the pages forbid.
            Event::Start(Tag::Table(columns)) => Event::Start(Tag::Table(vec![Alignment::None; columns.len()])),
            other => other,
        })
    });
    let mut written = String::new();
    pulldown_cmark::html::push_html(&mut written, events);
    html! { article.card.prose { (PreEscaped(written)) } }
}
