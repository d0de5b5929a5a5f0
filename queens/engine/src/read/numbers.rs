//! Boards written as one number for each queen: its column, or its square on the odometer.

use board_diagram::{Form, Gap, ListedSquare, WrittenSquare};
use queens::row_and_col;

use super::{Board, Found, Hints, Numbering, ReadError, listed};

/// Stands for a row with no queen yet.
const VACANT: i64 = -1;

/// Makes each line of numbers one board's: some files wrap a board, and some number their boards.
pub(super) fn join_lines(mut all: Vec<Found>, is_odometer: bool) -> Result<Vec<Found>, ReadError> {
    let mut runs = Vec::new();
    for found in &mut all {
        match &mut found.form {
            // On the 2x2 board, the odometer's two squares look like a pair.
            Form::Squares(pairs)
                if is_odometer
                    && pairs
                        .iter()
                        .all(|one| matches!(one.square, WrittenSquare::Pair(..4, ..4))) =>
            {
                let run = |one: &ListedSquare| {
                    Form::Numbers(<[i64; 2]>::from(one.square.row_and_col(0, 0)).into())
                };
                let runs = Vec::from_iter(pairs.iter().map(run));
                return Ok(runs
                    .into_iter()
                    .map(|form| Found {
                        form,
                        text: String::new(),
                        ..*found
                    })
                    .collect());
            }
            Form::Numbers(numbers) => runs.push((numbers, found.text.as_str())),
            _ => {}
        }
    }
    let is_digits =
        |text: &str| (4..=9).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit());
    let together = Vec::from_iter(runs.iter().flat_map(|(numbers, _)| numbers.iter().copied()));
    let solutions = |skip| {
        runs.iter()
            .filter(|(numbers, _)| is_permutation(&numbers[skip..]))
            .count()
    };
    let first = together.first().map_or(0, |&first| first.min(1));
    let is_numbered = runs
        .iter()
        .zip(first..)
        .all(|((numbers, _), place)| numbers[0] == place)
        && solutions(1) > solutions(0);
    if runs.iter().all(|(_, text)| is_digits(text)) {
        for (numbers, text) in runs {
            *numbers = text.bytes().map(|digit| i64::from(digit - b'0')).collect();
        }
    } else if together.len() == runs.len() || is_permutation(&together) {
        runs.iter_mut().for_each(|(numbers, _)| numbers.clear());
        *runs[0].0 = together;
    } else if is_numbered && runs.len() > 1 && !is_odometer {
        runs.into_iter()
            .for_each(|(numbers, _)| _ = numbers.remove(0));
    } else if !is_odometer {
        // A numbered solution or square, a stray number, or the rows that head a line of columns
        // are not a board as they stand.
        let are_two = runs.len() == 2;
        let is_unclear = |numbers: &[i64]| {
            are_two
                && numbers.is_sorted()
                && is_permutation(numbers)
                && together.starts_with(numbers)
                || is_numbered && !numbers.contains(&0)
                || numbers.len() < 4 && together.len() > numbers.len()
        };
        if let Some(found) = all
            .iter()
            .find(|found| matches!(&found.form, Form::Numbers(numbers) if is_unclear(numbers)))
        {
            return Err(found.left_over().into());
        }
    }
    all.retain(|found| !matches!(&found.form, Form::Numbers(numbers) if numbers.iter().all(|&n| n == VACANT)));
    Ok(all)
}

/// Tells whether `numbers` are the columns of a board of some interest, once each.
fn is_permutation(numbers: &[i64]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.len() > 3 && (0..=1).any(|first| sorted.iter().copied().eq((first..).take(sorted.len())))
}

pub(super) fn board(found: &Found, numbers: &[i64], hints: &Hints) -> Result<Board, ReadError> {
    let (line, rows) = (found.line, numbers.len());
    // With a size given, the numbers may be for the first rows only.
    let side = hints.size.filter(|&size| size > rows).unwrap_or(rows);
    if hints.numbering == Some(Numbering::Odometer) {
        return odometer_board(line, numbers, hints);
    }
    let size = hints.side(line, side, side)?;
    let placed = (0..)
        .zip(numbers.iter().copied())
        .filter(|&(_, col)| col != VACANT);
    let origin = listed::origin(placed.clone().map(|(_, col)| col), size, hints)?;
    let entry = |(row, col)| ListedSquare {
        line,
        square: WrittenSquare::Pair(row + origin, col),
        gap: Gap::None,
    };
    let mut board = listed::place(&Vec::from_iter(placed.map(entry)), size, origin)?;
    board.form = format!("a column for each row, counted from {origin}");
    Ok(board)
}

fn odometer_board(line: usize, squares: &[i64], hints: &Hints) -> Result<Board, ReadError> {
    let side = hints.size.unwrap_or(squares.len());
    let size = hints.side(line, side, side)?;
    let square = |&number: &i64| match usize::try_from(number) {
        Ok(number) if number / size < size => Ok(row_and_col(number, size)),
        _ => Err(ReadError::OffBoard {
            line,
            square: format!("square {number}"),
            size,
            counting: "as the odometer numbers it",
        }),
    };
    let pieces = squares.iter().map(square).collect::<Result<_, _>>()?;
    Ok(Board::new(size, pieces, "the odometer's squares".into()))
}

/// Only the odometer writes numbers beyond the last column, and it puts no spaces between them.
pub(super) fn look_like_the_odometer(all: &[Found], size: Option<usize>) -> bool {
    let has_squares = |found: &Found| {
        matches!(&found.form, Form::Numbers(numbers)
        if numbers.iter().any(|&n| n > size.unwrap_or(0).max(numbers.len()) as i64))
    };
    all.iter()
        .all(|found| found.text.contains(',') && !found.text.contains(' '))
        && all.iter().any(has_squares)
}
