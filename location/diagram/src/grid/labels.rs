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
        tokens: impl Iterator<Item = &'t str>,
        is_cell: &'a dyn Fn(&str) -> bool,
    ) -> Labels<'a> {
        let mut twos = tokens.filter(|token| token.parse() == Ok(2));
        Labels {
            is_cell,
            has_second_two: twos.nth(1).is_some(),
        }
    }

    /// Tells whether a line labels the columns, perhaps after a heading for the row labels.
    pub(super) fn head_columns(&self, line: &[&str]) -> bool {
        let filled: Vec<&str> = line.iter().copied().filter(|t| !t.is_empty()).collect();
        let after_corner = filled.get(1..).unwrap_or_default();
        self.run_along(&filled) || (after_corner.len() >= 3 && self.run_along(after_corner))
    }

    /// Tells whether `tokens` count up from 0, 1 or `a`, or down to it. The count may start
    /// again, as it does beside the next board.
    pub(super) fn run_along(&self, tokens: &[&str]) -> bool {
        let values: Option<Vec<u32>> = tokens.iter().map(|token| label_value(token)).collect();
        let Some(mut values) = values.filter(|values| values.len() >= 2) else {
            return false;
        };
        if values[0] > values[1] {
            values.reverse();
        }
        let first = values[0];
        let period = values[1..].iter().take_while(|&&v| v != first).count() + 1;
        let counts = first <= 1
            && (period >= 3 || period == values.len())
            && values.len().is_multiple_of(period)
            && (values.iter().enumerate()).all(|(i, &v)| (v - v.min(first)) as usize == i % period);
        let could_be_cells = tokens.iter().all(|token| (self.is_cell)(token));
        counts && (!could_be_cells || (period >= 3 && self.has_second_two))
    }
}
