//! A heading such as `step,row,col`, which says where the lines below it keep their squares.

use super::found::ParseError;
use crate::typed::{excerpt, is_among, separator};

const STEPS: &str = "step move turn order visit";
const BOARDS: &str = "solution board tour answer";

/// Which field of a line holds what.
#[derive(Debug)]
pub(super) struct Heading {
    /// The fields of the step if there is one, then the row, then the column.
    wanted: Vec<usize>,
    width: usize,
    /// The field that numbers the boards, and what it held last.
    board: Option<(usize, String)>,
}

impl Heading {
    pub(super) fn read(line: &str) -> Option<Heading> {
        let fields = fields(line);
        let place = |names| fields.iter().position(|field| is_among(field, names));
        let (row, col) = (place("row").zip(place("col column"))).or(place("x").zip(place("y")))?;
        let step = place(STEPS);
        let wanted: Vec<usize> = step.into_iter().chain([row, col]).collect();
        let (width, board) = (fields.len(), place(BOARDS));
        let named = wanted.len() + usize::from(board.is_some());
        let board = board.map(|place| (place, String::new()));
        // With spaces between them, any other words make the line a title.
        (width == named || separator(line).is_some()).then_some(Heading {
            wanted,
            width,
            board,
        })
    }

    /// Tells whether a line of two numbers means what it would with no heading.
    pub(super) fn is_plain(&self) -> bool {
        !self.has_step() && (self.width != 2 || self.wanted == [0, 1])
    }

    pub(super) fn has_step(&self) -> bool {
        self.wanted.len() == 3
    }

    /// Tells whether `line` is of another board than the line before it.
    pub(super) fn opens_board(&mut self, line: &str) -> bool {
        self.board.as_mut().is_some_and(|(place, last)| {
            let board = fields(line).get(*place).copied().unwrap_or_default();
            std::mem::replace(last, board.into()) != board
        })
    }

    /// The wanted fields of `line`, in their usual order, if it has a field for each heading.
    pub(super) fn select(&self, line: &str) -> Option<String> {
        let all = Vec::from_iter(line.split([',', ';']));
        let fields = Some(fields(line))
            .filter(|fields| fields.len() > 1)
            .unwrap_or(all);
        let wanted = || self.wanted.iter().map(|&place| fields[place]);
        let is_bare = |field: &str| !field.contains(['(', '[', '{']);
        let fits = fields.len() == self.width && wanted().all(is_bare);
        fits.then(|| wanted().collect::<Vec<_>>().join(" "))
    }
}

/// A heading such as `step,row`, under which two numbers are no square.
pub(super) struct HalfHeading {
    line: usize,
    text: String,
    width: usize,
    missing: &'static str,
}

impl HalfHeading {
    /// Reads a line that is no [`Heading`].
    pub(super) fn read(line: usize, text: &str) -> Option<HalfHeading> {
        let fields = fields(text);
        let place = |names| fields.iter().position(|field| is_among(field, names));
        let is_other = |field: &&&str| is_among(field, STEPS) || is_among(field, "id no number");
        let others = fields.iter().filter(is_other).count();
        // Beside a field that is known, another may be named more freely.
        let could_be = |at: usize, axis: &str, names: &str| {
            let field = fields
                .get(at)
                .map(|field| field.to_lowercase())
                .unwrap_or_default();
            field.contains(axis) || field.contains("queen") || is_among(&field, names)
        };
        let missing = match (place("row"), place("col column")) {
            (Some(row), None) if !could_be(row + 1, "col", "c y j q file pos position") => "column",
            (None, Some(col))
                if !could_be(col.wrapping_sub(1), "row", "r x i q rank line index") =>
            {
                "row"
            }
            (None, None) if fields.iter().any(|field| field.contains(' ')) => return None,
            (None, None) if place(STEPS).is_some() && fields.len() < others + 2 => {
                if place("x r i rank").is_some() {
                    "column"
                } else {
                    "row"
                }
            }
            _ => return None,
        };
        // With spaces between them, any other words make the line a title.
        let is_known = |field: &&str| is_other(&field) || is_among(field, "row col column x y");
        let is_heading =
            fields.len() > 1 && (separator(text).is_some() || fields.iter().all(is_known));
        is_heading.then(|| HalfHeading {
            line,
            text: excerpt(text),
            width: fields.len(),
            missing,
        })
    }

    /// Refuses a `line` whose square would be made of the numbers in two of its fields.
    pub(super) fn check(&self, line: &str) -> Result<(), ParseError> {
        let fields = fields(line);
        let numbers = fields.iter().filter(|field| field.parse::<f64>().is_ok());
        if fields.len() != self.width || numbers.count() < 2 {
            return Ok(());
        }
        let HalfHeading { line, missing, .. } = *self;
        Err(ParseError::HalfAHeading {
            line,
            text: self.text.clone(),
            missing,
        })
    }
}

/// The fields of a line, without the empty ones at either end.
fn fields(line: &str) -> Vec<&str> {
    let Some(separator) = separator(line) else {
        return line.split_whitespace().collect();
    };
    let fields = line.trim_matches([separator, ' ']).split(separator);
    let wrapping = [' ', '"', '(', ')', '[', ']'];
    fields.map(|field| field.trim_matches(wrapping)).collect()
}
