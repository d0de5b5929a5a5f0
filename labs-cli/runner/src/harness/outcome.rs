//! What became of a test, and of a part.

use labs_files::text::printable;
use serde::{Deserialize, Serialize};

use super::panic::{TestLines, is_todo, split_at_panic, tidy_panic};
use super::process::{Ending, Finished};

/// How many lines of a failure, or of what a student's code printed, are shown.
const SHOWN_LINES: usize = 60;
const SHOWN_COLUMNS: usize = 300;

/// More output than this was not meant to be read.
const FLOOD_BYTES: u64 = 1 << 20;

/// A test may write these to standard error: the call that it is about to make, and then what to
/// tell the student if that call does not return in time.
const RUNNING: &str = "[running] ";
const IF_TOO_SLOW: &str = "[if too slow] ";

/// The advice for a timeout, where nothing more is known.
pub const IF_ENDLESS: &str = "Look for a loop that never ends.";

const IF_ASLEEP: &str = "Look for a lock that is taken twice, or for a thread that waits for a message which never comes.";

const BY_THE_SANDBOX: &str = "The sandbox stopped this. A test may write only in its own folder and its temporary \
     folder, so use a plain name such as \"debug.log\". It may read only the lab's data, and may not \
     use the network or start programs.";

/// How Rust shows the errors that the sandbox gives.
const REFUSALS: [&str; 5] = [
    "PermissionDenied",
    "(os error 13)",
    "code: 38,",
    "(os error 38)",
    "NetworkUnreachable",
];

/// Characters that look like a space, or like nothing.
const INVISIBLE: [(char, &str); 9] = [
    ('\t', "a tab"),
    ('\u{a0}', "a no-break space"),
    ('\u{ad}', "a soft hyphen"),
    ('\u{2009}', "a thin space"),
    ('\u{200b}', "a zero-width space"),
    ('\u{200d}', "a zero-width joiner"),
    ('\u{202f}', "a narrow no-break space"),
    ('\u{3000}', "a wide space"),
    ('\u{feff}', "a byte order mark"),
];

/// The status of a part, or of one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    NotStarted,
    Blocked,
    TimedOut,
    Crashed,
    BuildFailed,
    Refused,
}

