//! Makes a path of a list that names its squares more than once: as moves, like `a1-b3 b3-c5`, or
//! in several fields of each line, like `1,a1,b3,Na1-b3`.

use board_diagram::{Gap, Listed, Written};

use super::VerifyError;

/// A line that names one move, however often, has no more squares than this.
const MOST_ON_A_LINE: usize = 8;

/// What the start of a list has shown of its layout.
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
        if is_start {
            self.repeats = usual_repeats(squares).unwrap_or_default();
        }
        if !self.repeats.is_empty() {
            *squares = self.once_a_line(squares)?;
        }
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

    fn once_a_line(&self, squares: &[Listed]) -> Result<Vec<Listed>, VerifyError> {
        let mut kept = Vec::new();
        for line in lines(squares) {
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
        Ok(kept)
    }
}

fn lines(squares: &[Listed]) -> impl Iterator<Item = &[Listed]> {
    squares.chunk_by(|a, b| a.line == b.line)
}

/// How two lines near the start both repeat one square or one move, if they do.
fn usual_repeats(squares: &[Listed]) -> Option<Vec<usize>> {
    let repeats = |line: &[Listed]| {
        let last_place = |one: &Listed| line.iter().rposition(|other| other.square == one.square);
        let places = Vec::from_iter(line.iter().take(MOST_ON_A_LINE).filter_map(last_place));
        let different = (0..).zip(&places).filter(|&(at, &last)| at == last).count();
        (places.len() == line.len() && different < line.len() && different <= 2).then_some(places)
    };
    let lines = Vec::from_iter(lines(squares).take(4));
    lines.windows(2).find_map(|two| {
        let places = repeats(two[0]).filter(|_| two[0][0].square != two[1][0].square);
        places.filter(|places| Some(places) == repeats(two[1]).as_ref())
    })
}
