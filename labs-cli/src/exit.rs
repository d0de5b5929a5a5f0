//! How a command ends, and the exit code for each ending.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

/// What a command found. An error means bad input, unless it is [`GaveUp`].
pub type Outcome = anyhow::Result<Verdict>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Answer = 0,
    No = 1,
    Unknown = 3,
}

const BAD_INPUT: u8 = 2;

impl Verdict {
    pub fn yes_if(yes: bool) -> Verdict {
        if yes { Verdict::Answer } else { Verdict::No }
    }
}

/// A command stopped without an answer. It is an error so that it also abandons the `-o` file.
#[derive(Debug)]
pub struct GaveUp(pub String);

impl Display for GaveUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for GaveUp {}

pub fn code(outcome: Outcome) -> ExitCode {
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        let error = match cause.downcast_ref() {
            Some(labs_course::Error::Io(error)) => Some(error),
            _ => cause.downcast_ref::<io::Error>(),
        };
        error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    ExitCode::from(match outcome {
        Ok(verdict) => verdict as u8,
        Err(error) if error.chain().any(is_closed_pipe) => Verdict::Answer as u8,
        Err(error) if error.is::<GaveUp>() => {
            remark(format_args!("no answer: {error}"));
            Verdict::Unknown as u8
        }
        Err(error) => {
            remark(format_args!("error: {error:#}"));
            BAD_INPUT
        }
    })
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if nobody is reading.
pub fn remark(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warnings: impl IntoIterator<Item: Display>) {
    for warning in warnings {
        remark(format_args!("warning: {warning}"));
    }
}

/// Ends a command whose whole result is `message`.
pub fn say(message: impl Display) -> Outcome {
    writeln!(io::stdout(), "{message}")?;
    Ok(Verdict::Answer)
}
