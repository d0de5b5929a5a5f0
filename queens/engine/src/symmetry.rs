//! The eight ways to rotate or reflect a square board.

use crate::attack::Square;

/// Some of three reflections, made in this order.
#[derive(Clone, Copy)]
pub(crate) struct Symmetry {
    transpose: bool,
    reverse_rows: bool,
    reverse_cols: bool,
}

impl Symmetry {
    pub const HALF_TURN: Symmetry = Symmetry::numbered(0b011);
    pub const QUARTER_TURN: Symmetry = Symmetry::numbered(0b101);

    const fn numbered(bits: u8) -> Symmetry {
        Symmetry {
            transpose: bits & 0b100 != 0,
            reverse_rows: bits & 0b010 != 0,
            reverse_cols: bits & 0b001 != 0,
        }
    }

    /// All eight, from the one that moves nothing.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry::numbered)
    }

    /// Where a square of an n×n board goes.
    pub fn image(self, n: usize, (row, col): Square) -> Square {
        let (row, col) = if self.transpose {
            (col, row)
        } else {
            (row, col)
        };
        let reversed = |reverse, line| if reverse { n - 1 - line } else { line };
        (
            reversed(self.reverse_rows, row),
            reversed(self.reverse_cols, col),
        )
    }

    /// `square`, and each other square that repeating this symmetry takes it to.
    pub fn orbit(self, n: usize, square: Square) -> impl Iterator<Item = Square> {
        let next = move |&last: &Square| Some(self.image(n, last)).filter(|&next| next != square);
        std::iter::successors(Some(square), next)
    }
}

/// Tells whether no turn or reflection of a board comes before it in reading order.
pub(crate) fn is_first_of_its_kind(n: usize, pieces: &[Square]) -> bool {
    let image = |symmetry: Symmetry| {
        let mut image: Vec<_> = pieces.iter().map(|&at| symmetry.image(n, at)).collect();
        image.sort_unstable();
        image
    };
    let mut images = Symmetry::all().map(image);
    let itself = images.next();
    images.all(|other| itself <= Some(other))
}
