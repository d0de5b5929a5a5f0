//! Boards written as one number for each queen: her column, or her square on the odometer.

use board_diagram::{Entry, Written};
use queens::row_and_col;

use super::{Board, Hints, Numbering, ReadError, listed};

/// Stands for a row with no queen yet.
const VACANT: i64 = -1;

/// The numbers on a line of the text.
struct Run<'a> {
    line: usize,
    text: &'a str,
    numbers: Vec<i64>,
}

pub(super) fn read(text: &str, hints: &Hints) -> Result<Vec<Board>, ReadError> {
    let mut runs = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let text = text.split('#').next().unwrap_or_default();
        let text = text.rsplit([':', '=']).next().unwrap_or_default().trim();
        match numbers(text) {
            Some(numbers) if numbers.iter().all(|&number| number == VACANT) => {}
            // Two numbers are a square.
            Some(numbers) if numbers.len() == 2 && hints.numbering != Some(Numbering::Odometer) => {
                return Ok(Vec::new());
            }
            Some(numbers) => runs.push(Run {
                line,
                text,
                numbers,
            }),
            // So is whatever stands under the heading `row`.
            None if words(text)
                .next()
                .is_some_and(|word| word.eq_ignore_ascii_case("row")) =>
            {
                return Ok(Vec::new());
            }
            None if is_title(text) => {}
            None => return Ok(Vec::new()),
        }
    }
    let runs = one_for_each_board(runs);

    // Only the odometer writes numbers beyond the last column, and it puts no spaces between them.
    let has_squares = |run: &Run| {
        run.numbers
            .iter()
            .any(|&number| number > run.numbers.len() as i64)
    };
    let is_tight = |run: &Run| run.text.contains(',') && !run.text.contains(' ');
    let guessed =
        hints.numbering.is_none() && runs.iter().all(is_tight) && runs.iter().any(has_squares);
    let board = |run: &Run| match guessed || hints.numbering == Some(Numbering::Odometer) {
        true => {
            let mut board = odometer_board(run.line, &run.numbers, hints)?;
            let note = "Too large for columns, the numbers were read as the odometer's squares.";
            board.assumption = guessed.then(|| note.into());
            Ok(board)
        }
        false => columns_board(run, hints),
    };
    runs.iter().map(board).collect()
}

/// The numbers in `text`, if it has nothing else but separators and one pair of brackets.
fn numbers(text: &str) -> Option<Vec<i64>> {
    let is_separator = |c: char| c.is_whitespace() || ",;|\"\u{200b}".contains(c);
    let inside = text.trim_matches(is_separator);
    let inside = inside.strip_prefix(['(', '[', '{']).unwrap_or(inside);
    let inside = inside.strip_suffix([')', ']', '}']).unwrap_or(inside);
    let number = |word: &str| match word.split_once('.') {
        _ if ["_", ".", "?"].contains(&word) || word.bytes().all(|b| b == b'-') => Some(VACANT),
        Some((whole, "0" | "00")) => whole.parse().ok(),
        _ => word.parse().ok(),
    };
    let words = inside.split(is_separator).filter(|word| !word.is_empty());
    words.map(number).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphabetic());
    runs.filter(|run| !run.is_empty())
}

/// Tells whether `text` is words or a rule, with no square in brackets.
fn is_title(text: &str) -> bool {
    let has_word = words(text).any(|word| word.chars().count() >= 3);
    !text.contains(|c: char| c.is_ascii_digit()) || has_word && !text.contains(['(', '['])
}

fn one_for_each_board(mut runs: Vec<Run>) -> Vec<Run> {
    let is_single = |run: &Run| run.numbers.len() == 1;
    let is_digits = |run: &Run| {
        (4..=9).contains(&run.text.len()) && run.text.bytes().all(|b| b.is_ascii_digit())
    };
    if runs.iter().all(is_digits) {
        // `15863724`.
        for run in &mut runs {
            run.numbers = run
                .text
                .bytes()
                .map(|digit| i64::from(digit - b'0'))
                .collect();
        }
    } else if runs.iter().all(is_single) {
        // One column on each line.
        runs[0].numbers = runs.iter().map(|run| run.numbers[0]).collect();
        runs.truncate(1);
    } else if is_single(&runs[0]) && runs[0].numbers[0] == runs[1].numbers.len() as i64 {
        // The size comes first.
        runs.remove(0);
    }
    // Squares that are numbered in turn, as in `1 0 4`, are for the reader of lists.
    if runs.len() > 1
        && runs
            .iter()
            .all(|run| run.numbers.len() == 3 && run.numbers[0] != VACANT)
    {
        runs.clear();
    }
    runs
}

fn columns_board(run: &Run, hints: &Hints) -> Result<Board, ReadError> {
    let (line, rows) = (run.line, run.numbers.len());
    // With a size given, the numbers may be for the first rows only.
    let side = hints.size.filter(|&size| size > rows).unwrap_or(rows);
    let size = hints.side(line, side, side)?;
    let placed = || {
        (0..)
            .zip(run.numbers.iter().copied())
            .filter(|&(_, col)| col != VACANT)
    };
    let origin = listed::origin(placed().map(|(_, col)| col), size, hints)?;
    let entry = |(row, col)| Entry {
        line,
        square: Written::Pair(row + origin, col),
    };
    listed::place(&Vec::from_iter(placed().map(entry)), size, origin)
}

pub(super) fn odometer_board(
    line: usize,
    squares: &[i64],
    hints: &Hints,
) -> Result<Board, ReadError> {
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
    Ok(Board::new(
        size,
        squares.iter().map(square).collect::<Result<_, _>>()?,
    ))
}
