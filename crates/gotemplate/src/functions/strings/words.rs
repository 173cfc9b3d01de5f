//! The words of a name, for `camelcase`, `snakecase` and `kebabcase`.

use crate::unicode::{is_letter, is_punctuation, is_upper, to_lower, to_upper};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Gap,
    Punctuation,
    Capital,
    Small,
    Number,
    Other,
}

fn is_gap(char: char) -> bool {
    char == '-' || char == '_' || char.is_whitespace()
}

fn kind(char: char) -> Kind {
    let is_ideograph = matches!(char, '\u{3400}'..='\u{4d85}' | '\u{4e00}'..='\u{9fcc}' | '\u{20000}'..='\u{2b81d}');
    match char {
        _ if is_gap(char) => Kind::Gap,
        _ if is_punctuation(char) => Kind::Punctuation,
        _ if is_upper(char) => Kind::Capital,
        _ if is_letter(char) && !is_ideograph => Kind::Small,
        _ if char.is_numeric() => Kind::Number,
        _ => Kind::Other,
    }
}

/// Each word starts with its only leading capital, and one gap between two words goes.
pub(super) fn camel_case(name: &[char]) -> String {
    let mut out = String::new();
    for (index, run) in name.chunk_by(|one, next| is_gap(*one) == is_gap(*next)).enumerate() {
        if is_gap(run[0]) {
            out.extend(run);
            // Helm gives a name of nothing but gaps one more.
            out.extend(run.last().filter(|_| run.len() == name.len()));
            continue;
        }
        if index > 1 {
            out.pop();
        }
        let capitals = run.iter().take_while(|char| is_upper(**char)).count().max(1);
        out.push(to_upper(run[0]));
        out.extend(run[1..capitals].iter().map(|char| to_lower(*char)));
        out.extend(&run[capitals..]);
    }
    out
}

/// How many characters the first word of `name` has.
fn word_length(name: &[char]) -> usize {
    let run = |from: usize, wanted: Kind| name[from..].iter().take_while(|char| kind(**char) == wanted).count();
    match kind(name[0]) {
        Kind::Punctuation => name.iter().take_while(|char| is_punctuation(**char)).count(),
        Kind::Capital => match run(0, Kind::Capital) {
            1 => 1 + run(1, Kind::Small),
            // The last capital of `HTTPServer` starts the next word.
            capitals => capitals - run(capitals, Kind::Small).min(1),
        },
        other => run(0, other),
    }
}

/// In small letters, with `joint` for each gap and between words.
pub(super) fn joined_by(name: &[char], joint: char) -> String {
    let (mut out, mut rest, mut before) = (String::new(), name, Kind::Gap);
    while let Some(first) = rest.first() {
        let (own, (word, after)) = (kind(*first), rest.split_at(word_length(rest)));
        let continues_number = before == Kind::Number && matches!(own, Kind::Small | Kind::Number);
        let is_apart = match (before, own) {
            (Kind::Gap | Kind::Punctuation, _) | (_, Kind::Gap | Kind::Punctuation) => false,
            _ if continues_number => false,
            // A number belongs to small letters that follow it, as in `http_2xx`, or else to the word before.
            (_, Kind::Number) => after.first().is_some_and(|next| kind(*next) == Kind::Small),
            _ => true,
        };
        out.extend(is_apart.then_some(joint));
        out.extend(word.iter().map(|char| match own {
            Kind::Gap => joint,
            _ if is_upper(*char) => to_lower(*char),
            _ => *char,
        }));
        (rest, before) = (after, if continues_number { Kind::Number } else { own });
    }
    out
}
