//! Finding a text's lines.

/// The offset of each line's first byte, for any of the three line ends.
pub(crate) fn line_starts(text: &(impl AsRef<[u8]> + ?Sized)) -> impl Iterator<Item = usize> {
    let bytes = text.as_ref();
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    std::iter::once(0).chain(ends.map(|at| at + 1))
}

/// A line's number, counted from 1, and the offset of its first byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Line {
    pub number: usize,
    pub start: usize,
}

/// Some of a text's lines. The others are found by a short scan from the one before.
///
/// A list of all would be eight times the size of a text of empty lines.
pub(crate) struct LineIndex(Vec<Line>);

impl LineIndex {
    /// A line is listed if it starts at least this many bytes after the last listed one.
    const GAP: usize = 64;

    pub fn of(text: &str) -> Self {
        let mut next = 0;
        let listed = line_starts(text).zip(1..).filter(|&(start, _)| {
            let is_due = start >= next;
            next = if is_due { start + Self::GAP } else { next };
            is_due
        });
        Self(listed.map(|(start, number)| Line { number, start }).collect())
    }

    pub fn start_of(&self, text: &str, number: usize) -> Option<usize> {
        self.last(text, |line| line.number <= number).filter(|line| line.number == number).map(|line| line.start)
    }

    pub fn line_at(&self, text: &str, offset: usize) -> Line {
        self.last(text, |line| line.start <= offset).unwrap_or(self.0[0])
    }

    /// The last of the lines that `is_reached`, which must all come before the others.
    fn last(&self, text: &str, is_reached: impl Fn(&Line) -> bool) -> Option<Line> {
        let listed = self.0[self.0.partition_point(&is_reached).checked_sub(1)?];
        let near = &text.as_bytes()[listed.start..text.len().min(listed.start + Self::GAP)];
        let starts = line_starts(near).take_while(|start| *start < Self::GAP).zip(listed.number..);
        starts.map(|(start, number)| Line { number, start: listed.start + start }).take_while(is_reached).last()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_index_of_empty_lines_is_smaller_than_their_text() {
        let text = "\n".repeat(100_000);
        assert!(size_of_val(&LineIndex::of(&text).0[..]) < text.len() / 2);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_index_finds_what_a_full_scan_does(text in "(\n|\r|\r\n|é|a{1,70}){0,40}") {
            let (index, starts) = (LineIndex::of(&text), Vec::from_iter(line_starts(&text)));
            for number in 0..starts.len() + 2 {
                let start = number.checked_sub(1).and_then(|place| starts.get(place).copied());
                prop_assert_eq!(index.start_of(&text, number), start);
            }
            for offset in 0..text.len() + 2 {
                let number = starts.partition_point(|start| *start <= offset);
                prop_assert_eq!(index.line_at(&text, offset), Line { number, start: starts[number - 1] });
            }
        }
    }
}
