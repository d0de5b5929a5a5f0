//! What is wrong with a course. Problems are gathered, so that its author hears of all in one run.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result, check_format};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    /// None if it concerns the whole file.
    pub line: Option<usize>,
    /// The cause, and the next step.
    pub text: String,
}

impl Problem {
    pub fn at(file: &str, line: usize, text: impl ToString) -> Problem {
        Problem {
            line: Some(line),
            ..Problem::in_file(file, text)
        }
    }

    pub fn in_file(file: &str, text: impl ToString) -> Problem {
        Problem {
            file: file.into(),
            line: None,
            text: text.to_string(),
        }
    }

    /// A problem on the first line of `source`, a TOML file, that has `word` as a key or a value.
    pub fn with_word(file: &str, source: &str, word: &str, text: impl ToString) -> Problem {
        let has_it = |line: &str| {
            let pieces = line.split(['"', '\'', '=', '{', ',']).map(str::trim);
            let mut names =
                pieces.flat_map(|piece| [piece, piece.split('.').next().unwrap_or(piece)]);
            names.any(|name| name == word)
        };
        Problem {
            line: source.lines().position(has_it).map(|index| index + 1),
            ..Problem::in_file(file, text)
        }
    }

    pub fn in_toml(file: &str, source: &str, error: &toml::de::Error) -> Problem {
        let offset = error.span().map_or(0, |span| span.start);
        Problem::at(file, line_at(source, offset), error.message())
    }

    /// What `make` gives, unless it finds problems: then an error with a line for each.
    pub fn refuse<T>(make: impl FnOnce(&mut Vec<Problem>) -> T) -> Result<T> {
        let mut problems = Vec::new();
        let made = make(&mut problems);
        problems.sort();
        problems.dedup();
        let Some((first, rest)) = problems.split_first() else {
            return Ok(made);
        };
        let rest: String = rest.iter().map(|problem| format!("\n{problem}")).collect();
        Err(Error::in_file(first.place(), first.text.clone() + &rest))
    }

    fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        match error {
            Error::File { file, problem } => Problem::in_file(&file, problem),
            other => Problem::in_file("the course", other),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.text)
    }
}

/// The line of `text` that the byte at `offset` is on, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

/// Reads a TOML file whose `format` may be up to `known`.
pub(super) fn read_toml<T: DeserializeOwned>(
    file: &str,
    source: &str,
    known: u32,
) -> Result<T, Problem> {
    #[derive(Deserialize)]
    struct Version {
        #[serde(default)]
        format: u32,
    }

    let unreadable = |error| Problem::in_toml(file, source, &error);
    let version: Version = toml::from_str(source).map_err(unreadable)?;
    check_format(file, version.format, known)?;
    toml::from_str(source).map_err(unreadable)
}

pub fn parse_rust(file: &str, source: &str) -> Result<syn::File, Problem> {
    syn::parse_file(source).map_err(|error| {
        let line = error.span().start().line;
        Problem::at(file, line, format!("{error}; make it compile first"))
    })
}
