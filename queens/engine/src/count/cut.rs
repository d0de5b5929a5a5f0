//! The cut across the middle of the board, and the masks that say which diagonals a half uses.
//!
//! Both halves are described as if they were the top one. A row's *depth* is the number of rows of
//! its half that lie between it and the cut. On an odd board the cut is the middle row itself.

/// Bit c stands for column c.
pub(super) type Columns = u32;

/// The diagonals that some queens use, between two flags:
///
/// ```text
/// bit 63   62 ...                                 ... 4  3   2  1   0
///   REAL | miss the cut | cross it near an edge ... | /  \ | /  \ | TIED
///                                                  cross it in the centre
/// ```
///
/// Central diagonals are the busiest, so the low bits tell the most about who conflicts with whom.
pub(super) type Mask = u64;

/// Marks a half whose solutions are also met on their side, and so count once instead of twice.
pub(super) const TIED: Mask = 1;

/// Tells a placement of queens from the padding that fills up a vector.
pub(super) const REAL: Mask = 1 << 63;

/// The bit of the diagonal that crosses the cut in the same place but slopes the other way. It is
/// what the diagonal in `bit` becomes when a half is flipped over to lie below the cut.
pub(super) const fn flipped(bit: usize) -> usize {
    ((bit - 1) ^ 1) + 1
}

/// The cut of an n×n board.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub n: usize,
}

impl Cut {
    /// The rows in each half.
    pub fn half(self) -> usize {
        self.n / 2
    }

    /// The rows in the band of a half that lies next to the cut.
    pub fn inner_rows(self) -> usize {
        self.half() / 2
    }

    pub fn all_columns(self) -> Columns {
        (1 << self.n) - 1
    }

    /// `columns`, with left and right exchanged.
    pub fn mirror(self, columns: Columns) -> Columns {
        columns.reverse_bits() >> (Columns::BITS as usize - self.n)
    }

    /// How many diagonals have squares in both halves. They take the bits from 1 up.
    pub fn crossing_diagonals(self) -> usize {
        (4 * self.half()).saturating_sub(2)
    }

    /// The two diagonals through a square.
    pub fn diagonals(self, depth: usize, col: usize) -> Mask {
        // Where each one meets the cut, in columns to the right of the centre.
        let (half, depth, col) = (self.half() as isize, depth as isize, col as isize);
        let falling = col + depth + 1 - half;
        let rising = col - depth - (self.n as isize - half);
        let pair = |place: isize| match place.abs() {
            // From the centre outward, on alternate sides.
            distance if distance < half => 2 * distance - isize::from(place > 0),
            // Beyond the edge, each slope reaches one side only.
            distance => half - 1 + distance,
        };
        // The largest board has no bit left for a corner's one-square diagonal, and needs none.
        let bit = |number: isize| if number < 63 { 1 << number } else { 0 };
        bit(1 + 2 * pair(falling)) | bit(2 + 2 * pair(rising))
    }
}
