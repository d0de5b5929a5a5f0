//! A board that is drawn as rows of cells.

use location::Location;

/// A rectangle of at least one cell, as it was drawn: row 0 is the top, whatever its label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    /// Each row, after the line of the text that it came from.
    pub(crate) rows: Vec<(usize, Vec<T>)>,
}

impl<T> Grid<T> {
    /// The height of the board.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The width of the board.
    pub fn cols(&self) -> usize {
        self.rows[0].1.len()
    }

    /// The line of the text, counting from 1, that holds `row`.
    ///
    /// # Panics
    ///
    /// If the board has no such row.
    pub fn line(&self, row: usize) -> usize {
        self.rows[row].0
    }

    /// Each square with its cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Location, &T)> + Clone {
        self.rows.iter().enumerate().flat_map(|(row, (_, cells))| {
            (cells.iter().enumerate()).map(move |(col, cell)| (Location::new(row, col), cell))
        })
    }

    /// The cell on `square`, or `None` if that is off the board.
    pub fn get(&self, square: Location) -> Option<&T> {
        self.rows.get(square.row())?.1.get(square.col())
    }
}
