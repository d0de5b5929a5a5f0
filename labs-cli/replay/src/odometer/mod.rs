//! Replays the student's odometer.
//!
//! Each line of the record is `step WAY DIGITS -> GOES_ON DIGITS`: one call, with the configuration
//! before and after it. Lines that start with `pose` are calls that were made after the search.
//!
//! A *hop* is a call that goes on, and a *backtrack* is one that carries into an earlier digit.

mod fault;

use self::fault::{WrongCall, fault};
use crate::board::{Board, Cell, Square};
use crate::record::{self, Ending, Error};
use crate::replay::{Counts, Finding, Replay};
use crate::timeline::{Pieces, Recorder, Timeline};

pub(crate) const LONGEST_SIDE: usize = 8;

/// Enough for the whole search for five queens.
pub(crate) const MOST_STEPS: usize = 100_000;

/// The search that is run for comparison stops after this many hops.
const MOST_COMPARED_HOPS: u64 = 3_000_000;

/// Which of the student's functions steps the odometer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepFunction {
    Plain,
    Queens,
    Knights,
}

struct Call {
    stepper: StepFunction,
    before: Vec<usize>,
    /// Whether it goes on, and the digits that it left. `None` if it never returned.
    answer: Option<(bool, Vec<usize>)>,
}

pub(crate) fn replay(
    side: usize,
    stepper: StepFunction,
    record: &str,
    ending: &Ending,
) -> Result<Replay, Error> {
    let (lines, unfinished_line) = record::lines(record)?;
    // A student who has written only `advance` can still trace that.
    let (failure, note) = match ending {
        Ending::Unwritten(place) if unfinished_line.starts_with("pose ") => (
            None,
            Some(format!(
                "the function with a `todo!` at {place} was not tried."
            )),
        ),
        _ => (ending.failure()?, None),
    };
    let (mut steps, mut posed) = (Vec::new(), Vec::new());
    for line in lines.chain(
        failure
            .filter(|_| !unfinished_line.is_empty())
            .map(|_| unfinished_line),
    ) {
        match Call::read(side, line) {
            Some(("step", call)) => steps.push(call),
            Some(("pose", call)) => posed.push(call),
            _ => return Err(record::unreadable(line)),
        }
    }

    let board = Board::with_side(side);
    let calls = Vec::from_iter(steps.iter().chain(&posed));
    let first_fault = (0..calls.len()).find_map(|at| Some((at, fault(&calls, at, failure)?)));
    let mut shown = Vec::from_iter(steps.iter().map(|call| (call, "Looks at")));
    let finding = first_fault.map(|(index, WrongCall { what, pieces })| {
        let finding = if index < steps.len() {
            Finding::at(index + 1, what)
        } else {
            shown.push((calls[index], "After the search, the trace tests"));
            Finding::afterwards(shown.len(), what)
        };
        let cells = calls[index].cells(board);
        let marks = pieces.into_iter();
        marks.fold(finding, |it, (place, label)| it.mark(cells[place], label))
    });

    let mut yours = Counts::default();
    for call in &steps {
        match &call.answer {
            Some((true, after)) => count(&mut yours, call.stepper, &call.before, after),
            Some((false, _)) => yours.finished = true,
            None => {}
        }
    }
    Ok(Replay {
        title: format!("{} on the {board} board", stepper.function()),
        outcome: match (steps.last().map(|call| &call.answer), failure) {
            (Some(None), Some(failure)) => failure.into(),
            _ if yours.finished => "ran from all zeros until it gave false".into(),
            _ => "was still running when the trace stopped it".into(),
        },
        yours,
        others: comparisons(side, stepper),
        timeline: timeline(
            board,
            stepper,
            &shown,
            finding.as_ref().map(|finding| finding.step),
        ),
        finding,
        notes: Vec::from_iter(note),
    })
}

impl StepFunction {
    pub fn named(name: &str) -> Option<StepFunction> {
        let all = [
            StepFunction::Plain,
            StepFunction::Queens,
            StepFunction::Knights,
        ];
        all.into_iter().find(|stepper| stepper.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            StepFunction::Plain => "plain",
            StepFunction::Queens => "queen",
            StepFunction::Knights => "knight",
        }
    }

