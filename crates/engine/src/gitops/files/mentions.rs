//! What the words in a chart and its values say about its objects, before it runs.
//!
//! Most charts cannot make an application, a source or a CRD, since the names of those kinds and groups stand nowhere in
//! them. A chart that computes an object's `kind` or `apiVersion`, or decodes text, could make anything.

use std::ops::BitOr;

use memchr::memmem;

use crate::chart::Chart;
use manifestry_value::Node;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Mentions(u8);

const ARGO: u8 = 1;
const APPLICATION: u8 = 2;
const FLUX: u8 = 4;
const EXTENSIONS: u8 = 8;
const API_VERSIONS: u8 = 16;
const ANY_GROUP: u8 = 32;
const ANY_KIND: u8 = 64;

impl BitOr for Mentions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Mentions {
    pub fn of_chart(chart: &Chart) -> Self {
        let mut all = Self::default();
        chart.visit_templates(&mut |name, text| {
            if !name.ends_with("NOTES.txt") || text.contains("define") || text.contains("set ") {
                all = all | Self::of_text(text.as_bytes(), false);
            }
        });
        chart.visit_data(&mut |name, bytes| all = all | Self::of_data(if name == "README.md" { &[] } else { bytes }));
        all
    }

    /// Of values or a file, which may be given to `tpl`.
    pub fn of_data(text: &[u8]) -> Self {
        Self::of_text(text, true)
    }

    pub fn of_tree(tree: &Node) -> Self {
        let mut text = String::new();
        tree.for_each(&mut |node| {
            text.extend([node.text().unwrap_or_default(), "\n"]);
            for (key, value) in node.entries() {
                text.extend([
                    key.as_str(),
                    if value.text().is_some_and(|it| it.contains("{{")) { ": {{\n" } else { "\n" },
                ]);
            }
        });
        Self::of_data(text.as_bytes())
    }

    fn of_text(text: &[u8], is_data: bool) -> Self {
        let has = |word: &str| memmem::find(text, word.as_bytes()).is_some();
        let before = |at: usize| at.checked_sub(1).map(|at| text[at]);
        // After a dot it is part of an annotation's name.
        let has_argo = memmem::find_iter(text, "argoproj").any(|at| before(at) != Some(b'.'));
        let is_kind = |at: usize| {
            let rest = &text[at + "Application".len()..];
            let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphabetic);
            !is_letter(before(at).as_ref())
                && (rest.starts_with(b"Set") || rest.starts_with(b"List") || !is_letter(rest.first()))
        };
        let computes = |field: &str| {
            let mut starts =
                memmem::find_iter(text, field).filter(|at| is_data || matches!(before(*at), None | Some(b'\n' | b'}')));
            starts.any(|at| text[at..].iter().take(200).take_while(|byte| **byte != b'\n').any(|byte| *byte == b'{'))
        };
        let decodes = has("b64dec") || has("b32dec") || has("decryptAES");
        let found = [
            (has_argo, ARGO),
            (memmem::find_iter(text, "Application").any(is_kind), APPLICATION),
            (has("fluxcd"), FLUX),
            (has("apiextensions"), EXTENSIONS),
            (has("APIVersions"), API_VERSIONS),
            (decodes || computes("apiVersion:"), ANY_GROUP),
            (decodes || computes("kind:"), ANY_KIND),
        ];
        Self(found.iter().filter(|(is_there, _)| *is_there).fold(0, |all, (_, bit)| all | bit))
    }

    fn has(self, any: u8) -> bool {
        self.0 & any != 0
    }

    /// Whether it names what other applications come from or depend on, and so had better run early.
    pub fn names_others(self) -> bool {
        self.has(FLUX | EXTENSIONS) || (self.has(ARGO) && self.has(APPLICATION))
    }

    /// If not, only its ConfigMaps and Secrets can matter to another application.
    pub fn may_affect_others(self) -> bool {
        self.names_others() || self.has(ANY_GROUP) || (self.has(ARGO) && self.has(ANY_KIND))
    }

    pub fn asks_for_api_versions(self) -> bool {
        self.has(API_VERSIONS)
    }
}
