//! The order of keys: signs come before digits, those before letters, and `a2` before `a10`.

use crate::unicode::{is_digit, is_letter};

/// A merge sort of our own, since the order has circles (`a2`, `a12`, `a1b`, `a2`), on which Rust's may panic.
/// Helm writes such keys in an order that changes from run to run.
pub(super) fn sorted<T>(mut entries: Vec<T>, key: impl Fn(&T) -> &str + Copy, is_pretty: bool) -> Vec<T> {
    if entries.is_sorted_by(|one, next| is_before(key(one), key(next), is_pretty)) || entries.len() < 2 {
        return entries;
    }
    let mut all = Vec::with_capacity(entries.len());
    let mut second = sorted(entries.split_off(entries.len() / 2), key, is_pretty).into_iter().peekable();
    for entry in sorted(entries, key, is_pretty) {
        all.extend(std::iter::from_fn(|| second.next_if(|other| is_before(key(other), key(&entry), is_pretty))));
        all.push(entry);
    }
    all.extend(second);
    all
}

fn is_before(left: &str, right: &str, is_pretty: bool) -> bool {
    let same =
        left.floor_char_boundary(left.bytes().zip(right.bytes()).take_while(|(one, other)| one == other).count());
    let (shared, left, right) = (&left[..same], &left[same..], &right[same..]);
    let (Some(one), Some(other)) = (left.chars().next(), right.chars().next()) else { return !right.is_empty() };
    match (is_letter(one), is_letter(other)) {
        (true, true) => one < other,
        (false, false) => {
            // In the middle of a number, a zero is no padding.
            let is_within = (one == '0' || other == '0')
                && shared.chars().rev().take_while(|char| is_digit(*char)).any(|digit| digit != '0');
            (leading_number(left, is_within), one) < (leading_number(right, is_within), other)
        }
        (starts_word, _) => starts_word == (is_pretty && shared.ends_with(is_digit)),
    }
}

/// Its value, and how many digits it has.
fn leading_number(text: &str, is_within: bool) -> (i64, usize) {
    text.chars().take_while(|char| is_digit(*char)).fold((is_within.into(), 0), |(number, count), digit| {
        (number.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64), count + 1)
    })
}
