//! Embedded YAML after a replacement. kustomize indents it anew, and keeps its order, quotes, brackets and comments.
//!
//! The tree has none of the last three, so they are read off the line that each node points to.

use std::sync::Arc;

use manifestry_value::{Key, Node, Origin, Scalar, Source, Style, Value};

use crate::kustomize::objects::{children, is_loose, is_string};
use crate::kustomize::patch::values::{has_signs, is_empty};

pub fn reprint(document: &Node) -> String {
    let source = &document.origin.source;
    let mut printer = Printer { source, out: String::new(), next_line: 1, comment: None };
    printer.block(document, 0, false);
    printer.comments_before(source.text().lines().count() as u32 + 1, None);
    printer.out.trim().to_owned()
}

struct Printer<'a> {
    source: &'a Arc<Source>,
    out: String,
    /// The first line whose comments are not printed yet.
    next_line: u32,
    /// For the end of the line that is being printed.
    comment: Option<&'a str>,
}

/// The rest of its line. Only so much is searched, since one line may hold a whole file.
fn written_at(origin: &Origin) -> &str {
    let line = origin.source.line(origin.line).unwrap_or_default();
    let column = origin.column as usize - 1;
    let start = if column > 1024 { Some(column) } else { line.char_indices().nth(column).map(|(at, _)| at) };
    start.and_then(|start| line.get(start..)).unwrap_or_default()
}

pub fn is_at_bracket(origin: &Origin) -> bool {
    written_at(origin).starts_with(['[', '{'])
}

fn is_block(node: &Node) -> bool {
    node.as_scalar().is_none() && !is_empty(node) && !is_at_bracket(&node.origin)
}

/// The comment at the end of a line.
fn comment_in(line: &str) -> Option<&str> {
    let (mut quote, mut before) = (None, ' ');
    for (at, char) in line.char_indices() {
        match (quote, char) {
            (None, '#') if before.is_whitespace() => return Some(line[at..].trim_end()),
            (None, '"' | '\'') if " [{,".contains(before) => quote = Some(char),
            (Some(open), _) if open == char && (open == '\'' || before != '\\') => quote = None,
            _ => {}
        }
        before = char;
    }
    None
}

