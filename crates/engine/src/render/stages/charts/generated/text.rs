//! Finding generated values in the text of a field.

use crate::render::secret_data::decode;

/// A shorter result could stand in any text by chance.
pub(super) const SHORTEST: usize = 6;

pub(super) fn decode_text(text: &str) -> Option<String> {
    let text = String::from_utf8(decode(text)?).ok()?;
    text.chars().all(|it| !it.is_control() || it.is_whitespace()).then_some(text)
}

/// `text` with each stretch of base64 replaced by the text that it stands for, unless it `is_value` itself.
pub(super) fn unfold(text: &str, is_value: &dyn Fn(&str) -> bool) -> String {
    let is_digit = |it: char| it.is_ascii_alphanumeric() || it == '+' || it == '/';
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(is_digit) {
        let (before, from) = rest.split_at(start);
        let (word, after) = from.split_at(from.find(|it| !is_digit(it)).unwrap_or(from.len()));
        let padded = from.get(..word.len().next_multiple_of(4)).filter(|it| it.trim_end_matches('=') == word);
        let padded = padded.filter(|padded| word.len() >= 8 && !is_value(word) && !is_value(padded));
        plain += before;
        match padded.zip(padded.and_then(decode_text)) {
            Some((padded, inside)) => (plain, rest) = (plain + &unfold(&inside, is_value), &from[padded.len()..]),
            None => (plain, rest) = (plain + word, after),
        }
    }
    plain + rest
}

/// Where `word` stands in `text`, other than within a longer word.
pub(super) fn find_word(text: &str, word: &str) -> Option<usize> {
    let is_edge = |next: Option<char>| !next.is_some_and(char::is_alphanumeric);
    let mut places = text.match_indices(word).map(|(at, _)| at);
    places.find(|at| is_edge(text[..*at].chars().next_back()) && is_edge(text[at + word.len()..].chars().next()))
}

/// The last word of `text` with the signs after it, such as `password=`.
pub(super) fn lead(text: &str) -> &str {
    let signs = text.trim_end_matches(|it: char| !it.is_alphanumeric());
    &text[signs.trim_end_matches(char::is_alphanumeric).len()..]
}

/// The words of `text`, without the signs between them.
pub(super) fn words(text: &str) -> Vec<&str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}
