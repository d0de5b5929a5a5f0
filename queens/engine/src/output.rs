//! Writes solutions and odometer runs as text, a list, JSON or a picture.

use std::io::{self, Write};

use board_diagram::{Colour, Picture};
use queens::{Chessboard, Piece, framed_board, print_chessboard};

pub use crate::format::Format;
use crate::format::{STAGE_HEADING, unsupported};
use crate::odometer::{Odometer, Totals};
use crate::pictures::{self, BoardGrid};
use crate::solve::marking::MarkedBoard;
use crate::solve::{Method, Solution};

/// As text, a larger board is only a list of squares.
const LARGEST_DRAWN: usize = 100;

/// Writes solutions as they arrive, so that none has to be kept, except for a picture.
pub struct SolutionWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    size: usize,
    written: u64,
    sheet: BoardGrid,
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
            size,
            written: 0,
            sheet: BoardGrid::default(),
        })
    }

    /// Adds one solution.
    pub fn write(&mut self, solution: &Solution) -> io::Result<()> {
        let out = &mut *self.out;
        self.written += 1;
        match self.format {
            Format::Text | Format::List if self.written > 1 => out.write_all(b"\n")?,
            Format::Json if self.written > 1 => out.write_all(b",")?,
            _ => {}
        }
        match self.format {
            Format::Text => {
                draw(out, solution)?;
                write_squares(out, solution, ["(", ", ", ")\n(", ")\n"])
            }
            Format::List => write_squares(out, solution, ["", " ", "\n", "\n"]),
            Format::Json => write_squares(out, solution, ["[[", ",", "],[", "]]"]),
            Format::Svg => self.sheet.add(picture(solution)?),
        }
    }

    /// Ends the output, and gives the number of solutions in it.
    pub fn finish(mut self) -> io::Result<u64> {
        match self.format {
            Format::Json => writeln!(self.out, "]}}")?,
            Format::Svg => {
                if self.written == 0 {
                    let mut picture = pictures::empty_board(self.size, "No solution")?;
                    picture.caption("There is no solution.");
                    self.sheet.add(picture)?;
                }
                self.sheet.write(self.out, "Solutions")?;
            }
            Format::Text | Format::List => {}
        }
        Ok(self.written)
    }
}

/// Writes each row and column, with the given punctuation. There may be a billion of them, which
/// is why this gathers bytes instead of using `write!`.
#[inline(always)]
fn write_squares(
    out: &mut dyn Write,
    solution: &Solution,
    [start, after_row, after_col, end]: [&str; 4],
) -> io::Result<()> {
    let (mut text, mut digits) = (String::from(start), itoa::Buffer::new());
    for (place, (row, col)) in solution.squares().enumerate() {
        if place > 0 {
            text += after_col;
        }
        text += digits.format(row);
        text += after_row;
        text += digits.format(col);
        if text.len() >= 1 << 16 {
            out.write_all(text.as_bytes())?;
            text.clear();
        }
    }
    out.write_all((text + end).as_bytes())
}

/// Draws a solution the way its method sees it, unless it is too wide to read.
fn draw(mut out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
    let n = solution.size;
    match solution.method {
        _ if n > LARGEST_DRAWN => return Ok(()),
        Method::Odometer(piece) => {
            let number = |&(row, col)| n * (n - 1 - row) + col;
            let numbers: Vec<usize> = solution.placed.iter().map(number).collect();
            write!(out, "{}", framed_board(&numbers, n, piece))?;
        }
        Method::Marking { .. } => {
            let mut marked = MarkedBoard::new(n);
            for (count, &queen) in (1..).zip(&solution.placed) {
                marked.place(queen);
                let (gap, rows) = (if count == 1 { "" } else { "\n" }, marked.drawing());
                writeln!(out, "{gap}{STAGE_HEADING} {count}:\n{}", rows.join("\n"))?;
            }
        }
        _ => {
            let queens = Vec::from_iter(solution.squares());
            print_chessboard(&mut out, &Chessboard::with_queens(n, &queens))?;
        }
    }
    writeln!(out)
}

/// A solution as a picture, in which the queens that completed a board are blue.
fn picture(solution: &Solution) -> io::Result<Picture> {
    let n = solution.size;
    let mut picture = pictures::empty_board(n, &format!("A solution of the {n}x{n} board"))?;
    let figure = pictures::figure(match solution.method {
        Method::Odometer(piece) => piece,
        _ => Piece::Queen,
    });
    let given = &solution.placed[..solution.given];
    for square in solution.squares() {
        let added = !given.is_empty() && !given.contains(&square);
        let colour = if added { Colour::BLUE } else { Colour::INK };
        picture.piece(pictures::location(square), figure, colour);
    }
    if !given.is_empty() {
        picture.caption("Black queens were given, and blue ones added.");
    }
    Ok(picture)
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
        Format::Svg => return Err(unsupported(format)),
        Format::Json => write!(out, r#"{{"steps":["#)?,
    }
    let mut steps = 0;
    for squares in odometer.take(count) {
        steps += 1;
        let digits = with_commas(&squares);
        match format {
            Format::Text => write!(out, "\nStep {steps}: ({digits})\n{}", draw(&squares))?,
            Format::List | Format::Svg => writeln!(out, "{digits}")?,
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
        Format::Svg => Err(unsupported(format)),
        Format::Json => writeln!(out, r#"{{"examined":{examined},"solutions":{solutions}}}"#),
    }
}

fn with_commas(squares: &[usize]) -> String {
    let digits: Vec<String> = squares.iter().map(usize::to_string).collect();
    digits.join(",")
}
