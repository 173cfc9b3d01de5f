//! `.helmignore`: which files of a folder are not part of its chart.

use std::sync::Arc;

use crate::chart::Glob;
use manifestry_value::{Code, Fault, Origin, Source};

pub struct Ignore(Vec<Rule>);

struct Rule {
    glob: Glob,
    is_negated: bool,
    only_folders: bool,
    /// It is matched with the whole path, not the last name alone.
    is_anchored: bool,
    origin: Origin,
}

impl Ignore {
    pub fn parse(bytes: &[u8], file: Arc<str>) -> Result<Self, Fault> {
        let source = Source::open(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'), Some(file));
        let mut rules = Vec::new();
        for (line, text) in (1..).zip(source.text().lines().map(str::trim).chain(["templates/.?*"])) {
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            let (is_negated, only_folders) = (text.starts_with('!'), text.ends_with('/'));
            let pattern = text.strip_prefix('!').unwrap_or(text);
            let pattern = pattern.strip_suffix('/').unwrap_or(pattern);
            let glob = Glob::of_paths(pattern.strip_prefix('/').unwrap_or(pattern)).filter(|_| !text.contains("**"));
            let origin = Origin { source: source.clone(), line, column: 1 };
            let glob = glob.ok_or_else(|| {
                let message = "Helm takes no such pattern: it has no `**`, and each `[` needs a `]`";
                Fault::new(Code::Syntax, message).at(&origin)
            })?;
            rules.push(Rule { glob, is_negated, only_folders, is_anchored: pattern.contains('/'), origin });
        }
        Ok(Self(rules))
    }

    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        self.rule_for(path, is_folder).is_some()
    }

    /// The fault of hiding `path`, which a chart needs, if a rule does so. `what` names it in the message.
    pub fn hides(&self, path: &str, is_folder: bool, what: &str) -> Option<Fault> {
        let rule = self.rule_for(path, is_folder)?;
        let advice = match rule.is_negated {
            true => "unlike in Git, `!x` ignores all that is not `x`, so list what to leave out instead",
            false => "make it narrower, since no later `!` rule brings a file back",
        };
        let message = format!("this rule of .helmignore hides the chart's {what}; {advice}");
        Some(Fault::new(Code::InvalidDocument, message).at(&rule.origin))
    }

    /// Unlike in Git, `!x` brings nothing back: it ignores all that is not `x`.
    fn rule_for(&self, path: &str, is_folder: bool) -> Option<&Rule> {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.0.iter().find(|rule| {
            let applies =
                (is_folder || !rule.only_folders) && rule.glob.matches(if rule.is_anchored { path } else { name });
            applies != rule.is_negated
        })
    }
}
