//! A list of squares.

/// A square as it was written. It may be off any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenSquare {
    /// A row and a column. Only the whole list can show whether they count from 0 or from 1.
    Pair(i64, i64),
    /// Chess notation: file 0 is `a`, and rank 1 is the bottom row.
    Chess { file: i64, rank: i64 },
}

impl WrittenSquare {
    /// The row and column, from 0 at the top left, on a board of `rows` rows whose pairs count
    /// from `origin`.
    ///
    /// ```
    /// # use board_diagram::WrittenSquare;
    /// assert_eq!(WrittenSquare::Pair(1, 3).row_and_col(8, 1), (0, 2));
    /// assert_eq!(WrittenSquare::Chess { file: 0, rank: 1 }.row_and_col(8, 1), (7, 0));
    /// ```
    #[inline]
    pub fn row_and_col(self, rows: usize, origin: i64) -> (i64, i64) {
        match self {
            WrittenSquare::Pair(row, col) => {
                (row.saturating_sub(origin), col.saturating_sub(origin))
            }
            WrittenSquare::Chess { file, rank } => ((rows as i64).saturating_sub(rank), file),
        }
    }
}

/// What sets a square apart from the one before it, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Line,
    /// A line with no square on it.
    Blank,
    /// The end of a bracket that may have held a whole list.
    Bracket,
    /// What surely opens another list, such as `Solution 2`.
    Heading,
}

/// A square that may open another list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListedSquare {
    pub line: usize,
    pub square: WrittenSquare,
    pub gap: Gap,
}

/// Cuts `squares` into the lists of several boards: at headings, and at the widest gaps that leave
/// a full board. A list that is full as it stands is never cut.
pub fn split_lists(
    squares: &[ListedSquare],
    is_full: impl Fn(&[ListedSquare]) -> bool,
) -> Vec<&[ListedSquare]> {
    let cut = |list, gap| {
        Vec::from_iter(<[ListedSquare]>::chunk_by(list, move |_, next| {
            next.gap < gap
        }))
    };
    if squares
        .iter()
        .skip(1)
        .all(|next| next.gap <= Gap::Line && next.gap == squares[1].gap)
        || is_full(squares)
    {
        return vec![squares];
    }
    let boards = |list| {
        let ways = [Gap::Heading, Gap::Bracket, Gap::Blank, Gap::Line].into_iter();
        let mut ways = ways.map(|gap| cut(list, gap));
        ways.find(|parts| parts.iter().any(|part| is_full(part)))
            .unwrap_or(vec![list])
    };
    cut(squares, Gap::Heading)
        .into_iter()
        .flat_map(boards)
        .collect()
}
