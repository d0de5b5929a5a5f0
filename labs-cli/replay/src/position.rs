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
use crate::film::{Pieces, Recorder};
use crate::record::{self, Ending, Error};
use crate::replay::{Counts, Finding, Replay};

pub(crate) const LONGEST_SIDE: usize = 12;

/// Right checks solve the largest board in about 3,000 tries.
pub(crate) const MOST_TRIES: usize = 50_000;

/// One board, and what the checks said of its last queen.
struct Question {
    queens: Vec<Square>,
    /// Fewer than there are checks, if one of them never answered.
    answers: Vec<bool>,
}

#[derive(Default)]
struct Run<'a> {
    written: Vec<&'a str>,
    blank: Vec<&'a str>,
    tried: Vec<Question>,
    posed: Vec<Question>,
    solved: Option<bool>,
    is_cut: bool,
}

/// A step to show.
struct Shot {
    stack: Vec<Cell>,
    caption: String,
    clash: Option<usize>,
}

/// A wrong answer, as the end of a sentence.
struct Fault {
    what: String,
    /// What the step's caption says, so that it names the same check.
    caption: String,
    attacker: Option<Square>,
    /// If not, another check's answer hid it.
    misleads_the_search: bool,
}

pub(crate) fn replay(side: usize, record: &str, ending: &Ending) -> Result<Replay, Error> {
    let (board, fate) = (Board::with_side(side), ending.fate()?);
    let (lines, unfinished_line) = record::lines(record)?;
    let mut run = Run::default();
    let is_a_question = ["try ", "pose "]
        .iter()
        .any(|it| unfinished_line.starts_with(it));
    for line in lines.chain(fate.filter(|_| is_a_question).map(|_| unfinished_line)) {
        run.read_line(board, line)
            .ok_or_else(|| record::unreadable(line))?;
    }

    let (mut shots, steps, yours) = run.shots(board);
    let faults = |questions| run.faults(side, questions, fate);
    let in_the_search = (faults(&run.tried).find(|(_, fault)| fault.misleads_the_search))
        .or_else(|| faults(&run.tried).next());
    let mark = |finding: Finding, question: &Question, fault: &Fault| {
        let finding = finding.mark(board.cell(question.queen()), "the queen that is checked");
        (fault.attacker.iter()).fold(finding, |it, &other| it.mark(board.cell(other), "attacker"))
    };
    let finding = if let Some((index, fault)) = in_the_search {
        shots[steps[index] - 1].caption = format!("Tries {{new}}: {}.", fault.caption);
        Some(mark(
            Finding::at(steps[index], &fault.what),
            &run.tried[index],
            &fault,
        ))
    } else if let Some((index, fault)) = faults(&run.posed).next() {
        shots.push(Shot {
            stack: run.posed[index]
                .queens
                .iter()
                .map(|&it| board.cell(it))
                .collect(),
            caption: format!(
                "After the search, the trace tests {{new}}: {}.",
                fault.caption
            ),
            clash: None,
        });
        Some(mark(
            Finding::afterwards(shots.len(), &fault.what),
            &run.posed[index],
            &fault,
        ))
    } else {
        let check = unfinished_line.strip_prefix("check ");
        check.zip(fate).map(|(name, fate)| {
            Finding::at(
                0,
                format!("`{name}` was called with only one queen on the board, and {fate}"),
            )
        })
    };

    let step = finding.as_ref().map(|finding| finding.step);
    let mut recorder = Recorder::new(board, Pieces::Queens, shots.len(), 2, step);
    for shot in &shots {
        recorder.record(&shot.stack, &shot.caption, shot.clash);
    }
    Ok(Replay {
        title: format!("position(0, board) on the {board} board"),
        outcome: match (run.solved, fate) {
            (Some(answer), _) => format!("returned {answer}"),
            (None, Some(fate)) if !run.is_cut => fate.into(),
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
        film: recorder.finish(),
    })
}

impl Question {
    fn queen(&self) -> Square {
        self.queens[self.queens.len() - 1]
    }

    /// The earlier queens that attack the last one, each with the check that should say so.
    fn attacks(&self, side: usize) -> impl Iterator<Item = (Square, &'static str)> {
        let earlier = self.queens[..self.queens.len() - 1].iter();
        earlier.filter_map(move |&other| Some((other, check_for(side, other, self.queen())?)))
    }
}

impl<'a> Run<'a> {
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
                    self.posed.push(Question { queens, answers });
                } else {
                    let before = self.tried.last().map_or(&[][..], |last| &last.queens);
                    queens.splice(..0, before.get(..row)?.iter().copied());
                    self.tried.push(Question { queens, answers });
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// The steps to show, the number of the step for each try, and the counts.
    fn shots(&self, board: Board) -> (Vec<Shot>, Vec<usize>, Counts) {
        let (mut shots, mut steps, mut counts) = (Vec::new(), Vec::new(), Counts::default());
        let mut placed: Vec<Cell> = Vec::new();
        let mut back_up = |placed: &mut Vec<Cell>, shots: &mut Vec<Shot>, rows: usize| {
            while placed.len() > rows {
                let caption = format!(
                    "No square is left in row {}, so the queen above it is taken back.",
                    placed.len()
                );
                placed.pop();
                counts.backtracks += 1;
                let (stack, clash) = (placed.clone(), None);
                shots.push(Shot {
                    stack,
                    caption,
                    clash,
                });
            }
        };
        for question in &self.tried {
            let row = question.queen().row;
            back_up(&mut placed, &mut shots, row);
            let stack = [&placed[..], &[board.cell(question.queen())]].concat();
            let answers = self.written.iter().zip(&question.answers);
            let objectors = Vec::from_iter(answers.filter(|it| *it.1).map(|it| *it.0));
            let (caption, clash) = match objectors[..] {
                [check] => (format!("{check} refuses it"), Some(row)),
                [_, ..] => (format!("{} refuse it", objectors.join(" and ")), Some(row)),
                [] if question.answers.len() < self.written.len() => ("no answer".into(), None),
                [] => {
                    placed.clone_from(&stack);
                    counts.hops += 1;
                    ("no check finds a conflict".into(), None)
                }
            };
            let caption = format!("Tries {{new}}: {caption}.");
            shots.push(Shot {
                stack,
                caption,
                clash,
            });
            steps.push(shots.len());
        }
        if self.solved == Some(false) {
            back_up(&mut placed, &mut shots, 0);
        }
        (shots, steps, counts)
    }

    /// The first wrong answer to each of `questions` that got one, with its place among them.
    fn faults(
        &self,
        side: usize,
        questions: &[Question],
        fate: Option<&str>,
    ) -> impl Iterator<Item = (usize, Fault)> {
        let numbered = questions.iter().enumerate();
        numbered.filter_map(move |(index, it)| Some((index, self.fault(side, it, fate)?)))
    }

    fn fault(&self, side: usize, question: &Question, fate: Option<&str>) -> Option<Fault> {
        let queen = question.queen();
        if let Some(check) = self.written.get(question.answers.len()) {
            return Some(Fault {
                what: format!(
                    "`{check}` was called for the queen on {queen}, and {}",
                    fate?
                ),
                caption: format!("{check} gives no answer"),
                attacker: None,
                misleads_the_search: true,
            });
        }
        let attacker_for = |check| question.attacks(side).find(|&(_, owner)| owner == check);
        let mut answers = self.written.iter().zip(&question.answers);
        let (&check, _) = answers.find(|&(&check, &said)| said != attacker_for(check).is_some())?;
        let (what, attacker, misleads_the_search) = match (
            attacker_for(check),
            question.attacks(side).next(),
        ) {
            (Some((other, _)), _) => (
                format!(
                    "missed an attack: the queens on {other} and {queen} share one of its lines"
                ),
                Some(other),
                !question.answers.contains(&true),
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
        Some(Fault {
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
