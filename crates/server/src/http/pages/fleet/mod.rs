//! The pages that look across applications.

pub mod compare;
pub mod objects;
pub mod violations;

use maud::{Markup, html};

use super::layout::{Section, View};
use super::parts::heading::section_tabs;

fn view(title: &str, path: &str, content: Markup) -> View {
    let content = html! { header.heading { h1 { (title) } } (section_tabs(Section::Fleet, path)) (content) };
    View::new(title, Some(Section::Fleet), content)
}
