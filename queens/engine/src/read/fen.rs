//! Boards in Forsyth–Edwards notation, such as `1Q2/3Q/Q3/2Q1`: the rows from the top, with a
//! number for each run of empty squares.

use board_diagram::ParseError;
use queens::Piece;

use super::{Board, Hints, ReadError};

pub(super) fn board(line: usize, fen: &str, hints: &Hints) -> Result<Board, ReadError> {
    let letter = if fen.contains(['Q', 'q']) { 'Q' } else { 'N' };
    let (mut pieces, mut widths) = (Vec::new(), Vec::new());
    for (row, text) in fen.split('/').enumerate() {
        let mut col = 0_usize;
        for run in text.split_inclusive(char::is_alphabetic) {
            let digits = run.trim_end_matches(char::is_alphabetic);
            if !digits.is_empty() {
                col = col.saturating_add(digits.parse().unwrap_or(usize::MAX));
            }
            match run[digits.len()..].chars().next() {
                None => continue,
                Some(found) if found.eq_ignore_ascii_case(&letter) => pieces.push((row, col)),
                Some(found) => {
                    return Err(ParseError::UnknownCell {
                        line,
                        token: found.into(),
                    }
                    .into());
                }
            }
            col = col.saturating_add(1);
        }
        widths.push(col);
    }
    let rows = widths.len();
    match widths.iter().position(|&width| width != rows) {
        Some(row) => Err(ReadError::FenRow {
            line,
            row,
            found: widths[row],
            rows,
        }),
        None => {
            let mut board = Board::new(hints.side(line, rows, rows)?, pieces, "FEN".into());
            if letter == 'N' && !board.pieces.is_empty() {
                board.piece = Piece::Knight;
            }
            Ok(board)
        }
    }
}
