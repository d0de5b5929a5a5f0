//! Makes a path of a list that names its squares more than once: as moves, like `a1-b3 b3-c5`, or
//! in several fields of each line, like `1,a1,b3,Na1-b3`.

use board_diagram::{Gap, Listed, Written};

use super::VerifyError;

/// A line that names one move, however often, has no more squares than this.
const MOST_ON_A_LINE: usize = 8;

/// What a list has shown of its layout.
#[derive(Default)]
pub(super) struct Moves {
    /// For each square of a line, the last place on the line that names it. Empty if none repeats.
    repeats: Vec<usize>,
    /// The last square, and whether it ended a move, if the list is of moves.
    last: Option<(Written, bool)>,
}

impl Moves {
    /// Takes the repeats out of `squares`, which is a list or the next part of a long one.
    pub(super) fn make_path(&mut self, squares: &mut Vec<Listed>) -> Result<(), VerifyError> {
        let is_start = squares
            .first()
            .is_some_and(|first| first.gap == Gap::Heading);
        self.drop_repeats(squares)?;
        // The start may have a line to itself, above the first move.
        if let [start, a, b, c, ..] = squares[..]
            && is_start
            && (start.square, b.square, a.line) == (a.square, c.square, b.line)
            && start.line < a.line
        {
            squares.remove(0);
            squares[0].gap = Gap::Heading;
        }
        if let [a, b, c, ..] = squares[..]
            && is_start
        {
            let is_move =
                a.line == b.line && b.square == c.square && (b.line < c.line || squares.len() > 3);
            self.last = is_move.then_some((b.square, false));
        }
        if let Some((last, has_ended)) = &mut self.last {
            squares.retain(|next| {
                *has_ended ^= true;
                std::mem::replace(last, next.square) != next.square || !*has_ended
            });
        }
        Ok(())
    }

    /// Keeps each square of a line once, from where two lines in a row repeat theirs alike.
    fn drop_repeats(&mut self, squares: &mut Vec<Listed>) -> Result<(), VerifyError> {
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

/// The last place of each square on a line, if the line repeats one square or one move.
fn repeats(line: &[Listed]) -> Option<Vec<usize>> {
    if !(2..=MOST_ON_A_LINE).contains(&line.len()) {
        return None;
    }
    let last_place = |one: &Listed| line.iter().rposition(|other| other.square == one.square);
    let places = Vec::from_iter(line.iter().filter_map(last_place));
    let different = (0..).zip(&places).filter(|&(at, &last)| at == last).count();
    (different < line.len() && different <= 2).then_some(places)
}