    fn function(self) -> &'static str {
        match self {
            StepFunction::Plain => "`advance`",
            StepFunction::Queens => "`skip_ahead` for queens",
            StepFunction::Knights => "`skip_ahead` for knights",
        }
    }

    /// The place of the first piece that conflicts with an earlier one, and of that one.
    fn first_conflict(self, digits: &[usize]) -> Option<(usize, usize)> {
        let side = digits.len();
        let conflicts = |&(a, b): &(usize, usize)| {
            let (a, b) = (square(side, digits[a]), square(side, digits[b]));
            let (rows, cols) = a.distance(b);
            match self {
                StepFunction::Plain => false,
                StepFunction::Queens => rows == 0 || cols == 0 || rows == cols,
                StepFunction::Knights => a == b || a.is_a_hop_from(b),
            }
        };
        (0..side)
            .flat_map(|later| (0..later).map(move |earlier| (later, earlier)))
            .find(conflicts)
    }

    /// The place of the digit that should go up.
    fn pivot(self, digits: &[usize]) -> usize {
        self.first_conflict(digits)
            .map_or(digits.len() - 1, |(later, _)| later)
    }
}

impl Call {
    fn read(side: usize, line: &str) -> Option<(&str, Call)> {
        let digits = |text| record::numbers(text).filter(|digits| digits.len() == side);
        let (question, answer) = line.split_once(" ->")?;
        let (kind, rest) = record::first_word(question);
        let (stepper, before) = record::first_word(rest);
        let answer = match record::first_word(answer.trim_start()) {
            ("", _) => None,
            (goes_on, after) => Some((goes_on.parse().ok()?, digits(after)?)),
        };
        let (stepper, before) = (StepFunction::named(stepper)?, digits(before)?);
        Some((
            kind,
            Call {
                stepper,
                before,
                answer,
            },
        ))
    }

    fn cells(&self, board: Board) -> Vec<Cell> {
        let cell = |&digit| board.cell(square(board.rows, digit));
        self.before.iter().map(cell).collect()
    }
}

/// The odometer numbers the squares from the bottom left. A number that is too large is put below
/// the board.
fn square(side: usize, digit: usize) -> Square {
    Square {
        row: (side - 1).checked_sub(digit / side).unwrap_or(side),
        col: digit % side,
    }
}

/// The configuration in which the digit at `place` has gone up, unless that ends the search.
fn raised(digits: &[usize], place: usize) -> Option<Vec<usize>> {
    raised_up_to(digits, place, digits.len() * digits.len() - 1)
}

/// The same, on an odometer whose digits carry once they have reached `last`.
fn raised_up_to(digits: &[usize], place: usize, last: usize) -> Option<Vec<usize>> {
    let place = digits[..=place].iter().rposition(|&digit| digit < last)?;
    let mut next = digits.to_vec();
    next[place] += 1;
    next[place + 1..].fill(0);
    Some(next)
}

fn count(counts: &mut Counts, stepper: StepFunction, before: &[usize], after: &[usize]) {
    let pivot = stepper.pivot(before);
    counts.hops += 1;
    counts.backtracks += u64::from(before[..pivot] != after[..pivot]);
}

fn comparisons(side: usize, stepper: StepFunction) -> Vec<(&'static str, Counts)> {
    let configurations = |digits: usize| ((side * side) as u64).pow(digits as u32);
    let plain = Counts {
        hops: configurations(side) - 1,
        backtracks: configurations(side - 1) - 1,
        finished: true,
    };
    let stepper = if stepper == StepFunction::Plain {
        StepFunction::Queens
    } else {
        stepper
    };
    let (mut skipping, mut digits) = (Counts::default(), vec![0; side]);
    while skipping.hops < MOST_COMPARED_HOPS {
        let Some(next) = raised(&digits, stepper.pivot(&digits)) else {
            skipping.finished = true;
            break;
        };
        count(&mut skipping, stepper, &digits, &next);
        digits = next;
    }
    vec![
        ("a plain odometer", plain),
        ("one that skips ahead", skipping),
    ]
}

fn timeline(
    board: Board,
    stepper: StepFunction,
    shown: &[(&Call, &str)],
    finding: Option<usize>,
) -> Timeline {
    // A question that was posed afterwards may be about the other piece.
    let pieces = match shown.last().map_or(stepper, |(call, _)| call.stepper) {
        StepFunction::Knights => Pieces::Knights,
        _ => Pieces::Queens,
    };
    let mut recorder = Recorder::new(board, pieces, shown.len(), board.rows, finding);
    for (call, verb) in shown {
        let conflict = call
            .stepper
            .first_conflict(&call.before)
            .map(|(later, _)| later);
        let remark = match (conflict, call.stepper) {
            (Some(later), _) => format!(": piece {} conflicts with an earlier one", later + 1),
            (None, StepFunction::Plain) => String::new(),
            (None, _) => ": no two pieces conflict".into(),
        };
        recorder.record(
            &call.cells(board),
            &format!("{verb} {{digits}}{remark}."),
            conflict,
        );
    }
    recorder.finish().with_numbered_squares()
}
