//! The verdict on a tour, in words, as JSON and as a picture.

use std::fmt;
use std::io::Write;

use board_diagram::Colour;
use knights::{Board, Location};
use serde_json::json;

use super::{Origin, VerifyError};
use crate::output::{Format, is_drawable, picture};
use crate::point::{Point, area};

/// What [`verify_all`](super::verify_all) found. `Display` says it in two lines: the verdict, and
/// how the file was read. Squares are named there as the file names them.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) board: Board,
    pub(super) form: Form,
    /// The line that the tour starts on.
    pub(super) line: usize,
    /// What else there is to say of how it was read.
    pub(super) aside: &'static str,
    /// Where the file's rows and columns count from. The squares below count from 0.
    pub(super) origin: Origin,
    /// The file named its start again after the last step.
    pub(super) repeats_start: bool,
    /// The steps before any fault; all of them if the board can be drawn.
    pub(super) first_steps: Vec<Point>,
    /// The last step before any fault.
    pub(super) last: Point,
    pub(super) fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Grid { first_number: Origin },
    Pairs { board_is_inferred: bool },
    Chess { board_is_inferred: bool },
    SquareNumbers { first_number: Origin },
}

/// The first step that breaks a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Counts from 1. A path that is too short is at fault on the step that it lacks.
    pub step: u64,
    /// The line of the file that has the step, counting from 1.
    pub line: Option<usize>,
    pub(super) square: Option<Point>,
}

/// The rule that a step breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    OffTheBoard,
    NotAHop,
    /// It returns to a square of an earlier step.
    Repeat,
    /// The path ends before it, with squares unvisited.
    TooShort,
    /// No square of a grid has its number, though some have higher ones.
    MissingNumber,
    /// Two or more squares of a grid have its number.
    SharedNumber,
    /// In a list of moves, it does not start where the move before it ended.
    Disconnected,
}

impl Report {
    /// The board that the tour was checked against.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The first fault, or `None` if the tour is valid.
    pub fn fault(&self) -> Option<Fault> {
        self.fault
    }

    /// Tells whether the tour is valid and ends one hop from its start.
    pub fn is_closed(&self) -> bool {
        self.fault.is_none() && self.first_steps[0].is_a_hop_from(self.last)
    }

    /// About how much memory it takes, counted in squares.
    pub(super) fn held_squares(&self) -> usize {
        self.first_steps.len() + size_of::<Report>() / size_of::<Point>()
    }

    /// How the file was read, as a sentence.
    pub fn reading(&self) -> String {
        let mut how = match self.form {
            Form::Grid { first_number } => format!("a grid numbered from {}", first_number as u8),
            Form::Pairs { .. } => format!("rows and columns counted from {}", self.origin as u8),
            Form::Chess { .. } => "chess notation".into(),
            Form::SquareNumbers { first_number: from } => {
                format!("squares numbered row by row from {}", from as u8)
            }
        };
        if self.repeats_start {
            how += ", with the start named again at the end";
        }
        if let Form::Pairs { board_is_inferred } | Form::Chess { board_is_inferred } = self.form
            && board_is_inferred
        {
            how += ", on the smallest board that fits, as no size was given";
        }
        format!("Read as {how}{}.", self.aside)
    }

    /// Merges the `next` tour of the file into this report, if that is a later stage of this one,
    /// or the same again in another form.
    pub(super) fn absorb(&mut self, next: &Report) -> bool {
        let [is_grid, next_is_grid] =
            [self.form, next.form].map(|f| matches!(f, Form::Grid { .. }));
        let [fault, next_fault] = [self.fault, next.fault].map(|f| f.map(|f| (f.kind, f.step)));
        let goes_on = self.board == next.board && next.first_steps.starts_with(&self.first_steps);
        if goes_on && is_grid && next_is_grid && matches!(fault, Some((FaultKind::TooShort, _))) {
            *self = next.clone();
            self.aside = ", which continues the unfinished one above it";
        } else if goes_on && is_grid != next_is_grid && fault == next_fault {
            self.aside = "; the file gives it twice, as a grid and as a list";
        } else {
            return false;
        }
        true
    }

    /// `{"valid", "closed", "fault", "rows", "cols"}`, on one line.
    pub fn to_json(&self) -> String {
        let fault = self.fault.map(|fault| {
            json!({
                "kind": fault.kind,
                "step": fault.step,
                "line": fault.line,
                "square": fault.square.map(|at| [at.row, at.col]),
                "message": self.explain(fault),
            })
        });
        let (valid, closed) = (fault.is_none(), self.is_closed());
        let (fault, rows, cols) = (json!(fault), self.board.rows(), self.board.cols());
        format!(
            r#"{{"valid":{valid},"closed":{closed},"fault":{fault},"rows":{rows},"cols":{cols}}}"#
        )
    }

