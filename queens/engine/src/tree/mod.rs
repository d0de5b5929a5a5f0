//! The tree that the lab's `position` explores.
//!
//! Each *node* is one square that it tries, and so one call of `conflicts`. The tree is never
//! stored: `position` holds only the *path* from the root to the square that it is trying.
//!
//! ```
//! use queens_engine::tree::Tree;
//!
//! assert_eq!(Tree::explore(4).unwrap().nodes(), 26);
//! assert_eq!(Tree::explore(3).unwrap().nodes(), 18); // All of it, as there is no solution.
//! ```

mod picture;
mod text;

use std::io::{self, Write};

use queens::{Chessboard, conflicts};
use serde::Serialize;

use crate::format::Format;

/// A larger tree is summarised by depth.
const LARGEST_DRAWN: usize = 8;

/// The next board takes 84 million tries, and the one of size 30 over a billion.
const LARGEST_EXPLORED: usize = 27;

/// The board is empty, or its tree is too large to walk.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tree can be explored for boards of size 1 to {LARGEST_EXPLORED}, not {0}")]
pub struct TreeSizeError(usize);

/// What came of trying a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// A queen in an earlier row attacks it.
    Attacked,
    /// It is safe, but the rows below cannot then be filled.
    DeadEnd,
    /// It is on the path to the solution.
    Kept,
}

/// A square that was tried. Its children are in the next row, one for each column from 0.
#[derive(Debug)]
struct Node {
    outcome: Outcome,
    children: Vec<Node>,
}

/// The nodes at one depth.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Level {
    tried: u64,
    attacked: u64,
    dead_ends: u64,
    /// The column in which the queen stayed.
    kept: Option<usize>,
}

/// All that `position` does on an empty board, up to its first solution.
#[derive(Debug)]
pub struct Tree {
    levels: Vec<Level>,
    /// The nodes of row 0, or none if the tree is too large to draw.
    top: Vec<Node>,
}

impl Tree {
    /// Runs the search on an n×n board, with the lab's own `conflicts`.
    pub fn explore(n: usize) -> Result<Tree, TreeSizeError> {
        if !(1..=LARGEST_EXPLORED).contains(&n) {
            return Err(TreeSizeError(n));
        }
        let (mut levels, mut top) = (vec![Level::default(); n], Vec::new());
        position(0, &mut Chessboard::new(n), &mut levels, &mut top);
        Ok(Tree { levels, top })
    }

    /// How many squares were tried.
    pub fn nodes(&self) -> u64 {
        self.levels.iter().map(|level| level.tried).sum()
    }

    /// Writes the whole tree of a board up to 8×8, and the totals by depth of a larger one. JSON
    /// and the list, `row tried attacked dead_ends`, always have just the totals.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        let (n, nodes) = (self.levels.len(), self.nodes());
        match format {
            Format::Text => text::write(out, self),
            Format::Svg if self.top.is_empty() => writeln!(out, "{}", picture::by_depth(self)),
            Format::Svg => writeln!(out, "{}", picture::whole(self)),
            Format::Json => {
                let depths = serde_json::to_string(&self.levels)?;
                writeln!(out, r#"{{"size":{n},"nodes":{nodes},"depths":{depths}}}"#)
            }
            Format::List => self.levels.iter().enumerate().try_for_each(|(row, level)| {
                writeln!(
                    out,
                    "{row} {} {} {}",
                    level.tried, level.attacked, level.dead_ends
                )
            }),
        }
    }

    /// What the reader should take away, in lines that fit a terminal.
    fn summary(&self) -> [String; 3] {
        let n = self.levels.len();
        let sum = |count: fn(&Level) -> u64| self.levels.iter().map(count).sum::<u64>();
        let (attacked, dead_ends) = (sum(|level| level.attacked), sum(|level| level.dead_ends));
        let (nodes, kept) = (self.nodes(), sum(|level| level.kept.is_some().into()));
        [
            format!("The search of position on the {n}x{n} board, one row at each depth."),
            format!(
                "Squares tried: {nodes}. Attacked: {attacked}. Dead ends: {dead_ends}. \
                 Kept: {kept}."
            ),
            match kept {
                0 => "Only one path is ever in memory. Every path fails, so there is no solution."
                    .into(),
                _ => "Only one path is ever in memory. The last one, marked here, is the solution."
                    .into(),
            },
        ]
    }
}

/// The lab's `position`, line for line, taking notes.
fn position(
    row: usize,
    board: &mut Chessboard,
    levels: &mut [Level],
    tried: &mut Vec<Node>,
) -> bool {
    if row >= board.size() {
        return true;
    }
    for col in 0..board.size() {
        board[row][col] = true;
        levels[row].tried += 1;
        let mut children = Vec::new();
        let outcome = if conflicts(row, board) {
            levels[row].attacked += 1;
            Outcome::Attacked
        } else if position(row + 1, board, levels, &mut children) {
            levels[row].kept = Some(col);
            Outcome::Kept
        } else {
            levels[row].dead_ends += 1;
            Outcome::DeadEnd
        };
        if board.size() <= LARGEST_DRAWN {
            tried.push(Node { outcome, children });
        }
        if outcome == Outcome::Kept {
            return true;
        }
        board[row][col] = false;
    }
    false
}
