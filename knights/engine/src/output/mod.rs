//! Writes tours and neighbors as text, as a list, as JSON and as pictures.

pub(crate) mod picture;
mod squares;

use std::io::{self, Write};

use knights::{Board, Location, get_neighbor, number_of_neighbors, numbered_grid};

use crate::Tour;
use crate::point::area;
use squares::{write_list, write_pairs};

/// A grid is filled in before any of it is written, at four bytes a square.
const MOST_GRID_SQUARES: u64 = 4_000_000;

pub(crate) const LONGEST_DRAWN_SIDE: usize = 100;

/// Neighbors are also shown on the board, if it fits a screen.
const LONGEST_SHOWN_SIDE: usize = 40;

/// A form of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For people; a tour is a grid of step numbers.
    Text,
    /// One `row col` on each line.
    List,
    Json,
    Svg,
}

/// Why something could not be written.
#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error(
        "{0} is too large for a numbered grid, which holds up to {MOST_GRID_SQUARES} squares; \
         ask for a list, or for one step"
    )]
    TooLargeForGrid(Board),
    #[error(
        "{0} is too large for a picture, which holds up to {LONGEST_DRAWN_SIDE} squares a side; \
         ask for a list"
    )]
    TooLargeToDraw(Board),
    #[error("there is no step {step}; choose a step from 1 to {steps}")]
    NoSuchStep { step: u64, steps: u64 },
    #[error("a picture needs more than one step; ask for the whole tour, or choose another format")]
    PictureOfStep,
    #[error("{0}")]
    Io(#[from] io::Error),
}

/// Writes a whole tour. A list or JSON is streamed, so it may be of any length.
pub fn write_tour(out: &mut dyn Write, format: Format, tour: &Tour) -> Result<(), OutputError> {
    match format {
        Format::Text => write_grid(out, tour)?,
        Format::List => write_list(out, tour.squares())?,
        Format::Json => write_tour_json(out, tour.board(), "", tour.squares())?,
        Format::Svg => write!(out, "{}", picture::of_tour(drawable(tour.board())?, tour))?,
    }
    Ok(())
}

/// Writes the square of one step, which counts from 1.
pub fn write_step(
    out: &mut dyn Write,
    format: Format,
    tour: &Tour,
    step: u64,
) -> Result<(), OutputError> {
    let steps = tour.steps();
    let square = [tour
        .square_at(step)
        .ok_or(OutputError::NoSuchStep { step, steps })?];
    match format {
        Format::Text | Format::List => write_list(out, square)?,
        Format::Json => write_tour_json(out, tour.board(), &format!(r#""step":{step},"#), square)?,
        Format::Svg => return Err(OutputError::PictureOfStep),
    }
    Ok(())
}

/// Writes the JSON of a tour with no squares, which says that there is no tour.
pub fn write_no_tour_json(out: &mut dyn Write, board: Board) -> io::Result<()> {
    write_tour_json(out, board, "", [])
}

/// Writes the neighbors of `at`, in the lab's order.
pub fn write_neighbors(
    out: &mut dyn Write,
    format: Format,
    board: Board,
    at: Location,
) -> Result<(), OutputError> {
    let count = number_of_neighbors(board, at);
    let neighbors: Vec<_> = (1..=count).map(|t| get_neighbor(board, at, t)).collect();
    let plural = if count == 1 { "" } else { "s" };
    let summary = format!("{at} has {count} neighbor{plural} on the {board} board.");
    match format {
        Format::Text => {
            writeln!(out, "{summary}")?;
            for (t, neighbor) in (1..).zip(&neighbors) {
                writeln!(out, "{t}: {neighbor}")?;
            }
            if board.rows().max(board.cols()) <= LONGEST_SHOWN_SIDE {
                // At most eight neighbors, so the knight's own number is one digit too.
                let grid = numbered_grid(board, &[&neighbors[..], &[at]].concat());
                write!(out, "\n{}", grid.replace(&(count + 1).to_string(), "N"))?;
            }
        }
        Format::List => write_list(out, neighbors)?,
        Format::Json => {
            write!(out, r#"{{"neighbors":"#)?;
            write_pairs(out, neighbors)?;
            writeln!(out, "}}")?;
        }
        Format::Svg => {
            let picture = picture::of_neighbors(drawable(board)?, at, &neighbors, &summary);
            write!(out, "{picture}")?;
        }
    }
    Ok(())
}

pub(crate) fn is_drawable(board: Board) -> bool {
    board.rows().max(board.cols()) <= LONGEST_DRAWN_SIDE
}

fn drawable(board: Board) -> Result<Board, OutputError> {
    (is_drawable(board).then_some(board)).ok_or(OutputError::TooLargeToDraw(board))
}

/// Draws what the lab's `numbered_grid` does, in a tenth of the memory.
fn write_grid(out: &mut dyn Write, tour: &Tour) -> Result<(), OutputError> {
    let board = tour.board();
    if area(board) > MOST_GRID_SQUARES {
        return Err(OutputError::TooLargeForGrid(board));
    }
    let mut steps = vec![0u32; board.rows() * board.cols()];
    for (step, square) in (1..).zip(tour.squares()) {
        steps[square.row() * board.cols() + square.col()] = step;
    }
    let width = steps.len().to_string().len();
    for (count, step) in (1..).zip(steps) {
        let after = if count % board.cols() == 0 { '\n' } else { ' ' };
        write!(out, "{step:>width$}{after}")?;
    }
    Ok(())
}

fn write_tour_json(
    out: &mut dyn Write,
    board: Board,
    more_keys: &str,
    squares: impl IntoIterator<Item = Location>,
) -> io::Result<()> {
    let (rows, cols) = (board.rows(), board.cols());
    write!(
        out,
        r#"{{"rows":{rows},"cols":{cols},{more_keys}"squares":"#
    )?;
    write_pairs(out, squares)?;
    writeln!(out, "}}")
}
