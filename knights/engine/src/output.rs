//! Writes tours and neighbors as text, as a list, and as JSON.

use std::io::{self, Write};

use knights::{Board, Location, numbered_grid};

/// Writes one `row col` on each line.
pub fn write_list(out: &mut dyn Write, squares: &[Location]) -> io::Result<()> {
    for square in squares {
        writeln!(out, "{} {}", square.row(), square.col())?;
    }
    Ok(())
}

/// Writes `{"rows", "cols", "squares"}`. A board with no tour has no squares.
pub fn write_tour_json(out: &mut dyn Write, board: Board, tour: &[Location]) -> io::Result<()> {
    let (rows, cols) = (board.rows(), board.cols());
    write!(out, r#"{{"rows":{rows},"cols":{cols},"squares":"#)?;
    write_pairs(out, tour)?;
    writeln!(out, "}}")
}

/// Writes `{"neighbors"}`.
pub fn write_neighbors_json(out: &mut dyn Write, neighbors: &[Location]) -> io::Result<()> {
    write!(out, r#"{{"neighbors":"#)?;
    write_pairs(out, neighbors)?;
    writeln!(out, "}}")
}

/// Lists the neighbors by number, and draws them too if the board fits a screen.
pub fn write_neighbors_text(
    out: &mut dyn Write,
    board: Board,
    at: Location,
    neighbors: &[Location],
) -> io::Result<()> {
    let plural = if neighbors.len() == 1 { "" } else { "s" };
    let count = neighbors.len();
    writeln!(
        out,
        "{at} has {count} neighbor{plural} on the {board} board."
    )?;
    for (t, neighbor) in (1..).zip(neighbors) {
        writeln!(out, "{t}: {neighbor}")?;
    }
    if board.rows().max(board.cols()) <= 40 {
        // At most eight neighbors, so the knight's own number is one digit too.
        let grid = numbered_grid(board, &[neighbors, &[at]].concat());
        write!(out, "\n{}", grid.replace(&(count + 1).to_string(), "N"))?;
    }
    Ok(())
}

fn write_pairs(out: &mut dyn Write, squares: &[Location]) -> io::Result<()> {
    write!(out, "[")?;
    for (index, square) in squares.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        write!(out, "{comma}[{},{}]", square.row(), square.col())?;
    }
    write!(out, "]")
}
