//! Counts a text's keys and values without parsing it, so that far too many are refused in little time and memory.
//!
//! Without it, 32 MiB of short lines take the parser up to five seconds and over 1 GiB before it meets the limit.
//! The count is never higher than the parser's for valid YAML. It may be lower: an alias, say, counts as one.

use memchr::{memchr, memchr2};

use crate::limits::{MAX_NODES, too_many_nodes};
use crate::{Extent, Fault};

/// Refuses `documents` if their own text puts `extent` past the limit on nodes.
pub fn check<'a>(documents: impl Iterator<Item = &'a str> + Clone, extent: &Extent) -> Result<(), Fault> {
    let room = MAX_NODES.saturating_sub(extent.nodes);
    let sum = |count: &dyn Fn(&str) -> usize| documents.clone().map(count).sum::<usize>();
    // Ordinary input is too short, or has too little punctuation, to be worth counting.
    if sum(&str::len) > room && 2 * sum(&punctuation) > room && sum(&|text| least_nodes(text, room)) > room {
        return Err(too_many_nodes());
    }
    Ok(())
}

fn punctuation(text: &str) -> usize {
    let is_mark = |byte: &u8| u8::from(matches!(byte, b',' | b':' | b'-' | b'[' | b'{'));
    // Summing a short chunk in one byte compiles to vector instructions.
    text.as_bytes().chunks(128).map(|chunk| usize::from(chunk.iter().map(is_mark).sum::<u8>())).sum()
}

/// How many nodes one document has below its root, at least. It stops counting once past `enough`.
fn least_nodes(text: &str, enough: usize) -> usize {
    let mut counter = Counter { text: text.as_bytes(), at: 0, nodes: 0, enough, parent: None };
    while counter.goes_on() {
        counter.line();
    }
    counter.nodes
}

struct Counter<'a> {
    text: &'a [u8],
    at: usize,
    nodes: usize,
    enough: usize,
    /// The column of the last key or dash. A scalar under it goes on over the lines that are indented more.
    parent: Option<usize>,
}

