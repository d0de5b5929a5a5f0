//! Writes solutions and odometer runs as text, as a list, and as JSON.

use std::io::{self, Write};

use queens::{Chessboard, framed_board, print_chessboard, print_queens_positions};

use crate::marking::MarkedBoard;
use crate::odometer::{Odometer, Totals};
use crate::solve::{Method, Solution};

/// A form of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    Text,
    List,
    Json,
}

/// Writes solutions as they arrive, so that none has to be kept.
pub struct SolutionWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    written: u64,
}

impl SolutionWriter<'_> {
    /// Starts the output for a board of this size.
    pub fn new(out: &mut dyn Write, format: Format, size: usize) -> io::Result<SolutionWriter<'_>> {
        if format == Format::Json {
            write!(out, r#"{{"size":{size},"solutions":["#)?;
        }
        Ok(SolutionWriter {
            out,
            format,
            written: 0,
        })
    }

    /// Adds one solution.
    pub fn write(&mut self, solution: &Solution) -> io::Result<()> {
        let out = &mut *self.out;
        if self.written > 0 {
            out.write_all(if self.format == Format::Json {
                b","
            } else {
                b"\n"
            })?;
        }
        self.written += 1;
        let squares = solution.squares().into_iter();
        match self.format {
            Format::Text => write_text(out, solution),
            Format::List => { squares }.try_for_each(|(row, col)| writeln!(out, "{row} {col}")),
            Format::Json => {
                let pairs: Vec<_> = squares.map(|(row, col)| format!("[{row},{col}]")).collect();
                write!(out, "[{}]", pairs.join(","))
            }
        }
    }

    /// Ends the output, and gives the number of solutions in it.
    pub fn finish(self) -> io::Result<u64> {
        if self.format == Format::Json {
            writeln!(self.out, "]}}")?;
        }
        Ok(self.written)
    }
}

/// Draws a solution the way its method sees it, and lists its squares.
fn write_text(mut out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
    let n = solution.pieces.len();
    let board = Chessboard::with_queens(n, &solution.pieces);
    match solution.method {
        Method::Position => print_chessboard(&mut out, &board)?,
        Method::Odometer(piece) => {
            let number = |&(row, col)| n * (n - 1 - row) + col;
            let numbers: Vec<usize> = solution.pieces.iter().map(number).collect();
            write!(out, "{}", framed_board(&numbers, n, piece))?;
        }
        Method::Marking { .. } => {
            let mut marked = MarkedBoard::new(n);
            for (count, &queen) in (1..).zip(&solution.pieces) {
                marked.place(queen);
                let gap = if count == 1 { "" } else { "\n" };
                writeln!(
                    out,
                    "{gap}After queen {count}:\n{}",
                    marked.drawing().join("\n")
                )?;
            }
        }
    }
    writeln!(out)?;
    print_queens_positions(&mut out, &board)
}

/// Writes the next `count` configurations of `odometer`, or all that are left. Gives their number.
pub fn write_steps(
    out: &mut dyn Write,
    format: Format,
    odometer: Odometer,
    count: usize,
) -> io::Result<usize> {
    let piece = odometer.piece();
    let draw = |squares: &[usize]| framed_board(squares, squares.len(), piece);
    match format {
        Format::Text => {
            let start = odometer.squares();
            write!(out, "Start: ({})\n{}", with_commas(start), draw(start))?;
        }
        Format::List => {}
        Format::Json => write!(out, r#"{{"steps":["#)?,
    }
    let mut steps = 0;
    for squares in odometer.take(count) {
        steps += 1;
        let digits = with_commas(&squares);
        match format {
            Format::Text => write!(out, "\nStep {steps}: ({digits})\n{}", draw(&squares))?,
            Format::List => writeln!(out, "{digits}")?,
            Format::Json => write!(out, "{}[{digits}]", if steps == 1 { "" } else { "," })?,
        }
    }
    if format == Format::Json {
        writeln!(out, "]}}")?;
    }
    Ok(steps)
}

/// Writes what a run of the odometer met.
pub fn write_totals(out: &mut dyn Write, format: Format, totals: Totals) -> io::Result<()> {
    let (examined, solutions) = (totals.examined, totals.solutions);
    match format {
        Format::Text => writeln!(
            out,
            "Configurations examined: {examined}\n\
             Solutions reported: {solutions} (a board counts once for each order of its pieces)"
        ),
        Format::List => writeln!(out, "{examined} {solutions}"),
        Format::Json => writeln!(out, r#"{{"examined":{examined},"solutions":{solutions}}}"#),
    }
}

fn with_commas(squares: &[usize]) -> String {
    let digits: Vec<String> = squares.iter().map(usize::to_string).collect();
    digits.join(",")
}
