//! Boards drawn as rows of marks.

use board_diagram::{Grid, read_grids};
use queens::Piece;

use super::{Board, Hints, Numbering, ReadError};
use crate::output::STAGE_HEADING;

/// What a mark can mean, from the least to the most likely to be a piece.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Empty,
    /// A queen to some people, and an attacked or empty square to others.
    Doubtful,
    /// A queen, unless it fills the rest of a board of `Q`.
    Star,
    One,
    Knight,
    Queen,
    /// The mark that the user named.
    Named,
}

const MARKS: [(Kind, &[&str]); 6] = [
    (
        Kind::Empty,
        &[
            "", ".", "_", "-", "0", "·", "•", "□", "☐", "⬜", "⬛", "f", "false",
        ],
    ),
    (Kind::Doubtful, &["x", "×", "o", "#", "@", "■"]),
    (Kind::Star, &["*"]),
    (Kind::One, &["1", "t", "true"]),
    (Kind::Knight, &["n", "♞", "♘"]),
    (Kind::Queen, &["q", "♛", "♕", "👑"]),
];

/// A kind, and its spelling in `MARKS`.
type Mark = (Kind, &'static str);

fn mark(token: &str, named: Option<&str>) -> Option<Mark> {
    if named.is_some_and(|named| named.eq_ignore_ascii_case(token)) {
        return Some((Kind::Named, ""));
    }
    // A spreadsheet may save 1 as 1.00.
    let token = match token.split_once('.') {
        Some((bit @ ("0" | "1"), "0" | "00" | "")) => bit,
        _ => token,
    };
    MARKS.iter().find_map(|&(kind, spellings)| {
        let spelling = spellings
            .iter()
            .find(|known| known.eq_ignore_ascii_case(token))?;
        Some((kind, *spelling))
    })
}

pub(super) fn read(text: &str, hints: &Hints) -> Result<Vec<Board>, ReadError> {
    let named = hints.queen.as_deref();
    if hints.numbering == Some(Numbering::Odometer) || named.is_none() && !looks_drawn(text) {
        return Ok(Vec::new());
    }
    let grids = read_grids(text, |token| mark(token, named))?;
    let boards = grids.iter().map(|grid| board(grid, hints));
    let mut boards = boards.collect::<Result<Vec<_>, _>>()?;
    if text.contains(STAGE_HEADING) && boards.iter().any(|b| b.pieces.len() == b.size) {
        boards.retain(|board| board.pieces.len() >= board.size);
    }
    Ok(boards)
}

/// Tells a drawing from a list, some of whose lines, like `0 1`, could pass for rows.
fn looks_drawn(text: &str) -> bool {
    let text = text.to_lowercase().replace(".00", "").replace(".0", "");
    let text = text.replace("true", "q").replace("false", "f");
    let has_digits = |line: &&str| line.contains(|c: char| c.is_ascii_digit());
    let rows_of_bits = text
        .lines()
        .flat_map(|line| line.split("],"))
        .filter(|row| is_row_of_bits(row));
    let rows_of_symbols: Vec<&str> = text
        .lines()
        .filter(|line| is_row_of_symbols(line))
        .collect();
    match (&rows_of_symbols[..], rows_of_bits.count()) {
        ([_, _, ..], _) => true,
        // Alone, a line like `2 _ _ 1` gives the columns of a board that is not full.
        ([row], _) if !has_digits(row) => true,
        (_, rows) => rows >= 2 && 3 * rows >= text.lines().filter(has_digits).count(),
    }
}

/// Tells whether a line is mostly marks other than digits, and is more than a rule.
fn is_row_of_symbols(line: &str) -> bool {
    if ["q", "*", "n"]
        .contains(&line.trim_matches(|c: char| c.is_whitespace() || "|,;\"".contains(c)))
    {
        return true;
    }
    let marks: Vec<char> = line
        .chars()
        .filter(|c| !" \t|,;:0123456789".contains(*c))
        .collect();
    if marks.len() >= 3 && marks.contains(&'q') && marks.iter().all(|c| "qo#".contains(*c)) {
        return true;
    }
    // O, T, # and - are just as common in words, comments and negative numbers.
    let telling = || {
        line.chars()
            .filter(|&c| !c.is_ascii_digit() && !"ot#-".contains(c))
    };
    let is_symbol = |c: &char| mark(c.encode_utf8(&mut [0; 4]), None).is_some();
    let symbols = telling().filter(is_symbol).count();
    let letters = telling()
        .filter(|c| c.is_alphabetic() && !is_symbol(c))
        .count();
    let is_rule = ['_', '*']
        .iter()
        .any(|&rule| line.trim().chars().all(|c| c == rule));
    let is_number_next = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let dashes = line
        .split('-')
        .skip(1)
        .filter(|rest| !is_number_next(rest))
        .count();
    !is_rule && symbols > 2 * letters && symbols + dashes >= 2
}

/// Tells whether a line has three or more bits, and at most two labels.
fn is_row_of_bits(line: &str) -> bool {
    let numbers = line
        .split(|c: char| !c.is_ascii_digit())
        .filter(|number| !number.is_empty());
    let numbers: Vec<&str> = numbers.collect();
    let is_bits = |number: &str| number.bytes().all(|digit| digit <= b'1');
    match numbers[..] {
        [run] => run.len() >= 3 && is_bits(run),
        [_label, run] => run.len() >= 4 && is_bits(run),
        _ => {
            let bits = numbers
                .iter()
                .filter(|number| ["0", "1"].contains(number))
                .count();
            bits >= 3 && bits + 2 >= numbers.len() && !line.contains('(')
        }
    }
}

fn board(grid: &Grid<Mark>, hints: &Hints) -> Result<Board, ReadError> {
    let size = hints.side(grid.line(0), grid.rows(), grid.cols())?;
    let kind = match hints.queen {
        Some(_) => Kind::Named,
        None => kind_of_the_pieces(grid)?,
    };
    let pieces = grid.cells().filter(|(_, mark)| mark.0 == kind);
    let mut board = Board::new(size, pieces.map(|(at, _)| (at.row(), at.col())).collect());
    if kind == Kind::Knight {
        board.piece = Piece::Knight;
    }
    Ok(board)
}

fn kind_of_the_pieces(grid: &Grid<Mark>) -> Result<Kind, ReadError> {
    let marks = || grid.cells().map(|(_, &mark)| mark);
    let (likeliest, spelling) = marks().max().unwrap_or((Kind::Empty, ""));
    let has_empty = marks().any(|mark| mark.0 == Kind::Empty);
    let is_in_doubt = |kind: Kind| match kind {
        Kind::Empty => false,
        Kind::Doubtful => likeliest == Kind::Doubtful,
        Kind::Star if !has_empty => false,
        _ => kind != likeliest,
    };
    match grid.cells().find(|(_, mark)| is_in_doubt(mark.0)) {
        Some((at, mark)) => Err(ReadError::AmbiguousMark {
            line: grid.line(at.row()),
            mark: mark.1.to_uppercase(),
            likeliest: spelling.to_uppercase(),
        }),
        None if likeliest == Kind::Empty => Ok(Kind::Queen),
        None => Ok(likeliest),
    }
}
