//! What the tests share: their time limit, and the boards that every conflict check is tested on.
//!
//! A check's lines come as a map, row by row, in which squares with the same letter share a line.

// A handout may leave out the tests that use some of this.
#![allow(dead_code)]

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use queens::Chessboard;

pub const TIME_LIMIT: Duration = Duration::from_secs(20);

type Check = fn(usize, &Chessboard) -> bool;
type Square = (usize, usize);

/// Puts one queen on each square in turn: alone, and then with another on each earlier square.
pub fn try_every_pair(name: &str, check: Check, lines: &str) {
    let map: Vec<&[u8]> = lines.split(' ').map(str::as_bytes).collect();
    let n = map.len();
    let squares = |rows| (0..rows).flat_map(|row| (0..n).map(move |col| (row, col)));
    for queen in squares(n) {
        try_board(name, check, &map, queen, &[queen]);
        for other in squares(queen.0) {
            try_board(name, check, &map, queen, &[other, queen]);
        }
    }
}

/// Asks about each row of every board that has one queen in each row.
pub fn try_every_full_board(name: &str, check: Check, lines: &str) {
    let map: Vec<&[u8]> = lines.split(' ').map(str::as_bytes).collect();
    let n = map.len();
    for code in 0..n.pow(n as u32) {
        let queens: Vec<Square> = (0..n)
            .map(|row| (row, code / n.pow(row as u32) % n))
            .collect();
        for &queen in &queens {
            try_board(name, check, &map, queen, &queens);
        }
    }
}

fn try_board(name: &str, check: Check, map: &[&[u8]], queen: Square, queens: &[Square]) {
    let letter = |(row, col): Square| map[row][col];
    let on_its_line = |square: Square| letter(queen) != b'.' && letter(square) == letter(queen);
    let attacker = queens
        .iter()
        .find(|&&other| other.0 < queen.0 && on_its_line(other));

    let board = Chessboard::with_queens(map.len(), queens);
    let found = match panic::catch_unwind(|| check(queen.0, &board)) {
        Ok(answer) if answer == attacker.is_some() => return,
        Ok(answer) => answer.to_string(),
        // The panic has printed its own message. A part that is not started needs no drawing.
        Err(cause) if is_todo(&*cause) => panic::resume_unwind(cause),
        Err(_) => "the panic above".to_string(),
    };

    let mut drawing = String::new();
    for row in 0..map.len() {
        drawing += &format!("{row:>3} |");
        for col in 0..map.len() {
            drawing += match (row, col) {
                square if square == queen => "[Q]",
                square if queens.contains(&square) => " Q ",
                square if on_its_line(square) => " + ",
                _ => " . ",
            };
        }
        drawing += "\n";
    }
    let expected = match attacker {
        Some(other) => format!("true, because the queen on {other:?} is on its line"),
        None if letter(queen) == b'.' => {
            "false, because this diagonal belongs to another check".into()
        }
        None => "false, because no queen in an earlier row is on its line".into(),
    };
    panic!(
        "{name}({0}, board), where [Q] is the queen of row {0} and + marks its line\n\n\
         {drawing}\nexpected: {expected}\n   found: {found}",
        queen.0
    );
}

/// Runs some of your code. If that panics, the test fails with the name of the call.
pub fn calling<T>(call: impl Display, code: impl FnOnce() -> T) -> T {
    match panic::catch_unwind(AssertUnwindSafe(code)) {
        Ok(answer) => answer,
        // The panic has printed its own message. A part that is not started needs no more.
        Err(cause) if is_todo(&*cause) => panic::resume_unwind(cause),
        Err(_) => panic!("{call}\nexpected: an answer\n   found: the panic above"),
    }
}

fn is_todo(cause: &dyn std::any::Any) -> bool {
    let text = cause.downcast_ref::<String>().map(String::as_str);
    let text = text.or(cause.downcast_ref::<&str>().copied());
    text.is_some_and(|text| text.starts_with("not yet implemented"))
}
