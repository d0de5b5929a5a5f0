//! Given: draws a list of squares as a grid of step numbers.

use location::Location;

use crate::Board;

/// Draws `board` with 1 on the first of `squares`, 2 on the second, and so on.
///
/// A square that is not in the list shows `.`, and one that is listed twice keeps its first
/// number. Squares off the board are left out.
///
/// ```
/// # use knights::{Board, Location, numbered_grid};
/// let squares = [Location::new(0, 0), Location::new(1, 2)];
/// assert_eq!(numbered_grid(Board::new(2, 3), &squares), "1 . .\n. . 2\n");
/// ```
pub fn numbered_grid(board: Board, squares: &[Location]) -> String {
    let mut steps = vec![vec![None; board.cols()]; board.rows()];
    for (index, &square) in squares.iter().enumerate() {
        if board.contains(square) {
            steps[square.row()][square.col()].get_or_insert(index + 1);
        }
    }

    let width = squares.len().to_string().len();
    let mut grid = String::new();
    for row in steps {
        let mut cells = Vec::new();
        for step in row {
            match step {
                Some(step) => cells.push(format!("{step:>width$}")),
                None => cells.push(format!("{:>width$}", ".")),
            }
        }
        grid += &cells.join(" ");
        grid += "\n";
    }
    grid
}
