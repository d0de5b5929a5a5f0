//! The one reader of boards and lists, which either uses each number and mark, or recognises it as
//! a label.
//!
//! | Step | Module |
//! |---|---|
//! | Bytes become normalised lines | `source` |
//! | A line by itself is a row of fields, or a phrase with squares and sizes in it | `classify`, `row`, `pattern`, `phrase` |
//! | The lines around it resolve what is ambiguous | `context`, `heading` |
//! | A state machine adds it to the rows or to the list before it | `parser`, `list_builder` |
//! | Rows become grids, or lines of numbers | `grid_builder`, `frame`, `table` |
//!
//! None of them knows the rules of a game.

mod classify;
mod context;
mod fold;
mod found;
mod frame;
mod grid_builder;
mod heading;
mod list_builder;
mod parser;
mod pattern;
mod phrase;
mod row;
mod source;
mod table;
mod tokens;

use std::io::Read;

pub use found::{Form, Found, ParseError};
use grid_builder::GridBuilder;
use parser::Parser;
use source::Source;

/// A text is refused when this many bytes in a row hold no square and no row. A line that is not
/// blank counts as `LINE_BYTES` more, for the time that it takes.
const MOST_IDLE_BYTES: usize = 64_000_000;
const LINE_BYTES: usize = 64;

/// Yields what a text holds, and stops after the first error.
///
/// Takes time in proportion to the text. It holds four bytes for each square of a grid, and only a
/// part of a long list.
///
/// ```
/// # use board_diagram::{Form, Reader};
/// let text = "n = 10\nMy queens: (0, 1), (1, 3)\nTook 2 ms";
/// let is_queen = |mark: &str| ["Q", "."].contains(&mark).then_some(mark == "Q");
/// let found = Reader::new(text.as_bytes(), &is_queen).next().unwrap().unwrap();
/// assert_eq!((found.line, found.size), (2, Some((10, 10))));
/// assert!(matches!(found.form, Form::Squares(squares) if squares.len() == 2));
/// ```
pub struct Reader<'a, R, T> {
    input: Option<R>,
    source: Source,
    parser: Parser<'a, T>,
    idle_bytes: usize,
    failure: Option<ParseError>,
}

impl<'a, R: Read, T> Reader<'a, R, T> {
    /// `cell` gives the meaning of a mark on a grid, or `None` if it is not a valid mark for a square.
    pub fn new(input: R, cell: &'a dyn Fn(&str) -> Option<T>) -> Self {
        Reader {
            input: Some(input),
            source: Source::default(),
            parser: Parser::new(GridBuilder::new(cell)),
            idle_bytes: 0,
            failure: None,
        }
    }

    /// The rows and columns that the text has last stated, as by `n = 8` or `8x10`.
    pub fn size(&self) -> Option<(usize, usize)> {
        self.parser.size()
    }

    /// Tells whether the text is JSON with this program's keys.
    pub fn is_json(&self) -> bool {
        self.source.json.is_some()
    }

    fn read_more(&mut self, mut input: R) -> Result<(), ParseError> {
        let (source, parser) = (&mut self.source, &mut self.parser);
        let is_first = source.lines_ended == 0;
        let bytes = source.fill(&mut input)?;
        if bytes == 0 {
            let is_open = source.json.as_ref().is_some_and(|json| json.depth > 0);
            return if is_open {
                Err(ParseError::UnclosedJson)
            } else {
                parser.finish()
            };
        }
        parser.grid_builder.marks.is_json = source.json.is_some();
        if is_first && !parser.grid_builder.marks.is_numbered {
            parser.grid_builder.marks.look_for_digit_rows(source.rest());
        }
        let mut last_used = parser.last_used();
        self.idle_bytes += bytes;
        while !source.rest().is_empty() && self.idle_bytes <= MOST_IDLE_BYTES {
            if parser.expects_plain_squares() {
                source.take_plain_squares(|line, square| parser.list.add(line, square));
            }
            let number = source.lines_ended + 1;
            if !source.rest().is_empty() {
                let (line, ahead) = source.next_line();
                parser.accept(number, line, ahead)?;
                self.idle_bytes += LINE_BYTES * usize::from(!line.trim_ascii().is_empty());
            }
            if parser.last_used() > last_used || parser.last_used() == number {
                (last_used, self.idle_bytes) = (parser.last_used(), 0);
            }
        }
        if self.idle_bytes > MOST_IDLE_BYTES {
            return Err(ParseError::Endless {
                line: last_used + 1,
            });
        }
        if parser.list.can_pass_on() {
            parser.pass_on_list();
        }
        self.input = Some(input);
        Ok(())
    }
}

impl<R: Read, T> Iterator for Reader<'_, R, T> {
    type Item = Result<Found<T>, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(input) = self.input.take_if(|_| self.parser.found.is_empty()) {
            self.failure = self.read_more(input).err();
        }
        let found = self.parser.found.pop_front();
        found.map(Ok).or_else(|| self.failure.take().map(Err))
    }
}