impl Counter<'_> {
    fn line(&mut self) {
        let start = self.at;
        // Where the current node starts, its anchor and tag included.
        let mut column = None;
        loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
            let here = self.at - start;
            match self.peek(0) {
                0 | b'\n' | b'\r' | b'#' | b'%' => return self.skip_line(),
                b'-' if here == 0 && self.text[start..].starts_with(b"---") && is_blank(self.peek(3)) => self.at += 3,
                mark @ (b'-' | b'?' | b':') if is_blank(self.peek(1)) => {
                    self.nodes += usize::from(mark == b'-') + 2 * usize::from(mark == b'?');
                    self.parent = column.take().or(Some(here));
                    self.at += 1;
                }
                b'&' | b'!' => {
                    column.get_or_insert(here);
                    self.skip_while(|byte| !is_blank(byte));
                }
                b'[' | b'{' => {
                    self.flow();
                    return self.skip_line();
                }
                first => {
                    match first {
                        b'"' | b'\'' => self.skip_quoted(),
                        b'|' | b'>' => return self.skip_rest_of_scalar(),
                        _ => self.skip_plain(|byte| matches!(byte, b'\n' | b'\r')),
                    }
                    self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
                    if self.peek(0) != b':' {
                        return self.skip_rest_of_scalar();
                    }
                    self.nodes += 2;
                    self.parent = column.take().or(Some(here));
                    self.at += 1;
                }
            }
        }
    }

    fn flow(&mut self) {
        // A bit for each open collection, set for a map. The parser refuses more levels than there are bits.
        let (mut maps, mut depth, mut entry_is_counted) = (0_u128, 0, true);
        while self.goes_on() && depth <= u128::BITS {
            let (byte, in_map) = (self.peek(0), maps & 1 == 1);
            if !entry_is_counted && !is_blank(byte) && !matches!(byte, b'#' | b',' | b']' | b'}') {
                self.nodes += 1 + usize::from(in_map);
                entry_is_counted = true;
            }
            match byte {
                b'#' => self.skip_line(),
                b'"' | b'\'' => self.skip_quoted(),
                b'&' | b'!' | b'*' => self.skip_while(|byte| !is_blank(byte) && !is_flow_mark(byte)),
                b'[' | b'{' => {
                    (maps, depth, entry_is_counted) = (maps << 1 | u128::from(byte == b'{'), depth + 1, false);
                    self.at += 1;
                }
                b']' | b'}' if depth == 1 => return,
                b']' | b'}' | b',' => {
                    entry_is_counted = byte != b',';
                    (maps, depth) = if byte == b',' { (maps, depth) } else { (maps >> 1, depth - 1) };
                    self.at += 1;
                }
                // As in JSON, a value may follow the colon at once. In a list, a pair is a map of its own.
                b':' => {
                    self.at += 1;
                    self.nodes += 2 * usize::from(!in_map && is_blank(self.peek(0)));
                }
                b'?' if is_blank(self.peek(1)) => self.at += 1,
                _ if is_blank(byte) => self.at += 1,
                _ => self.skip_plain(is_flow_mark),
            }
        }
        self.at = self.text.len();
    }

    /// Stops at a byte that `ends` it, at a key's colon, or at a comment.
    fn skip_plain(&mut self, ends: impl Fn(u8) -> bool) {
        self.at += 1;
        while let Some(&byte) = self.text.get(self.at)
            && !ends(byte)
            && !(byte == b':' && is_blank(self.peek(1)))
            && !(byte == b'#' && is_blank(self.text[self.at - 1]))
        {
            self.at += 1;
        }
    }

    fn skip_quoted(&mut self) {
        let quote = self.peek(0);
        self.at += 1;
        loop {
            let found = if quote == b'"' { memchr2(quote, b'\\', self.rest()) } else { memchr(quote, self.rest()) };
            self.at += found.unwrap_or(self.rest().len());
            let is_escape = self.peek(0) == b'\\' || (quote == b'\'' && self.peek(1) == quote);
            self.at += 1 + usize::from(is_escape);
            if !is_escape {
                return;
            }
        }
    }

    fn skip_rest_of_scalar(&mut self) {
        self.skip_line();
        while self.goes_on() {
            let indent = self.rest().iter().take_while(|byte| **byte == b' ').count();
            if Some(indent) <= self.parent && !is_blank(self.peek(indent)) {
                return;
            }
            self.skip_line();
        }
    }

    fn skip_line(&mut self) {
        self.skip_while(|byte| !matches!(byte, b'\n' | b'\r'));
        self.at += 1;
    }

    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|byte| skips(**byte)).count();
    }

    fn goes_on(&self) -> bool {
        self.at < self.text.len() && self.nodes <= self.enough
    }

    fn rest(&self) -> &[u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Past the end, a NUL, which no text holds.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, 0 | b' ' | b'\t' | b'\n' | b'\r')
}

fn is_flow_mark(byte: u8) -> bool {
    matches!(byte, b',' | b'[' | b']' | b'{' | b'}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Source;
    use crate::parse;

    fn parsed_nodes(text: &str) -> Option<usize> {
        let mut extent = Extent::default();
        parse(&Source::of(text), &mut extent).ok().map(|_| extent.nodes.saturating_sub(1))
    }

    #[test]
    fn the_count_is_the_parsers_whatever_strings_and_comments_hold() {
        for text in [
            "[a, 'b,''c', \"d\\\",e\", {f: g, h}, [], i: j, it's, ] # k, l",
            "{\"a\":\"b, c\",\"d\":[1,2]}",
            "a: |\n  - b\n\n  c: [d, e]\nf:\n- g\n  - h\n- &i j: k, l\r\n  m:\n",
            "--- !!seq\n- - a\n  - 'b\n    - c'\n- >\n - d\n# - e\n- ? f\n  : g\n",
        ] {
            assert_eq!(Some(least_nodes(text, usize::MAX)), parsed_nodes(text), "{text}");
        }
    }

    #[test]
    fn a_block_under_an_anchored_empty_key_is_not_counted() {
        assert_eq!(least_nodes("&k : >\n a: [b, c]\n", usize::MAX), 0);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_count_is_never_above_the_parsers(text in r#"(a|b|- |: |\? |\n|\n |\n  |[ ,:#'"|>\[\]{}\\]|&x ){0,16}"#) {
            prop_assert!(least_nodes(&text, usize::MAX) <= parsed_nodes(&text).unwrap_or(usize::MAX));
        }
    }
}