impl Status {
    pub fn in_words(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Failed => "failed",
            Status::NotStarted => "not started",
            Status::Blocked => "blocked",
            Status::TimedOut => "timed out",
            Status::Crashed => "crashed",
            Status::BuildFailed => "does not compile",
            Status::Refused => "refused",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub test: String,
    /// Passed, failed, timed out or crashed.
    pub status: Status,
    /// What went wrong, for the student to read.
    pub explanation: String,
    /// What the student's code printed.
    pub printed: String,
    /// The file of the first panic.
    pub panicked_in: Option<String>,
    /// Whether that panic was a `todo!`.
    pub met_todo: bool,
    pub is_hidden: bool,
    /// What it counts for among the tests of its part.
    pub weight: f64,
    /// Whether it failed on something that the sandbox refused.
    pub met_sandbox: bool,
}

impl Outcome {
    /// Judges a run of one test. It passes only if it `ran_to_its_end`, whatever else it claims.
    /// `if_too_slow` is the advice for a timeout, unless the test gives its own.
    pub fn judge(
        test: &str,
        run: &Finished,
        ran_to_its_end: bool,
        seconds: u64,
        if_too_slow: &str,
        test_lines: &TestLines,
    ) -> Outcome {
        let (stderr, call, advice) = take_notes(&run.stderr);
        let (mut before_panic, panic) = split_at_panic(&stderr);
        let message = panic.lines().nth(1).unwrap_or_default();
        let during = call
            .map(|call| format!("In the call {call}:\n"))
            .unwrap_or_default();
        // Wine leaves a process hanging once its stack has overflowed.
        let ending = match run.ending {
            Ending::OutOfTime if run.overflowed_its_stack() => Ending::Aborted,
            other => other,
        };
        let (status, explanation) = match ending {
            // Nothing is earned by the panic of a `todo!`.
            Ending::Succeeded
                if ran_to_its_end
                    && should_panic(&run.stdout, test)
                    && message.starts_with("not yet") =>
            {
                (Status::Failed, tidy_panic(panic, test_lines))
            }
            Ending::Succeeded if ran_to_its_end => (Status::Passed, String::new()),
            Ending::Succeeded if is_missing(&run.stdout, test) => (
                Status::Failed,
                "This test is missing from the program. Keep the modules that the starter has."
                    .into(),
            ),
            Ending::OutOfTime if run.was_asleep => (
                Status::TimedOut,
                format!(
                    "{during}It was waiting, and doing no work, for over {seconds} s. {IF_ASLEEP}"
                ),
            ),
            Ending::OutOfTime if run.printed_bytes > FLOOD_BYTES => (
                Status::TimedOut,
                format!(
                    "{during}It was still printing after {seconds} s. Look for an endless loop around a print."
                ),
            ),
            Ending::OutOfTime => (
                Status::TimedOut,
                format!(
                    "{during}It was still running after {seconds} s. {}",
                    advice.unwrap_or(if_too_slow)
                ),
            ),
            Ending::Panicked if run.stdout.contains("test result: FAILED") => {
                let mut said = tidy_panic(panic, test_lines);
                // A test that returns an error prints it.
                if let Some(at) = before_panic.rfind("Error: ").filter(|_| panic.is_empty()) {
                    said = before_panic[at..].into();
                    before_panic = &before_panic[..at];
                }
                (
                    Status::Failed,
                    snapshot_difference(&run.stdout).unwrap_or(said + &unmet_panic(&run.stdout)),
                )
            }
            _ => (Status::Crashed, during + why_it_crashed(run)),
        };
        let place = panic
            .lines()
            .next()
            .and_then(|line| line.split_once(" panicked at "));
        Outcome {
            explanation: shorten(&explanation) + &invisible_characters(&explanation),
            printed: shorten(&(printed_by_the_test(&run.stdout, test).to_string() + before_panic)),
            panicked_in: place.and_then(|(_, place)| {
                Some(place.split_once(".rs:")?.0.replace('\\', "/") + ".rs")
            }),
            met_todo: is_todo(panic),
            ..Outcome::bare(test, status)
        }
    }

    /// An outcome with nothing to tell but its status.
    pub fn bare(test: &str, status: Status) -> Outcome {
        Outcome {
            test: test.into(),
            status,
            explanation: String::new(),
            printed: String::new(),
            panicked_in: None,
            met_todo: false,
            is_hidden: false,
            weight: 1.0,
            met_sandbox: false,
        }
    }

    /// Says so, if this test ran in the sandbox and failed on something that was refused.
    pub fn blame_the_sandbox(&mut self) {
        let is_said = |sign: &&str| self.explanation.contains(sign) || self.printed.contains(sign);
        if !self.passed() && REFUSALS.iter().any(is_said) {
            self.met_sandbox = true;
            self.explanation += &format!("\n\n{BY_THE_SANDBOX}");
        }
    }

