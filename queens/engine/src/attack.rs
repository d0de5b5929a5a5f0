//! Which squares a piece attacks.

use queens::Piece;

/// A row and a column.
pub(crate) type Square = (usize, usize);

/// Tells whether pieces on `a` and `b` attack each other or stand on the same square.
pub(crate) fn in_conflict(piece: Piece, a: Square, b: Square) -> bool {
    let (rows, cols) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    match piece {
        Piece::Queen => rows * cols == 0 || rows == cols,
        Piece::Knight => a == b || rows * cols == 2,
    }
}