    /// Draws the path as far as its first fault, and the fault in red.
    pub fn to_svg(&self) -> Result<String, VerifyError> {
        if !is_drawable(self.board) {
            return Err(VerifyError::TooLargeToDraw(self.board));
        }
        // The picture's axes count from 0, whatever the file does.
        let mut picture = picture::captioned(self.board, &self.as_drawn().verdict());
        let path: Vec<Location> = self.first_steps.iter().map(|at| at.location()).collect();
        let blamed = self.blamed_squares();
        for square in &blamed {
            picture.highlight(square.location(), Colour::RED);
        }
        let wrong = self.fault.and_then(|fault| fault.square);
        let wrong = wrong.filter(|at| at.is_on(self.board)).map(Point::location);
        match (path.last(), wrong) {
            (Some(&last), Some(wrong)) => picture.dashed_line(last, wrong, Colour::RED),
            (Some(&last), _) if self.is_closed() => {
                picture.dashed_line(last, path[0], Colour::GREY)
            }
            _ => {}
        }
        picture::draw_path(&mut picture, self.board, &path, self.fault.is_none());
        if let Some(wrong) = wrong.filter(|wrong| !path.contains(wrong)) {
            picture.label(wrong, &(path.len() + 1).to_string(), Colour::RED);
        }
        Ok(picture.to_string())
    }

    fn as_drawn(&self) -> Report {
        let form = match self.form {
            Form::Chess { board_is_inferred } => Form::Pairs { board_is_inferred },
            form => form,
        };
        Report {
            form,
            origin: Origin::Zero,
            ..self.clone()
        }
    }

    /// The squares that a short path missed, or else the last one on the board that a path reached.
    fn blamed_squares(&self) -> Vec<Point> {
        let Some(fault) = self.fault else {
            return Vec::new();
        };
        if fault.kind == FaultKind::TooShort {
            let cols = self.board.cols() as i64;
            let all = (0..area(self.board) as i64).map(|n| Point::new(n / cols, n % cols));
            return all.filter(|at| !self.first_steps.contains(at)).collect();
        }
        let on_board = fault.square.filter(|at| at.is_on(self.board));
        Vec::from_iter(on_board.or(self.first_steps.last().copied()))
    }

    fn verdict(&self) -> String {
        let board = self.board;
        if let Some(fault) = self.fault {
            return format!("Not a tour of the {board} board: {}.", self.explain(fault));
        }
        let kind = if self.is_closed() { "closed" } else { "open" };
        let (start, end) = (self.name(self.first_steps[0]), self.name(self.last));
        format!("A valid {kind} tour of the {board} board, from {start} to {end}.")
    }

    fn explain(&self, fault: Fault) -> String {
        let mut step = format!("step {}", fault.step);
        if let Form::Grid { first_number } = self.form
            && first_number == Origin::Zero
        {
            step += &format!(" (numbered {})", fault.step - 1);
        }
        if let Some(line) = fault.line {
            step += &format!(", on line {line},");
        }
        let last = self.name(self.last);
        let square = fault.square.map(|at| self.name(at)).unwrap_or_default();
        match fault.kind {
            FaultKind::OffTheBoard => format!("{step} goes to {square}, which is off the board"),
            FaultKind::NotAHop => {
                format!("{step} goes from {last} to {square}, which is not a knight's hop")
            }
            FaultKind::Repeat => {
                let mut earlier = self.first_steps.iter();
                match earlier.position(|&at| Some(at) == fault.square) {
                    Some(at) => {
                        format!("{step} returns to {square}, the square of step {}", at + 1)
                    }
                    None => format!("{step} returns to {square}, which was visited before"),
                }
            }
            FaultKind::TooShort => {
                let (done, squares) = (fault.step - 1, area(self.board));
                format!("there is no {step}, so it visits only {done} of the {squares} squares")
            }
            FaultKind::MissingNumber => format!("no square has {step}, though later steps follow"),
            FaultKind::SharedNumber => format!("{step} is at {square} and on another square too"),
            FaultKind::Disconnected => {
                format!("{step} starts from {square}, but the move before it ended on {last}")
            }
        }
    }

    fn name(&self, square: Point) -> String {
        if let Form::Chess { .. } = self.form {
            let rank = self.board.rows() as i64 - square.row;
            return format!("{}{rank}", char::from(b'a' + square.col as u8));
        }
        let written = square + Point::new(1, 1) * self.origin as i64;
        format!("({}, {})", written.row, written.col)
    }
}

/// Writes the verdicts on the tours of one file: in words, as a line of JSON each, or as a picture
/// of the only one.
pub fn write_reports(
    out: &mut dyn Write,
    format: Format,
    reports: &[Report],
) -> Result<(), VerifyError> {
    match (format, reports) {
        (Format::Svg, [only]) => write!(out, "{}", only.to_svg()?)?,
        (Format::Svg, _) => return Err(VerifyError::SeveralToDraw(reports.len())),
        (Format::Json, _) => {
            for report in reports {
                writeln!(out, "{}", report.to_json())?;
            }
        }
        (_, [only]) => writeln!(out, "{only}")?,
        _ => {
            for (number, report) in (1..).zip(reports) {
                writeln!(out, "{number}. {report}")?;
            }
            let faulty = reports.iter().filter(|report| report.fault.is_some());
            writeln!(out, "Faulty tours: {} of {}", faulty.count(), reports.len())?;
        }
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.verdict(), self.reading())
    }
}
