//! Replays `position`, the queens' search, with the student's five checks.
//!
//! | Line of the record | Meaning |
//! |---|---|
//! | `check NAME written`, or `blank` | Only the written checks are asked, in this order. |
//! | `try ROW COL ANSWERS` | The search tried a square. Each answer is `y` for a conflict, or `n`. |
//! | `answer true`, or `false`; `cut` | The search returned, or the trace stopped it. |
//! | `pose ROW COL … ANSWERS` | Afterwards, the checks were asked about the last of these queens. |
//!
//! A *hop* places a queen that the checks accept, and a *backtrack* takes one back.

use crate::board::{Board, Cell, Square};
use crate::record::{self, Ending, Error};
use crate::replay::{Counts, Finding, Replay};
use crate::timeline::{Pieces, Recorder};

pub(crate) const LONGEST_SIDE: usize = 12;

/// Right checks solve the largest board in about 3,000 tries.
pub(crate) const MOST_TRIES: usize = 50_000;

/// One board, and what the checks said of its last queen.
struct Query {
    queens: Vec<Square>,
    /// Fewer than there are checks, if one of them never answered.
    answers: Vec<bool>,
}

#[derive(Default)]
struct PositionRun<'a> {
    written: Vec<&'a str>,
    blank: Vec<&'a str>,
    tried: Vec<Query>,
    posed: Vec<Query>,
    solved: Option<bool>,
    is_cut: bool,
}

/// A step to show.
struct Frame {
    stack: Vec<Cell>,
    caption: String,
    conflict: Option<usize>,
}

/// A wrong answer, as the end of a sentence.
struct WrongAnswer {
    what: String,
    /// What the step's caption says, so that it names the same check.
    caption: String,
    attacker: Option<Square>,
    /// If not, another check's answer hid it.
    misleads_the_search: bool,
}

pub(crate) fn replay(side: usize, record: &str, ending: &Ending) -> Result<Replay, Error> {
    let (board, failure) = (Board::with_side(side), ending.failure()?);
    let (lines, unfinished_line) = record::lines(record)?;
    let mut run = PositionRun::default();
    let is_a_query = ["try ", "pose "]
        .iter()
        .any(|it| unfinished_line.starts_with(it));
    for line in lines.chain(failure.filter(|_| is_a_query).map(|_| unfinished_line)) {
        run.read_line(board, line)
            .ok_or_else(|| record::unreadable(line))?;
    }

    let (mut frames, steps, yours) = run.frames(board);
    let faults = |queries| run.faults(side, queries, failure);
    let in_the_search = (faults(&run.tried).find(|(_, fault)| fault.misleads_the_search))
        .or_else(|| faults(&run.tried).next());
    let mark = |finding: Finding, query: &Query, fault: &WrongAnswer| {
        let finding = finding.mark(board.cell(query.queen()), "the queen that is checked");
        (fault.attacker.iter()).fold(finding, |it, &other| it.mark(board.cell(other), "attacker"))
    };
    let finding = if let Some((index, fault)) = in_the_search {
        frames[steps[index] - 1].caption = format!("Tries {{new}}: {}.", fault.caption);
        Some(mark(
            Finding::at(steps[index], &fault.what),
            &run.tried[index],
            &fault,
        ))
    } else if let Some((index, fault)) = faults(&run.posed).next() {
        frames.push(Frame {
            stack: run.posed[index]
                .queens
                .iter()
                .map(|&it| board.cell(it))
                .collect(),
            caption: format!(
                "After the search, the trace tests {{new}}: {}.",
                fault.caption
            ),
            conflict: None,
        });
        Some(mark(
            Finding::afterwards(frames.len(), &fault.what),
            &run.posed[index],
            &fault,
        ))
    } else {
        let check = unfinished_line.strip_prefix("check ");
        check.zip(failure).map(|(name, failure)| {
            Finding::at(
                0,
                format!("`{name}` was called with only one queen on the board, and {failure}"),
            )
        })
    };

    let step = finding.as_ref().map(|finding| finding.step);
    let mut recorder = Recorder::new(board, Pieces::Queens, frames.len(), 2, step);
    for frame in &frames {
        recorder.record(&frame.stack, &frame.caption, frame.conflict);
    }
    Ok(Replay {
        title: format!("position(0, board) on the {board} board"),
        outcome: match (run.solved, failure) {
            (Some(answer), _) => format!("returned {answer}"),
            (None, Some(failure)) if !run.is_cut => failure.into(),
            (None, _) => "was still running when the trace stopped it".into(),
        },
        yours: Counts {
            finished: run.solved.is_some() && *ending != Ending::OutOfTime,
            ..yours
        },
        others: vec![("with correct checks", with_right_checks(side))],
        finding,
        notes: Vec::from_iter((!run.blank.is_empty()).then(|| {
            format!(
                "these checks are not written, so the search ignored their lines: {}.",
                run.blank.join(", ")
            )
        })),
        timeline: recorder.finish(),
    })
}

