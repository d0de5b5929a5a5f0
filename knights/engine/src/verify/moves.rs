//! Makes a path of a list that names its squares more than once: as moves, like `a1-b3 b3-c5`, or
//! in several fields of each line, like `1,a1,b3,Na1-b3`.

use std::collections::VecDeque;

use board_diagram::{Gap, ListedSquare, WrittenSquare};

use super::VerifyError;

/// A line that names one move, however often, has no more squares than this.
const MOST_ON_A_LINE: usize = 8;

/// This many moves show whether a list is of moves or of squares.
const SAMPLED_MOVES: usize = 8;

/// What the next square of a list is.
#[derive(Clone, Copy, Default)]
enum Expected {
    /// The list names each square once.
    #[default]
    Square,
    EndOfMove,
    /// It must be the square on which the last move ended.
    StartOfMove(WrittenSquare),
}

/// What a list has shown of its layout.
#[derive(Default)]
pub(super) struct Moves {
    /// For each square of a line, the last place on the line that names it. Empty if none repeats.
    repeats: Vec<usize>,
    expected: Expected,
    /// Where the current list started, and whether its last move ended there.
    start: Option<WrittenSquare>,
    is_closed: bool,
    /// How many squares have been passed on, in all of the file's paths.
    passed_on: u64,
    /// The indices, among those, of the starts of moves that do not continue the move before.
    disconnected: VecDeque<u64>,
}

impl Moves {
    /// Takes the repeats out of `squares`, which is a list or the next part of a long one.
    pub(super) fn make_path(&mut self, squares: &mut Vec<ListedSquare>) -> Result<(), VerifyError> {
        self.drop_repeats(squares)?;
        if squares.first().is_some_and(|at| at.gap == Gap::Heading) {
            self.expected = Expected::Square;
        }
        let mut length = 0;
        for at in 0..squares.len() {
            if self.is_new_square(&squares[at..]) {
                squares[length] = squares[at];
                length += 1;
                self.passed_on += 1;
            }
        }
        squares.truncate(length);
        Ok(())
    }

    /// Tells whether the square with this `index` starts a move from somewhere other than the end
    /// of the last move. The indices must be asked about in order.
    #[inline]
    pub(super) fn is_disconnected(&mut self, index: u64) -> bool {
        while self.disconnected.pop_front_if(|at| *at < index).is_some() {}
        self.disconnected.front() == Some(&index)
    }

    /// Reads the first square of `rest`. It is not new if it only repeats the end of the last move.
    #[inline]
    fn is_new_square(&mut self, rest: &[ListedSquare]) -> bool {
        let ListedSquare { square, gap, .. } = rest[0];
        match self.expected {
            Expected::Square if gap == Gap::Heading => self.start_list(rest),
            Expected::Square => {}
            Expected::EndOfMove => {
                self.expected = Expected::StartOfMove(square);
                self.is_closed = self.start == Some(square);
            }
            Expected::StartOfMove(last) if last == square => {
                self.expected = Expected::EndOfMove;
                // After a closed tour, the next tour may start on the same square.
                return self.is_closed && gap >= Gap::Blank;
            }
            Expected::StartOfMove(_) => {
                // This is a fault, unless another tour starts here.
                self.disconnected.push_back(self.passed_on);
                self.start_list(rest);
            }
        }
        true
    }

    /// Finds the layout of a list from its first squares.
    fn start_list(&mut self, list: &[ListedSquare]) {
        (self.start, self.is_closed) = (Some(list[0].square), false);
        self.expected = if are_moves(list) {
            Expected::EndOfMove
        } else if are_moves(&list[1..]) && list[0].line < list[1].line {
            // The start may have a line to itself, above the first move.
            Expected::StartOfMove(list[0].square)
        } else {
            Expected::Square
        };
    }

    /// Keeps each square of a line once, from where two lines in a row repeat theirs alike.
    fn drop_repeats(&mut self, squares: &mut Vec<ListedSquare>) -> Result<(), VerifyError> {
        if squares.windows(2).all(|two| two[0].line != two[1].line) {
            return Ok(());
        }
        let mut kept = Vec::with_capacity(squares.len());
        let mut lines = squares.chunk_by(|a, b| a.line == b.line).peekable();
        while let Some(line) = lines.next() {
            let next = lines.peek().filter(|next| next[0].square != line[0].square);
            if let Some(own) = repeats(line)
                && next.is_some_and(|next| repeats(next).as_ref() == Some(&own))
            {
                self.repeats = own;
            } else if line[0].gap == Gap::Heading {
                self.repeats.clear();
            }
            let (first, places) = (kept.len(), self.repeats.iter().copied().enumerate());
            if line.len() != self.repeats.len() {
                kept.extend(line);
            } else if places
                .clone()
                .all(|(at, last)| line[at].square == line[last].square)
            {
                kept.extend(
                    places
                        .filter(|(at, last)| at == last)
                        .map(|(at, _)| line[at]),
                );
                kept[first].gap = line[0].gap;
            } else {
                return Err(VerifyError::TwoMoves { line: line[0].line });
            }
        }
        *squares = kept;
        Ok(())
    }
}

/// Tells whether `list` opens with a move on one line, and at least half of its first moves start
/// where the one before ended.
fn are_moves(list: &[ListedSquare]) -> bool {
    let [from, to, next, more @ ..] = list else {
        return false;
    };
    let joints = list[1..].chunks_exact(2).take(SAMPLED_MOVES);
    let joined = joints.clone().filter(|two| two[0].square == two[1].square);
    from.line == to.line
        && (to.line < next.line || !more.is_empty())
        && 2 * joined.count() >= joints.len()
}

/// The last place of each square on a line, if the line repeats one square or one move.
fn repeats(line: &[ListedSquare]) -> Option<Vec<usize>> {
    if !(2..=MOST_ON_A_LINE).contains(&line.len()) {
        return None;
    }
    let last_place = |one: &ListedSquare| line.iter().rposition(|other| other.square == one.square);
    let places = Vec::from_iter(line.iter().filter_map(last_place));
    let different = (0..).zip(&places).filter(|&(at, &last)| at == last).count();
    (different < line.len() && different <= 2).then_some(places)
}
