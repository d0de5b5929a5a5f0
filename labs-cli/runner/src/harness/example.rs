//! What one of a lab's examples printed, or why it gave nothing.

use std::time::Duration;

use labs_course::Output;

use super::outcome::{shorten, why_it_crashed};
use super::panic::{TestLines, split_at_panic, tidy_panic};
use super::process::{Ending, Finished};

pub type ExampleResult = Result<String, NoOutput>;

/// Why an example gave nothing. The text is whatever the compiler or the program said.
#[derive(Debug)]
pub enum NoOutput {
    NeedsParts(Vec<String>),
    Uncompiled(String),
    OutOfTime(Duration),
    GaveUp(String),
    Panicked(String),
    Crashed(String),
}

/// Reads a run that was allowed `limit`.
pub fn example_result(run: &Finished, limit: Duration) -> ExampleResult {
    Err(match run.ending {
        Ending::Succeeded => return Ok(shorten(&run.stdout)),
        Ending::OutOfTime => NoOutput::OutOfTime(limit),
        Ending::Exited => NoOutput::GaveUp(shorten(&run.stderr)),
        Ending::Panicked => NoOutput::Panicked(shorten(&tidy_panic(
            split_at_panic(&run.stderr).1,
            &TestLines::default(),
        ))),
        Ending::Aborted | Ending::Killed | Ending::WroteTooMuch | Ending::OutOfMemory => {
            NoOutput::Crashed(why_it_crashed(run).into())
        }
    })
}

impl NoOutput {
    /// Such as "no 10×10 tour: the code panicked".
    pub fn in_words(&self, output: &Output) -> String {
        let cause = match self {
            NoOutput::NeedsParts(parts) => format!(": it needs {}", parts.join(", ")),
            NoOutput::Uncompiled(_) => ": the code does not compile".into(),
            NoOutput::OutOfTime(limit) => format!(" within {} s", limit.as_secs_f64()),
            NoOutput::GaveUp(_) => ": the program gave up".into(),
            NoOutput::Panicked(_) => ": the code panicked".into(),
            NoOutput::Crashed(_) => ": the code crashed".into(),
        };
        format!("no {}{cause}", output.title)
    }

    fn details(&self) -> &str {
        match self {
            NoOutput::NeedsParts(_) | NoOutput::OutOfTime(_) => "",
            NoOutput::Uncompiled(text)
            | NoOutput::GaveUp(text)
            | NoOutput::Panicked(text)
            | NoOutput::Crashed(text) => text,
        }
    }
}

/// What a document shows of `result`.
pub fn shown_output(output: &Output, result: ExampleResult) -> String {
    result.unwrap_or_else(|cause| {
        let text = format!("({})\n\n{}", cause.in_words(output), cause.details());
        text.trim_end().into()
    })
}
