//! Reads a board size such as `8x10`, and a square such as `1,2`.

use std::num::IntErrorKind;

use location::Location;

const LONGEST_SIDE: usize = 1_000_000_000;

/// Why a board size or a square could not be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArgumentError {
    #[error("`{0}` is not a board size; write rows, then columns, like 8x10, or just 8")]
    NotASize(String),
    #[error("a {rows}x{cols} board has no squares; make both sides at least 1")]
    Empty { rows: usize, cols: usize },
    #[error("`{0}` is too large; make each side at most {LONGEST_SIDE}")]
    TooLarge(String),
    #[error("`{0}` is not a square; write the row, then the column, counting from 0, like 1,2")]
    NotASquare(String),
}

/// Reads `8` or `8x10` as (rows, columns), each from 1 to 10⁹.
///
/// ```
/// assert_eq!(board_diagram::parse_size("8 X 10"), Ok((8, 10)));
/// assert!(board_diagram::parse_size("0").is_err());
/// ```
pub fn parse_size(text: &str) -> Result<(usize, usize), ArgumentError> {
    let side = |digits: &str| match digits.trim().parse::<usize>() {
        Ok(side @ ..=LONGEST_SIDE) => Ok(side),
        Err(error) if *error.kind() != IntErrorKind::PosOverflow => {
            Err(ArgumentError::NotASize(text.into()))
        }
        _ => Err(ArgumentError::TooLarge(text.into())),
    };
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let (rows, cols) = (side(rows)?, side(cols)?);
    if rows == 0 || cols == 0 {
        return Err(ArgumentError::Empty { rows, cols });
    }
    Ok((rows, cols))
}

/// Reads `1,2` or `(1, 2)` as a row and a column.
pub fn parse_square(text: &str) -> Result<Location, ArgumentError> {
    let read = || {
        let bare = text.trim().trim_start_matches('(').trim_end_matches(')');
        let (row, col) = bare.split_once(',')?;
        Some(Location::new(
            row.trim().parse().ok()?,
            col.trim().parse().ok()?,
        ))
    };
    read().ok_or_else(|| ArgumentError::NotASquare(text.into()))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("8", (8, 8))]
    #[case("3x10", (3, 10))]
    #[case("10 × 3", (10, 3))]
    #[case("1X1000000000", (1, 1_000_000_000))]
    fn sizes_are_rows_then_columns(#[case] text: &str, #[case] size: (usize, usize)) {
        assert_eq!(parse_size(text), Ok(size));
    }

    #[rstest]
    #[case("1,2")]
    #[case(" (1, 2) ")]
    fn squares_are_row_then_column(#[case] text: &str) {
        assert_eq!(parse_square(text), Ok(Location::new(1, 2)));
    }

    #[test]
    fn each_refusal_shows_a_way_forward() {
        let sizes = [
            "0x5",
            "8y8",
            "-3",
            "8x",
            "1000000001",
            "99999999999999999999x2",
        ];
        let mut messages = sizes
            .map(|text| parse_size(text).unwrap_err().to_string())
            .to_vec();
        messages.push(parse_square("-1,2").unwrap_err().to_string());
        insta::assert_snapshot!(messages.join("\n"));
    }
}