    /// Why this bonus test earned nothing.
    pub fn as_missed_bonus(&self) -> String {
        format!(
            "Bonus test {} {}:\n{}",
            self.test,
            self.status.in_words(),
            self.explanation
        )
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Passed
    }
}

/// Tells whether the runner finished without ever starting `test`.
fn is_missing(stdout: &str, test: &str) -> bool {
    stdout.contains("test result: ok.") && !stdout.contains(&format!("test {test} "))
}

/// A sentence for each character in `text` that a reader would not see, or would take for another.
fn invisible_characters(text: &str) -> String {
    let found = INVISIBLE.iter().filter(|(character, _)| {
        text.contains(*character)
            || !character.is_ascii() && text.contains(&character.escape_unicode().to_string())
    });
    found
        .map(|(character, name)| {
            let number = u32::from(*character);
            format!("\n\nThe text above contains {name} (U+{number:04X}), which you cannot see. It is not a plain space.")
        })
        .collect()
}

/// Tells whether `test` is marked `should_panic`. The runner says so before the test can print.
pub fn should_panic(stdout: &str, test: &str) -> bool {
    let opening = stdout.split_once(&format!("test {test} "));
    opening.is_some_and(|(_, rest)| rest.starts_with("- should panic"))
}

/// What the runner says of a test that did not panic as it should.
fn unmet_panic(stdout: &str) -> String {
    let (_, failures) = stdout.split_once("\nfailures:\n").unwrap_or_default();
    match failures.split_once("expected substring: ") {
        Some((_, rest)) => format!(
            "\nexpected: a panic that says {}",
            rest.lines().next().unwrap_or_default()
        ),
        None if failures.contains("did not panic as expected") => {
            "\nexpected: a panic\n   found: none".into()
        }
        None => String::new(),
    }
}

/// Standard error without the test's notes, then the last call that they name, and their advice.
fn take_notes(stderr: &str) -> (String, Option<&str>, Option<&str>) {
    let (mut rest, mut call, mut advice) = (String::new(), None, None);
    for line in stderr.split_inclusive('\n') {
        if let Some((before, named)) = line.split_once(RUNNING) {
            rest += before;
            (call, advice) = (Some(named.trim_end()), None);
        } else if let Some(given) = line.strip_prefix(IF_TOO_SLOW) {
            advice = Some(given.trim_end());
        } else {
            rest += line;
        }
    }
    (rest, call, advice)
}

/// Why a program ended before its time.
pub fn why_it_crashed(run: &Finished) -> &'static str {
    if run.overflowed_its_stack() {
        "It overflowed the stack. Look for recursion that never reaches its base case."
    } else if run.ran_out_of_memory() {
        "It ran out of memory. Look for a vector that never stops growing."
    } else if run.ending == Ending::WroteTooMuch {
        "It wrote too much to the disk. Look for a loop that never stops writing files."
    } else if run.ending != Ending::Aborted {
        "The program ended in the middle of the test. Return a value instead of calling `exit`."
    } else {
        "The program was aborted in the middle of the test."
    }
}

/// Rewrites insta's account of a snapshot that differs as what was expected and what was found.
fn snapshot_difference(stdout: &str) -> Option<String> {
    let (_, account) = stdout.split_once("Snapshot Summary")?;
    let (mut expected, mut found) = (String::new(), String::new());
    for (_, line) in account.lines().filter_map(|line| line.split_once('│')) {
        let mut characters = line.chars();
        let sign = characters.next();
        let text = format!("  |{}|\n", characters.as_str());
        if sign != Some('+') {
            expected += &text;
        }
        if sign != Some('-') {
            found += &text;
        }
    }
    Some(format!(
        "expected, between the bars:\n{expected}found:\n{found}"
    ))
}

/// Standard output, without the test runner's own lines.
fn printed_by_the_test<'a>(stdout: &'a str, test: &str) -> &'a str {
    let (_, rest) = stdout
        .split_once(&format!("test {test} "))
        .unwrap_or_default();
    let (_, rest) = rest.split_once("... ").unwrap_or_default();
    let snapshot = rest
        .find("Snapshot Summary")
        .map(|at| rest[..at].trim_end_matches(['━', ' ']).len());
    let closing = rest
        .rfind("FAILED\n\nfailures:")
        .or(rest.rfind("ok\n\ntest result:"));
    &rest[..snapshot.or(closing).unwrap_or(rest.len())]
}

/// Makes text safe to show, without its colours, and cuts the middle out of it if it is long.
pub fn shorten(text: &str) -> String {
    let text = printable(&anstream::adapter::strip_str(text).to_string());
    let clip = |line: &str| match line.char_indices().nth(SHOWN_COLUMNS) {
        Some((end, _)) => format!("{} [...]", &line[..end]),
        None => line.trim_end().into(),
    };
    let mut lines: Vec<String> = text
        .trim_end()
        .trim_start_matches('\n')
        .lines()
        .map(clip)
        .collect();
    if lines.len() > SHOWN_LINES {
        lines.splice(
            SHOWN_LINES / 2..lines.len() - SHOWN_LINES / 2,
            ["[...]".into()],
        );
    }
    lines.join("\n")
}
