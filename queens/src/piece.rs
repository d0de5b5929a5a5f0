//! Given: the pieces that the odometer can place.

/// Which piece's attacks count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Queen,
    Knight,
}

impl Piece {
    /// The letter that stands for this piece on a drawn board.
    pub fn letter(self) -> char {
        match self {
            Piece::Queen => 'Q',
            Piece::Knight => 'N',
        }
    }
}
