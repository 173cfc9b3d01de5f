//! The parts of a template, which is not YAML until it has run: its lines, each known by the lines that it is
//! indented under. A block of text is one part, since it is one value.

use std::collections::HashMap;

use super::outline::{Pairing, Print, Start, print_of};
use manifestry_value::Source;

/// That one part names.
const MOST_FILES: usize = 16;

pub(super) struct Lines {
    lines: Vec<Line>,
    /// For each part that uses `.Files`, the texts that it quotes there.
    pub files: HashMap<usize, Vec<String>>,
}

#[derive(Clone, Copy, Default)]
struct Line {
    /// Of its text and that of the lines above it.
    exact: Print,
    /// Of its text and the keys above it, so that an edit of a list item's first line leaves its others alone.
    loose: Print,
}

impl Lines {
    pub fn of(source: &Source, starts: &mut Vec<Start>) -> Lines {
        let texts = Vec::from_iter((1..).map_while(|number| source.line(number)));
        let (mut lines, mut files, mut parents) = (Vec::new(), HashMap::new(), Vec::<(usize, Line)>::new());
        let mut next = 0;
        while let Some(text) = texts.get(next) {
            next += 1;
            let number = next as u32;
            let code = without_comments(text);
            if code.is_empty() {
                continue;
            }
            // An item may start in its key's column.
            let (depth, is_action) = (2 * indent(text) + usize::from(code.starts_with("- ")), is_action_line(&code));
            if !is_action {
                parents.truncate(parents.partition_point(|(outer, _)| *outer < depth));
            }
            let mut pieces = vec![code.as_str()];
            if opens_block(&code) {
                let key_column = indent(text) + if code.starts_with("- ") && code.contains(": ") { 2 } else { 0 };
                let is_inner = |it: &str| indent(it) > key_column && !it.trim().is_empty();
                let block =
                    texts[next..].iter().take_while(|it| is_inner(it) || it.trim().is_empty() || is_action_line(it));
                let length = block.enumerate().filter(|(_, it)| is_inner(it)).last().map_or(0, |(at, _)| at + 1);
                pieces.extend(texts[next..next + length].iter().map(|it| it.trim_end()));
                next += length;
            }
            let mut uses = pieces.iter().filter(|it| it.contains(".Files")).peekable();
            if uses.peek().is_some() {
                let quoted = uses.flat_map(|it| it.split(".Files").skip(1)).filter_map(|it| it.split('"').nth(1));
                files.insert(lines.len(), quoted.take(MOST_FILES).map(String::from).collect());
            }
            let above = parents.last().map_or_else(Line::default, |(_, line)| *line);
            let under =
                |above: &Print, pieces: &[&str]| print_of(pieces.iter().map(|it| it.as_bytes()).chain([&above[..]]));
            let line = Line { exact: under(&above.exact, &pieces), loose: under(&above.loose, &pieces) };
            if !is_action {
                let key = code.split_once(':').map_or(code.as_str(), |(key, _)| key);
                parents.push((depth, Line { loose: under(&above.loose, &[key]), ..line }));
            }
            starts.push((number, 0, 0));
            lines.push(line);
        }
        Lines { lines, files }
    }

    /// A line that a file has several times is told apart by its neighbours, as far as those have stayed.
    pub fn same_parts(&self, Lines { lines: old, .. }: &Lines) -> Vec<Option<usize>> {
        let (new, mut pairing) = (&self.lines, Pairing::new(old.len(), self.lines.len()));
        let is_same = |(one, other): &(usize, usize)| old[*one].exact == new[*other].exact;
        let head = (0..old.len()).zip(0..new.len()).take_while(is_same);
        let tail = (0..old.len()).rev().zip((0..new.len()).rev()).take_while(is_same);
        head.chain(tail).for_each(|(one, other)| pairing.join(one, other));
        for neighbour in [-1, 1, 0] {
            let key = |lines: &[Line], at: usize| {
                Some((lines[at].exact, lines.get(at.checked_add_signed(neighbour)?)?.exact))
            };
            pairing.join_by(|at| key(old, at), |at| key(new, at));
        }
        pairing.join_by(|at| Some(old[at].loose), |at| Some(new[at].loose));
        pairing.pairs
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Its indentation says nothing of where its output goes.
fn is_action_line(line: &str) -> bool {
    line.trim_start().starts_with("{{") && line.trim_end().ends_with("}}") && !line.contains("}}: ")
}

fn opens_block(code: &str) -> bool {
    let Some((before, header)) = code.rsplit_once(' ') else { return false };
    let rest = header.strip_prefix(['|', '>']);
    before.ends_with([':', '-']) && rest.is_some_and(|rest| rest.bytes().all(|it| b"+-123456789".contains(&it)))
}

/// Without its indentation, and without the comments of YAML and of templates that end on it.
fn without_comments(line: &str) -> String {
    let (mut code, mut rest, mut quote) = (String::new(), line.trim(), None);
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        if rest.starts_with("{{") {
            let is_comment = rest[2..].trim_start_matches(['-', ' ']).starts_with("/*");
            length = rest.find("}}").map_or(rest.len(), |end| end + 2);
            if is_comment {
                rest = &rest[length..];
                continue;
            }
        } else if next == '#' && quote.is_none() && code.chars().next_back().is_none_or(char::is_whitespace) {
            break;
        } else if matches!(next, '"' | '\'') {
            quote = if quote == Some(next) { None } else { quote.or(Some(next)) };
        }
        code.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    code.trim().to_owned()
}