impl Query {
    fn queen(&self) -> Square {
        self.queens[self.queens.len() - 1]
    }

    /// The earlier queens that attack the last one, each with the check that should say so.
    fn attacks(&self, side: usize) -> impl Iterator<Item = (Square, &'static str)> {
        let earlier = self.queens[..self.queens.len() - 1].iter();
        earlier.filter_map(move |&other| Some((other, check_for(side, other, self.queen())?)))
    }
}

impl<'a> PositionRun<'a> {
    fn read_line(&mut self, board: Board, line: &'a str) -> Option<()> {
        let (word, rest) = record::first_word(line);
        match (word, rest.rsplit_once(' ')) {
            ("check", Some((name, "written"))) => self.written.push(name),
            ("check", Some((name, "blank"))) => self.blank.push(name),
            ("answer", None) => self.solved = Some(rest.parse().ok()?),
            ("cut", None) => self.is_cut = true,
            ("try" | "pose", Some((squares, answers))) => {
                let mut queens = record::squares(squares)?;
                let row = queens.last()?.row;
                let is_readable = queens.iter().all(|&it| board.contains(it))
                    && answers.len() <= self.written.len()
                    && answers.chars().all(|it| "yn".contains(it));
                is_readable.then_some(())?;
                let answers = answers.chars().map(|it| it == 'y').collect();
                if word == "pose" {
                    self.posed.push(Query { queens, answers });
                } else {
                    let before = self.tried.last().map_or(&[][..], |last| &last.queens);
                    queens.splice(..0, before.get(..row)?.iter().copied());
                    self.tried.push(Query { queens, answers });
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// The steps to show, the number of the step for each try, and the counts.
    fn frames(&self, board: Board) -> (Vec<Frame>, Vec<usize>, Counts) {
        let (mut frames, mut steps, mut counts) = (Vec::new(), Vec::new(), Counts::default());
        let mut placed: Vec<Cell> = Vec::new();
        let mut back_up = |placed: &mut Vec<Cell>, frames: &mut Vec<Frame>, rows: usize| {
            while placed.len() > rows {
                let caption = format!(
                    "No square is left in row {}, so the queen above it is taken back.",
                    placed.len()
                );
                placed.pop();
                counts.backtracks += 1;
                let (stack, conflict) = (placed.clone(), None);
                frames.push(Frame {
                    stack,
                    caption,
                    conflict,
                });
            }
        };
        for query in &self.tried {
            let row = query.queen().row;
            back_up(&mut placed, &mut frames, row);
            let stack = [&placed[..], &[board.cell(query.queen())]].concat();
            let answers = self.written.iter().zip(&query.answers);
            let rejecting_checks = Vec::from_iter(answers.filter(|it| *it.1).map(|it| *it.0));
            let (caption, conflict) = match rejecting_checks[..] {
                [check] => (format!("{check} refuses it"), Some(row)),
                [_, ..] => (
                    format!("{} refuse it", rejecting_checks.join(" and ")),
                    Some(row),
                ),
                [] if query.answers.len() < self.written.len() => ("no answer".into(), None),
                [] => {
                    placed.clone_from(&stack);
                    counts.hops += 1;
                    ("no check finds a conflict".into(), None)
                }
            };
            let caption = format!("Tries {{new}}: {caption}.");
            frames.push(Frame {
                stack,
                caption,
                conflict,
            });
            steps.push(frames.len());
        }
        if self.solved == Some(false) {
            back_up(&mut placed, &mut frames, 0);
        }
        (frames, steps, counts)
    }

    /// The first wrong answer to each of `queries` that got one, with its place among them.
    fn faults(
        &self,
        side: usize,
        queries: &[Query],
        failure: Option<&str>,
    ) -> impl Iterator<Item = (usize, WrongAnswer)> {
        let numbered = queries.iter().enumerate();
        numbered.filter_map(move |(index, it)| Some((index, self.fault(side, it, failure)?)))
    }

    fn fault(&self, side: usize, query: &Query, failure: Option<&str>) -> Option<WrongAnswer> {
        let queen = query.queen();
        if let Some(check) = self.written.get(query.answers.len()) {
            return Some(WrongAnswer {
                what: format!(
                    "`{check}` was called for the queen on {queen}, and {}",
                    failure?
                ),
                caption: format!("{check} gives no answer"),
                attacker: None,
                misleads_the_search: true,
            });
        }
        let attacker_for = |check| query.attacks(side).find(|&(_, owner)| owner == check);
        let mut answers = self.written.iter().zip(&query.answers);
        let (&check, _) = answers.find(|&(&check, &said)| said != attacker_for(check).is_some())?;
        let (what, attacker, misleads_the_search) = match (
            attacker_for(check),
            query.attacks(side).next(),
        ) {
            (Some((other, _)), _) => (
                format!(
                    "missed an attack: the queens on {other} and {queen} share one of its lines"
                ),
                Some(other),
                !query.answers.contains(&true),
            ),
            (None, Some((other, owner))) => (
                format!(
                    "refused {queen} with no queen on its own line; the attack from {other} must \
                     be reported by `{owner}`"
                ),
                Some(other),
                false,
            ),
            (None, None) => (
                format!("refused a safe square: no queen in an earlier row attacks {queen}"),
                None,
                true,
            ),
        };
        let caption = match attacker_for(check) {
            None => format!("{check} refuses it"),
            Some(_) if misleads_the_search => format!("{check} finds no conflict"),
            Some(_) => format!("{check} finds no conflict, though another check does"),
        };
        Some(WrongAnswer {
            what: format!("`{check}` {what}"),
            caption,
            attacker,
            misleads_the_search,
        })
    }
}

/// The check that owns the line through two squares in different rows, if they share one.
fn check_for(side: usize, a: Square, b: Square) -> Option<&'static str> {
    if a.col == b.col {
        Some("vertical")
    } else if a.row + b.col == b.row + a.col {
        Some(if a.row >= a.col {
            "lower_left"
        } else {
            "upper_right"
        })
    } else if a.row + a.col == b.row + b.col {
        Some(if a.row + a.col + 1 >= side {
            "lower_right"
        } else {
            "upper_left"
        })
    } else {
        None
    }
}

fn with_right_checks(side: usize) -> Counts {
    fn fill(side: usize, queens: &mut Vec<Square>, counts: &mut Counts) -> bool {
        let row = queens.len();
        row == side
            || (0..side).map(|col| Square { row, col }).any(|square| {
                if queens
                    .iter()
                    .any(|&other| check_for(side, other, square).is_some())
                {
                    return false;
                }
                counts.hops += 1;
                queens.push(square);
                let is_solved = fill(side, queens, counts);
                queens.pop();
                counts.backtracks += u64::from(!is_solved);
                is_solved
            })
    }
    let mut counts = Counts {
        finished: true,
        ..Counts::default()
    };
    fill(side, &mut Vec::new(), &mut counts);
    counts
}
