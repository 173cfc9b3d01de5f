//! The two kinds of file pattern in Helm: Go's own, and the one of `.Files.Glob`, which adds `**` and `{a,b}`.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::Chars;

#[derive(Debug)]
pub struct Glob(Vec<Token>);

#[derive(Debug)]
enum Token {
    Char(char),
    /// One character that is in the ranges, or if the flag is set, one that is not.
    Class(Vec<RangeInclusive<char>>, bool),
    /// Any characters; slashes only if the flag is set.
    Run(bool),
    Either(Vec<Vec<Token>>),
}

impl Glob {
    /// As in `.helmignore` and `--show-only`.
    pub fn of_paths(pattern: &str) -> Option<Self> {
        tokens(&mut pattern.chars().peekable(), false, 0).map(Self)
    }

    /// As in `.Files.Glob`.
    pub fn of_files(pattern: &str) -> Option<Self> {
        tokens(&mut pattern.chars().peekable(), true, 0).map(Self)
    }

    /// Takes at most the pattern's length times the path's.
    pub fn matches(&self, path: &str) -> bool {
        match &self.0[..] {
            [Token::Char(first), ..] if !path.starts_with(*first) => false,
            [.., Token::Char(last)] if !path.ends_with(*last) => false,
            _ => ends(&self.0, path, vec![0]).last() == Some(&path.len()),
        }
    }
}

/// Within braces, up to the next `,` or `}`.
fn tokens(chars: &mut Peekable<Chars<'_>>, is_extended: bool, braces: usize) -> Option<Vec<Token>> {
    const MAX_BRACES: usize = 32;
    let mut read = Vec::new();
    while let Some(char) = chars.next_if(|char| braces == 0 || !matches!(char, ',' | '}')) {
        read.push(match char {
            '*' => Token::Run(is_extended && chars.next_if_eq(&'*').is_some()),
            '?' => Token::Class(vec!['/'..='/'], true),
            '\\' => Token::Char(chars.next()?),
            '[' => class(chars, if is_extended { '!' } else { '^' })?,
            '{' if is_extended && braces < MAX_BRACES => {
                let mut choices = vec![tokens(chars, true, braces + 1)?];
                while chars.next() == Some(',') {
                    choices.push(tokens(chars, true, braces + 1)?);
                }
                Token::Either(choices)
            }
            char => Token::Char(char),
        });
    }
    Some(read)
}

fn class(chars: &mut Peekable<Chars<'_>>, negation: char) -> Option<Token> {
    let member = |chars: &mut Peekable<Chars<'_>>| match chars.next()? {
        '\\' => chars.next(),
        char => (char != ']').then_some(char),
    };
    let (is_negated, mut ranges) = (chars.next_if_eq(&negation).is_some(), Vec::new());
    while ranges.is_empty() || chars.next_if_eq(&']').is_none() {
        let low = member(chars)?;
        ranges.push(low..=if chars.next_if_eq(&'-').is_some() { member(chars)? } else { low });
    }
    Some(Token::Class(ranges, is_negated))
}

/// Every offset at which `tokens` can end if they begin at one of `starts`. Both are sorted.
fn ends(tokens: &[Token], path: &str, mut starts: Vec<usize>) -> Vec<usize> {
    let step = |starts: &mut Vec<usize>, fits: &dyn Fn(char) -> bool| {
        starts.retain_mut(|at| {
            path[*at..].chars().next().is_some_and(|char| {
                *at += char.len_utf8();
                fits(char)
            })
        });
    };
    for token in tokens {
        let Some(first) = starts.first().copied() else { break };
        match token {
            Token::Char(wanted) => step(&mut starts, &|char| char == *wanted),
            Token::Class(ranges, is_negated) => {
                step(&mut starts, &|char| ranges.iter().any(|range| range.contains(&char)) != *is_negated);
            }
            Token::Run(takes_slashes) => {
                let (mut reached, mut is_open) = (Vec::new(), false);
                for (offset, char) in path[first..].char_indices().chain([(path.len() - first, '/')]) {
                    is_open |= starts.binary_search(&(first + offset)).is_ok();
                    reached.extend(is_open.then_some(first + offset));
                    is_open &= *takes_slashes || char != '/';
                }
                starts = reached;
            }
            Token::Either(choices) => {
                let reached = choices.iter().flat_map(|choice| ends(choice, path, starts.clone()));
                starts = reached.collect::<std::collections::BTreeSet<_>>().into_iter().collect();
            }
        }
    }
    starts
}
