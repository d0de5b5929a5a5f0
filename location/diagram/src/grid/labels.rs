//! Tells the labels along a board's edges from the cells, even when both are numbers.

/// The place that a label names: 3 for `3`, `3.`, `r3`, `col3` or `c`.
pub(super) fn label_value(token: &str) -> Option<u32> {
    let token = token.trim_end_matches([':', '.', ')']);
    match token.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some(u32::from(letter.to_ascii_lowercase() - b'a') + 1)
        }
        _ => token.trim_start_matches(char::is_alphabetic).parse().ok(),
    }
}

/// Judges runs of tokens against the text that they came from.
pub(super) struct Labels<'a> {
    is_cell: &'a dyn Fn(&str) -> bool,
    /// A numbered board has one 2. A second one shows that there are labels too.
    has_second_two: bool,
}

impl<'a> Labels<'a> {
    pub(super) fn new<'t>(
        lines: impl Iterator<Item = &'t [&'t str]>,
        is_cell: &'a dyn Fn(&str) -> bool,
    ) -> Labels<'a> {
        let (mut twos, mut has_two_in_a_row_of_cells) = (0, false);
        for line in lines {
            let here = line.iter().filter(|token| token.parse() == Ok(2)).count();
            twos += here;
            has_two_in_a_row_of_cells |= here > 0 && period(line).is_none();
        }
        Labels {
            is_cell,
            has_second_two: twos > 1 && has_two_in_a_row_of_cells,
        }
    }

    /// Tells whether a line labels the columns, perhaps after a heading for the row labels.
    pub(super) fn head_columns(&self, line: &[&str]) -> bool {
        let filled: Vec<&str> = line.iter().copied().filter(|t| !t.is_empty()).collect();
        let after_corner = filled.get(1..).unwrap_or_default();
        self.run_along(&filled) || (after_corner.len() >= 3 && self.run_along(after_corner))
    }

    /// Tells whether `tokens` are the labels along one edge.
    pub(super) fn run_along(&self, tokens: &[&str]) -> bool {
        let could_be_cells = || tokens.iter().all(|token| (self.is_cell)(token));
        period(tokens).is_some_and(|side| !could_be_cells() || (side >= 3 && self.has_second_two))
    }
}

/// How far `tokens` count, if they count up from 0, 1 or `a`, or down to it. The count may start
/// again, as it does beside the next board.
fn period(tokens: &[&str]) -> Option<usize> {
    let values: Option<Vec<u32>> = tokens.iter().map(|token| label_value(token)).collect();
    let mut values = values.filter(|values| values.len() >= 2)?;
    if values[0] > values[1] {
        values.reverse();
    }
    let first = values[0];
    let period = values[1..].iter().take_while(|&&v| v != first).count() + 1;
    let is_count = |lap: &[u32]| lap.iter().copied().eq((first..).take(period));
    let is_long_enough = period >= 3 || period == values.len();
    (first <= 1 && is_long_enough && values.chunks(period).all(is_count)).then_some(period)
}
