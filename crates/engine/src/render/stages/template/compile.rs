//! Reads a template tree: its directives, and the expressions in its keys and scalars.

use super::escape::unescape_key;
use super::text;
use super::tree::{Entry, FOR, IF, Item, Loop, MERGE, OPEN, Tree, VALUE, is_directive};
use manifestry_cel::{Expression, Names, invalid};
use manifestry_value::{Fault, Findings, Key, Map, Node, Style, Text, Value};

/// It goes on past an error, so that all are reported. What it returns then is never expanded.
pub(super) struct Compiler<'a> {
    pub names: Names<'a>,
    pub findings: &'a mut Findings,
}

impl Compiler<'_> {
    /// Compiles a `let`, and brings its name into scope.
    pub fn define(&mut self, name: &Key, node: &Node) -> Tree {
        let tree = self.tree(node);
        let added = self.names.add_let(&name.text);
        self.report(added.map_err(|fault| fault.at(&name.origin)));
        tree
    }

    pub fn tree(&mut self, node: &Node) -> Tree {
        self.changed(node).unwrap_or_else(|| Tree::Literal(node.clone()))
    }

    fn report<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        self.findings.check(result).ok()
    }

    /// Nothing if `node` stands for itself, which is found without allocating.
    fn changed(&mut self, node: &Node) -> Option<Tree> {
        if self.findings.is_past_a_limit() {
            return None;
        }
        match &node.value {
            Value::Scalar(scalar) => {
                let tree = text::compile(&scalar.text, scalar.style, &node.origin, &mut self.names);
                self.report(tree)?
            }
            Value::List(items) => self.list(items, node),
            Value::Map(entries) => {
                if let Some((key, _)) = entries.iter().find(|(key, _)| key.as_str() == FOR) {
                    let message = "`$for` repeats a list item, so it belongs in a map that follows a `-`";
                    self.findings.error(invalid(message).at(&key.origin));
                    return None;
                }
                self.map(entries, node)
            }
        }
    }

    fn list(&mut self, nodes: &[Node], list: &Node) -> Option<Tree> {
        let literal = |node: &Node| Item::One(Tree::Literal(node.clone()));
        let (index, first) = nodes.iter().enumerate().find_map(|(index, node)| Some((index, self.item(node)?)))?;
        let mut items: Vec<Item> = nodes[..index].iter().map(literal).chain([first]).collect();
        items.extend(nodes[index + 1..].iter().map(|node| self.item(node).unwrap_or_else(|| literal(node))));
        let literals = items.iter().map(|item| if let Item::One(tree) = item { tree.as_literal() } else { None });
        Some(match literals.map(Option::<&Node>::cloned).collect() {
            Some(nodes) => Tree::Literal(Node::list(nodes, &list.origin)),
            None => Tree::List(items, list.origin.clone()),
        })
    }

    fn item(&mut self, node: &Node) -> Option<Item> {
        let Some((entries, header)) = node.as_map().zip(node.get(FOR)) else {
            return self.changed(node).map(Item::One);
        };
        if self.findings.is_past_a_limit() {
            return None;
        }
        let (variables, range) = self.report(loop_header(header).map_err(|fault| fault.at(&header.origin)))?;
        let range = self.expression(range, header);
        let (outer, binds_key) = (self.names.locals.len(), variables.len() == 2);
        self.names.locals.extend(variables);
        let body = self.map(entries, node);
        self.names.locals.truncate(outer);
        Some(Item::Each(Box::new(Loop { binds_key, range: range?, body: body? })))
    }

    fn map(&mut self, entries: &Map, map: &Node) -> Option<Tree> {
        if !entries.keys().any(|key| is_directive(key.as_str())) {
            return self.entries(entries, map);
        }
        let condition = entries.get(IF).and_then(|node| self.directive(IF, node));
        let body = match entries.get(VALUE) {
            Some(value) => {
                if let Some(extra) = entries.keys().find(|key| !matches!(key.as_str(), IF | FOR | VALUE)) {
                    let message =
                        "a map with `$value` stands for that value, so only `$if` and `$for` can be beside it";
                    self.findings.error(invalid(message).at(&extra.origin));
                }
                self.tree(value)
            }
            None => self.entries(entries, map)?,
        };
        Some(match condition {
            Some(condition) => Tree::If(Box::new((condition, body))),
            None => body,
        })
    }

    fn entries(&mut self, written: &Map, map: &Node) -> Option<Tree> {
        let literal = |(key, value): (&Key, &Node)| Entry::Fixed(key.clone(), Tree::Literal(value.clone()));
        let mut entries: Option<Vec<Entry>> = None;
        for (index, (key, value)) in written.iter().enumerate() {
            let is_left_out = matches!(key.as_str(), IF | FOR);
            let changed = if is_left_out { None } else { self.entry(key, value) };
            if is_left_out || changed.is_some() || entries.is_some() {
                let entries = entries.get_or_insert_with(|| written.iter().take(index).map(literal).collect());
                entries.extend(changed.or_else(|| (!is_left_out).then(|| literal((key, value)))));
            }
        }
        let entries = entries?;
        let as_literal = |entry: &Entry| match entry {
            Entry::Fixed(key, Tree::Literal(value)) => Some((key.clone(), value.clone())),
            _ => None,
        };
        Some(match entries.iter().map(as_literal).collect() {
            Some(entries) => Tree::Literal(Node::map(entries, &map.origin)),
            None => Tree::Map(entries, map.origin.clone()),
        })
    }

    fn entry(&mut self, key: &Key, value: &Node) -> Option<Entry> {
        if self.findings.is_past_a_limit() {
            return None;
        }
        if key.as_str() == MERGE {
            return Some(Entry::Merge(Box::new(self.directive(MERGE, value)?)));
        }
        if let Some(text) = unescape_key(key.as_str()) {
            return Some(Entry::Fixed(Key::new(text, &key.origin), self.tree(value)));
        }
        let computed = text::compile(key.as_str(), Style::Quoted, &key.origin, &mut self.names);
        Some(match self.report(computed).flatten() {
            Some(Tree::Literal(text)) => Entry::Fixed(Key::new(text.text()?, &key.origin), self.tree(value)),
            Some(computed) => Entry::Computed(computed, self.tree(value)),
            None => {
                let value = self.changed(value)?;
                Entry::Fixed(key.clone(), value)
            }
        })
    }

    fn directive(&mut self, name: &str, node: &Node) -> Option<Expression> {
        let not_text = || {
            let message = format!("`{name}` takes one expression; quote it if it starts with `[`, `{{` or `!`");
            invalid(message).at(&node.origin)
        };
        let scalar = self.report(node.as_scalar().filter(|scalar| !scalar.text.is_empty()).ok_or_else(not_text))?;
        self.expression(&scalar.text, node)
    }

    /// A directive needs no `${{ }}`, but one that has them can mean nothing else.
    fn expression(&mut self, text: &str, node: &Node) -> Option<Expression> {
        let inside = text.trim().strip_prefix(OPEN).and_then(|text| text.strip_suffix("}}"));
        let expression = Expression::bare(inside.unwrap_or(text), &node.origin, &mut self.names);
        self.report(expression)
    }
}

/// The variables and the range of `x in e` or `k, v in e`.
fn loop_header(node: &Node) -> Result<(Vec<Text>, &str), Fault> {
    let malformed = || invalid("`$for` takes `item in list`, or `key, value in map`");
    let header = node.text().ok_or_else(malformed)?;
    let is_keyword = |at: &usize| {
        header[..*at].ends_with(char::is_whitespace)
            && !header[at + 2..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
    };
    let at = header.match_indices("in").map(|(at, _)| at).find(is_keyword).ok_or_else(malformed)?;
    let variables: Vec<Text> = header[..at].splitn(3, ',').map(|name| name.trim().into()).collect();
    if variables.len() > 2 || variables.get(1) == variables.first() {
        return Err(malformed());
    }
    variables.iter().try_for_each(|name| Names::check_new(name))?;
    Ok((variables, &header[at + 2..]))
}
