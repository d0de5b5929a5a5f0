//! The searches that can be replayed, and the arguments that each takes.

use crate::board::Board;
use crate::odometer::{self, StepFunction};
use crate::record::{Ending, Error};
use crate::replay::Replay;
use crate::{position, tour};

/// One of the labs' searches, on one board.
#[derive(Clone, Copy, Debug)]
pub struct Search(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Tour(Board),
    Position(usize),
    Odometer(usize, StepFunction),
}

impl Search {
    /// The search that a lab calls `name`, with the `arguments` that a student typed.
    pub fn new(name: &str, arguments: &[String]) -> Result<Search, Error> {
        let found = arguments.join(" ");
        let typed = found.to_lowercase();
        let (kind, advice) = match name {
            "tour" => (
                board(&typed, 5, tour::LONGEST_SIDE).map(Kind::Tour),
                format!(
                    "give rows and then columns, each from 1 to {}, like 5x6",
                    tour::LONGEST_SIDE
                ),
            ),
            "position" => (
                side(&typed, 8, position::LONGEST_SIDE).map(Kind::Position),
                format!(
                    "give the side of the board, from 1 to {}, like 8",
                    position::LONGEST_SIDE
                ),
            ),
            "odometer" => (
                odometer_kind(&typed),
                format!(
                    "give the side of the board, from 1 to {}, and then queen, knight or plain, \
                     like `4 knight`",
                    odometer::LONGEST_SIDE
                ),
            ),
            _ => return Err(Error::UnknownSearch(name.into())),
        };
        kind.map(Search).ok_or(Error::Arguments { found, advice })
    }

    /// The search that a lab calls `name`, in the case that the message of a failed test names.
    /// If it names none, this is the usual case.
    pub fn for_failure(name: &str, failure: &str) -> Result<Search, Error> {
        let call = failure.split_once("knights_tour(").unwrap_or_default().1;
        let case = match name {
            "tour" => call
                .split(')')
                .next()
                .unwrap_or_default()
                .replace(", ", "x"),
            "odometer" if failure.contains("Knight") => "knight".into(),
            _ => String::new(),
        };
        Search::new(name, &[case]).or_else(|_| Search::new(name, &[]))
    }

    /// What to pass to the lab's trace. The last is how many steps it may record.
    pub fn arguments(&self) -> Vec<String> {
        let line = match self.0 {
            Kind::Tour(Board { rows, cols }) => format!("{rows} {cols} {}", tour::MOST_PATHS),
            Kind::Position(side) => format!("{side} {}", position::MOST_TRIES),
            Kind::Odometer(side, stepper) => {
                format!("{} {side} {}", stepper.name(), odometer::MOST_STEPS)
            }
        };
        line.split(' ').map(String::from).collect()
    }

    /// Reads the `record` that the lab's trace wrote, and looks for the first wrong step.
    pub fn replay(&self, record: &str, ending: Ending) -> Result<Replay, Error> {
        match self.0 {
            Kind::Tour(board) => tour::replay(board, record, &ending),
            Kind::Position(side) => position::replay(side, record, &ending),
            Kind::Odometer(side, stepper) => odometer::replay(side, stepper, record, &ending),
        }
    }
}

/// Reads `5`, `5x6` or `5 6`. Nothing at all means a square board of the `usual` side.
fn board(typed: &str, usual: usize, longest: usize) -> Option<Board> {
    let typed = typed.trim();
    let (rows, cols) = match typed.split_once(['x', '×']).or(typed.split_once(' ')) {
        None if typed.is_empty() => return Some(Board::with_side(usual)),
        None => (typed, typed),
        Some(sides) => sides,
    };
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|it| (1..=longest).contains(it))
    };
    let (rows, cols) = (side(rows)?, side(cols)?);
    Some(Board { rows, cols })
}

fn side(typed: &str, usual: usize, longest: usize) -> Option<usize> {
    let board = board(typed, usual, longest)?;
    (board.rows == board.cols).then_some(board.rows)
}

fn odometer_kind(typed: &str) -> Option<Kind> {
    let stepper = |word: &str| StepFunction::named(word.trim_end_matches('s'));
    let (ways, rest): (Vec<&str>, Vec<&str>) =
        typed.split(' ').partition(|it| stepper(it).is_some());
    let stepper = match ways[..] {
        [] => StepFunction::Queens,
        [word] => stepper(word)?,
        _ => return None,
    };
    let side = side(&rest.join(" "), 4, odometer::LONGEST_SIDE)?;
    Some(Kind::Odometer(side, stepper))
}