impl Printer<'_> {
    /// With `is_begun` the first entry follows a `- `.
    fn block(&mut self, node: &Node, indent: usize, is_begun: bool) {
        for (index, (key, value)) in children(node).enumerate() {
            let origin = key.map_or(&value.origin, |key| &key.origin);
            if index > 0 || !is_begun {
                self.start_line(origin, indent);
            }
            match key {
                Some(key) => self.key(key, false),
                None => self.out.push('-'),
            }
            if key.is_some() && is_block(value) {
                self.block(value, if value.as_list().is_some() { indent } else { indent + 2 }, false);
                continue;
            }
            self.out.push(' ');
            match value.as_scalar() {
                None if is_block(value) => self.block(value, indent + 2, true),
                Some(scalar) if is_lines(value, scalar) => self.lines(value, scalar, indent + 2),
                Some(scalar) if scalar.is_null() && scalar.text.is_empty() => drop(self.out.pop()),
                _ => self.flow(value, false),
            }
        }
    }

    fn end_line(&mut self) {
        self.out.extend(self.comment.take().into_iter().flat_map(|comment| [" ", comment]));
        self.out.push('\n');
    }

    fn start_line(&mut self, origin: &Origin, indent: usize) {
        if origin.is_in(self.source) && origin.line >= self.next_line {
            self.comments_before(origin.line, Some(indent));
            self.comment = self.source.line(origin.line).and_then(comment_in);
            self.next_line = origin.line + 1;
        } else {
            self.end_line();
        }
        self.out.push_str(&" ".repeat(indent));
    }

    /// Ends the line, and adds the comments that have lines of their own. An empty line stays only after one.
    fn comments_before(&mut self, end: u32, indent: Option<usize>) {
        self.end_line();
        let (mut follows_comment, mut follows_gap) = (false, false);
        for line in (self.next_line..end).filter_map(|number| self.source.line(number)).map(str::trim) {
            if line.starts_with('#') {
                let gap = if follows_gap && indent.is_none() && !self.out.ends_with("\n\n") { "\n" } else { "" };
                self.out.extend([gap, &" ".repeat(indent.unwrap_or(0)), line, "\n"]);
            } else if line.is_empty() && follows_comment {
                self.out.push('\n');
            }
            (follows_comment, follows_gap) = (line.starts_with('#'), line.is_empty());
        }
    }

    fn lines(&mut self, node: &Node, scalar: &Scalar, indent: usize) {
        let (text, is_folded) = (scalar.text.as_str(), is_folded(node, scalar));
        let body = text.strip_suffix('\n').unwrap_or(text);
        self.out.push(if is_folded { '>' } else { '|' });
        self.out.push_str(if text.starts_with([' ', '\n']) { "2" } else { "" });
        self.out.push_str(if body == text {
            "-"
        } else if body.ends_with('\n') {
            "+"
        } else {
            ""
        });
        let mut lines = body.split('\n').peekable();
        while let Some(line) = lines.next() {
            self.end_line();
            if !line.is_empty() {
                self.out.extend([&" ".repeat(indent), line]);
                // In a folded block one line end would be read as a space.
                let is_followed = body != text || lines.peek().is_some();
                self.out.push_str(if is_folded && is_followed && !line.starts_with(' ') { "\n" } else { "" });
            }
        }
        if node.origin.is_in(self.source) {
            let first = node.trail().and_then(|trail| trail.overrode.first()).unwrap_or(node);
            self.next_line =
                self.next_line.max(node.origin.line + first.text().map_or(0, |it| it.lines().count()) as u32);
        }
    }

    fn flow(&mut self, node: &Node, is_inside: bool) {
        let (open, close) = match &node.value {
            Value::Scalar(scalar) => return self.scalar(node, scalar, is_inside),
            Value::List(_) => ('[', ']'),
            Value::Map(_) => ('{', '}'),
        };
        self.out.push(open);
        for (index, (key, value)) in children(node).enumerate() {
            self.out.push_str(if index == 0 { "" } else { ", " });
            if let Some(key) = key {
                self.key(key, true);
                self.out.push(' ');
            }
            self.flow(value, true);
        }
        self.out.push(close);
    }

    fn key(&mut self, key: &Key, is_in_flow: bool) {
        let is_quoted = key.origin.is_in(self.source) && written_at(&key.origin).starts_with(['"', '\'']);
        let style = if is_quoted { Style::Quoted } else { Style::Plain };
        self.flow(&Node::scalar(key.text.clone(), style, &key.origin), is_in_flow);
        self.out.push(':');
    }

    fn scalar(&mut self, node: &Node, scalar: &Scalar, is_in_flow: bool) {
        let text = scalar.text.as_str();
        let is_tagged = scalar.style == Style::Typed && text.starts_with('!');
        let has_signs =
            !is_tagged && (has_signs(text) || is_in_flow && text.contains([',', ':', '?', '[', ']', '{', '}']));
        let quote = match scalar.is_quoted() {
            _ if text.contains(char::is_control) => '"',
            true if written_at(&node.origin).starts_with('\'') => '\'',
            true if !is_loose(node) || !is_string(text) => '"',
            _ if has_signs => '\'',
            _ => return self.out.push_str(text),
        };
        match quote {
            '"' => self.out.push_str(&serde_json::Value::from(text).to_string()),
            _ => self.out.extend(["'", &text.replace('\'', "''"), "'"]),
        }
    }
}

fn is_folded(node: &Node, scalar: &Scalar) -> bool {
    scalar.style == Style::Quoted && !is_loose(node) && !written_at(&node.origin).starts_with(['"', '\''])
}

/// Whether it is printed as a `|` or `>` block.
fn is_lines(node: &Node, scalar: &Scalar) -> bool {
    let text = scalar.text.as_str();
    let is_wanted = scalar.style == Style::Literal
        || is_folded(node, scalar)
        || text.contains('\n') && !written_at(&node.origin).starts_with(['"', '\'']);
    is_wanted
        && !(text.is_empty()
            || text.ends_with(' ')
            || text.contains(" \n")
            || text.contains(|it: char| it.is_control() && it != '\n'))
}
