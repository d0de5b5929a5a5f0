//! Runs a built trace under limits, and tells how it ended.

use std::fs;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use labs_course::{Error, Result};
use labs_files::text::one_line;
use labs_runner::harness::outcome::shorten;
use labs_runner::harness::process::{Ending as Exit, Finished, Interrupt};
use labs_runner::harness::suite::{Program, limits};

const FILE_VARIABLE: &str = "LABS_TRACE_FILE";
const RECORD_BYTES: u64 = 256 << 20;

/// More of a panic's message than this is not meant to be read.
const MESSAGE_CHARACTERS: usize = 300;

/// What a trace wrote.
#[derive(Debug)]
pub struct Recording {
    /// If the trace did not finish, its last line may be incomplete.
    pub text: String,
    pub ending: Ending,
}

/// How the run of a trace ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// Time ran out while the record was still growing.
    OutOfTime,
    /// Time ran out, and nothing was recorded in the second half of it.
    Stuck,
    /// It met a `todo!`, in this place.
    Unwritten(String),
    /// It died. The text completes a sentence that starts with "it".
    Crashed(String),
}

pub(super) fn record(
    program: &Program,
    arguments: &[String],
    limit: Duration,
    interrupt: Interrupt,
) -> Result<Recording> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("record");
    let began = Instant::now();
    let last_growth = Mutex::new((0, began));
    let note_growth = || {
        // Windows keeps the size up to date only for a file that is open.
        let opened = fs::File::open(&file).and_then(|file| file.metadata());
        let size = opened.map_or(0, |file| file.len());
        let mut last = last_growth.lock().expect("nothing here panics");
        if size > last.0 {
            *last = (size, Instant::now());
        }
        interrupt()
    };

    let (mut policy, supervision) = limits(limit.as_secs_f64().ceil() as u64, &note_growth);
    policy.file_bytes = RECORD_BYTES;
    let mut command = program.command(&policy, scratch.path())?;
    let run = supervision.run(command.args(arguments).env(FILE_VARIABLE, &file))?;
    let silence = last_growth.lock().expect("nothing here panics").1.elapsed();
    let ending = ending(&run, silence > began.elapsed() / 2);

    let bytes = fs::read(&file).map_err(|_| {
        Error::Request(format!(
            "the trace wrote no record; copy {}examples/ again from your handout\n{}",
            program.folder,
            shorten(&run.stderr)
        ))
    })?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    Ok(Recording { text, ending })
}

fn ending(run: &Finished, was_silent: bool) -> Ending {
    let crashed = |how: &str| Ending::Crashed(how.into());
    match run.ending {
        Exit::OutOfTime if was_silent => Ending::Stuck,
        Exit::OutOfTime | Exit::WroteTooMuch => Ending::OutOfTime,
        _ if run.overflowed_its_stack() => crashed(
            "overflowed the stack, probably in a recursion that never reaches its base case",
        ),
        Exit::Succeeded => Ending::Finished,
        _ if run.ran_out_of_memory() => crashed("ran out of memory"),
        _ => panic_in(&run.stderr).unwrap_or_else(|| crashed("ended the program")),
    }
}

fn panic_in(stderr: &str) -> Option<Ending> {
    let mut lines = stderr.rsplit_once(" panicked at ")?.1.lines();
    let place = one_line(lines.next()?.trim_end_matches(':')).replace('\\', "/");
    let message = one_line(lines.next().unwrap_or_default());
    if message.starts_with("not yet implemented") {
        return Some(Ending::Unwritten(place));
    }
    let message = String::from_iter(message.chars().take(MESSAGE_CHARACTERS));
    Some(Ending::Crashed(format!(
        "panicked at {place} with \"{message}\""
    )))
}
