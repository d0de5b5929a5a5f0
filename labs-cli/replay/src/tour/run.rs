//! Reads the record of a tour's search into steps.
//!
//! | Line | Meaning |
//! |---|---|
//! | `start ROW COL` | Where the tour must start. With no square, the board has no tour. |
//! | `KEPT ROW COL …` | A call of `watch`: so many squares of the last path, and then these. |
//! | `answer ROW COL …` | What the search returned. |
//! | `cut` | The trace stopped the search. |

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::walk::Step;
use crate::board::{Board, Square};
use crate::record::{self, Ending, Error};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Answered(Vec<Square>),
    /// It was still moving when the trace stopped it.
    Stopped,
    /// It had long stopped moving by then.
    Stuck,
    Crashed(String),
}

/// One call of `watch`.
#[derive(Clone, Copy)]
pub(super) struct Report {
    /// The same for two calls that changed the path in the same way.
    pub fingerprint: u32,
    /// How many steps had been taken once it was made.
    pub steps: u32,
}

pub(super) struct TourRun {
    pub start: Option<Square>,
    /// These end with the steps that the answer implies, such as backing all the way out.
    pub steps: Vec<Step>,
    pub reports: Vec<Report>,
    pub outcome: Outcome,
    pub is_right: bool,
    /// The path after the last step.
    pub path: Vec<Square>,
    pub longest_reported: usize,
    /// Whether a call of `watch` added several squares.
    pub has_leaps: bool,
    /// The first square off the board, which a step cannot name exactly.
    pub first_off_the_board: Option<Square>,
}

impl TourRun {
    pub fn read(board: Board, record: &str, ending: &Ending) -> Result<TourRun, Error> {
        let mut run = TourRun {
            start: None,
            steps: Vec::new(),
            reports: Vec::new(),
            outcome: match (ending, ending.failure()?) {
                (Ending::Stuck, _) => Outcome::Stuck,
                (_, Some(how)) => Outcome::Crashed(how.into()),
                (_, None) => Outcome::Stopped,
            },
            is_right: false,
            path: Vec::new(),
            longest_reported: 0,
            has_leaps: false,
            first_off_the_board: None,
        };
        for line in record::lines(record)?.0 {
            run.read_line(board, line)
                .ok_or_else(|| record::unreadable(line))?;
        }
        Ok(run)
    }

    fn read_line(&mut self, board: Board, line: &str) -> Option<()> {
        let (word, rest) = record::first_word(line);
        let squares = record::squares(rest)?;
        match word {
            "start" if squares.iter().all(|&it| board.contains(it)) => {
                self.start = squares.first().copied();
            }
            "cut" => self.outcome = Outcome::Stopped,
            "answer" => self.answer(board, squares),
            kept => {
                let kept = kept.parse().ok().filter(|&kept| kept <= self.path.len())?;
                self.follow(board, kept, &squares);
                self.has_leaps |= squares.len() > 1;
                self.longest_reported = self.longest_reported.max(self.path.len());
                self.reports.push(Report {
                    fingerprint: BuildHasherDefault::<DefaultHasher>::new().hash_one(line) as u32,
                    steps: self.steps.len() as u32,
                });
            }
        }
        Some(())
    }

    fn answer(&mut self, board: Board, answer: Vec<Square>) {
        // Nobody calls `watch` on the way out, and some return before they call it for the end.
        if self.path.starts_with(&answer) {
            self.follow(board, answer.len(), &[]);
        } else if answer[..answer.len() - 1] == self.path {
            self.follow(board, self.path.len(), &answer[self.path.len()..]);
        }
        self.is_right = match self.start {
            None => answer.is_empty(),
            Some(start) => {
                answer.len() == board.squares()
                    && answer[0] == start
                    && first_broken_rule(board, &answer).is_none()
            }
        };
        self.outcome = Outcome::Answered(answer);
    }

    fn follow(&mut self, board: Board, kept: usize, added: &[Square]) {
        self.steps
            .extend(self.path.drain(kept..).map(|_| Step::Back));
        for &square in added {
            self.steps.push(Step::Onto(board.cell(square)));
            self.path.push(square);
            if !board.contains(square) {
                self.first_off_the_board.get_or_insert(square);
            }
        }
    }
}

/// Says what keeps `squares` from being a knight's path, if anything does.
pub(super) fn first_broken_rule(board: Board, squares: &[Square]) -> Option<String> {
    let mut is_seen = vec![false; board.cells()];
    for (index, &square) in squares.iter().enumerate() {
        if !board.contains(square) {
            return Some(format!("{square} is off the board"));
        }
        if std::mem::replace(&mut is_seen[board.cell(square).index()], true) {
            return Some(format!("{square} appears twice"));
        }
        if index > 0 && !square.is_a_hop_from(squares[index - 1]) {
            return Some(format!("{square} is not a hop from {}", squares[index - 1]));
        }
    }
    None
}
