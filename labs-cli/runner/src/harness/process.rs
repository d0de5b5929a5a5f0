//! Runs a program that may loop, sleep or print for ever, and keeps a bounded record of it.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use labs_course::{Error, Result};

pub use super::ending::Ending;
use super::ending::ProcessLimits;
#[cfg(windows)]
use super::job::Job;
use super::scratch::is_too_full;

const TICK: Duration = Duration::from_millis(40);

/// How long the streams may stay open after the program's end. What it left behind can hold them.
const STREAMS_GRACE: Duration = Duration::from_secs(10);

/// How long a test program may take to start, as under a virus scanner or on a busy computer.
const START_LIMIT: Duration = Duration::from_secs(120);

/// A test that has started more processes than this is stopped.
const MOST_PROCESSES: usize = 16;

/// Tells whether to abandon the work under way.
pub type Interrupt<'a> = &'a (dyn Fn() -> bool + Sync);

/// How to watch over a program.
pub struct Supervision<'a> {
    pub wall_limit: Duration,
    /// How long it may go without wanting the processor. Unlike the time on the wall, this does
    /// not depend on how busy the computer is. Only Linux can tell.
    pub idle_limit: Duration,
    /// `None` for a build, in which each run of the compiler has limits of its own.
    #[cfg_attr(not(windows), allow(dead_code))]
    pub allowance: Option<ProcessLimits>,
    /// How much to keep from each end of each stream.
    pub kept_bytes: usize,
    pub input: &'a str,
    /// Whether it prints as soon as it has started. The limits by the clock then count from there.
    pub announces_itself: bool,
    /// The folders whose contents are limited.
    pub folders: &'a [&'a Path],
    /// Whether to end all that it started along with it. Ctrl+C does not reach such a group.
    pub own_group: bool,
    pub interrupt: Interrupt<'a>,
}

pub struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
    pub printed_bytes: u64,
    /// It was stopped by the clock on the wall, and not for its use of the processor.
    pub was_overdue: bool,
    /// It was stopped for doing nothing but wait.
    pub was_asleep: bool,
}

/// Why the wait for a program is over.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Ended(Ending),
    Overdue,
    Asleep,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Succeeded
    }

    /// Rust aborts for this, so only its last words tell it from another abort.
    pub fn overflowed_its_stack(&self) -> bool {
        self.stderr.contains("has overflowed its stack")
    }

    /// It was stopped for its use of memory, or aborted when it was refused more.
    pub fn ran_out_of_memory(&self) -> bool {
        self.ending == Ending::OutOfMemory || self.stderr.contains("memory allocation of")
    }
}

impl Supervision<'_> {
    pub fn run(&self, command: &mut Command) -> Result<Finished> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        if self.own_group {
            std::os::unix::process::CommandExt::process_group(command, 0);
        }
        let mut child = command.spawn().map_err(|error| {
            let program = command.get_program().display();
            let advice = match error.kind() {
                ErrorKind::NotFound => "install Rust from https://rustup.rs",
                _ => "see whether a virus scanner or a rule of this computer stops new programs",
            };
            Error::System(format!("cannot run {program}: {error}; {advice}"))
        })?;
        // A graded test waits for its input, so it can start nothing before it is in the job.
        #[cfg(windows)]
        let job = Job::around(&child);
        let limit_passed = |_child: &Child| {
            #[cfg(windows)]
            return job.as_ref()?.limit_passed(_child, self.allowance?);
            #[cfg(not(windows))]
            return None;
        };
        // The input is short enough for the pipe to hold, and the program need not read it.
        let _ = child
            .stdin
            .take()
            .expect("it is piped")
            .write_all(self.input.as_bytes());

        // Each reader holds a sender until its stream ends.
        let (open, all_closed) = mpsc::channel::<()>();
        let stdout = self.record(child.stdout.take().expect("it is piped"), open.clone());
        let stderr = self.record(child.stderr.take().expect("it is piped"), open);
        let has_started =
            || !self.announces_itself || stdout.lock().expect("no reader panics").total > 0;
        let stop = self.wait(&mut child, &all_closed, has_started, limit_passed);
        #[cfg(windows)]
        match (job, self.allowance, child.try_wait()) {
            (Some(job), None, Ok(Some(_))) => job.release(),
            (job, ..) => drop(job),
        }
        self.end(&mut child);
        let _ = all_closed.recv_timeout(STREAMS_GRACE);

        let (stdout, stderr) = (
            stdout.lock().expect("no reader panics"),
            stderr.lock().expect("no reader panics"),
        );
        let stop = stop?;
        Ok(Finished {
            ending: match stop {
                Stop::Ended(ending) => ending,
                Stop::Overdue | Stop::Asleep => Ending::OutOfTime,
            },
            stdout: stdout.text(),
            stderr: stderr.text(),
            printed_bytes: stdout.total + stderr.total,
            was_overdue: stop == Stop::Overdue,
            was_asleep: stop == Stop::Asleep,
        })
    }

    fn wait(
        &self,
        child: &mut Child,
        all_closed: &mpsc::Receiver<()>,
        has_started: impl Fn() -> bool,
        limit_passed: impl Fn(&Child) -> Option<Ending>,
    ) -> Result<Stop> {
        let spawned = Instant::now();
        let (mut began, mut last_look, mut idle) = (spawned, spawned, Duration::ZERO);
        let too_full = |processes: &[u32]| {
            (!self.folders.is_empty() && is_too_full(self.folders, processes))
                .then_some(Ending::WroteTooMuch)
        };
        loop {
            // The streams close an instant before the program ends.
            if all_closed.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected) {
                thread::sleep(Duration::from_micros(200));
            }
            if let Some(status) = child.try_wait()? {
                let limit = limit_passed(child).or_else(|| too_full(&[]));
                return Ok(Stop::Ended(limit.unwrap_or(Ending::of(status))));
            }
            if last_look.elapsed() < TICK {
                continue;
            }
            last_look = Instant::now();
            if (self.interrupt)() {
                return Err(Error::Interrupted);
            }
            if !has_started() {
                if spawned.elapsed() > START_LIMIT {
                    return Ok(Stop::Ended(Ending::Killed));
                }
                began = last_look;
                continue;
            }
            let (processes, is_idle) = match self.idle_limit < self.wall_limit {
                true => family_of(child),
                false => (Vec::new(), false),
            };
            let too_many = (processes.len() > MOST_PROCESSES + 1).then_some(Ending::OutOfTime);
            if let Some(ending) = limit_passed(child)
                .or(too_many)
                .or_else(|| too_full(&processes))
            {
                return Ok(Stop::Ended(ending));
            }
            idle += TICK * u32::from(is_idle);
            if idle > self.idle_limit {
                return Ok(Stop::Asleep);
            }
            if began.elapsed() > self.wall_limit {
                return Ok(Stop::Overdue);
            }
        }
    }

    fn end(&self, child: &mut Child) {
        #[cfg(unix)]
        if self.own_group {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        }
        // Both fail harmlessly if it has ended already.
        let _ = child.kill();
        let _ = child.wait();
    }

    fn record(
        &self,
        mut stream: impl Read + Send + 'static,
        open: mpsc::Sender<()>,
    ) -> Arc<Mutex<HeadAndTail>> {
        let ends = Arc::new(Mutex::new(HeadAndTail::new(self.kept_bytes)));
        let shared = Arc::clone(&ends);
        thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(count @ 1..) = stream.read(&mut buffer) {
                shared
                    .lock()
                    .expect("no reader panics")
                    .push(&buffer[..count]);
            }
            drop(open);
        });
        ends
    }
}

/// `child` and all that it has started, and whether each of their threads is asleep.
fn family_of(child: &Child) -> (Vec<u32>, bool) {
    let (mut processes, mut all_asleep) = (vec![child.id()], true);
    for index in 0..=MOST_PROCESSES {
        let Some(process) = processes.get(index) else {
            break;
        };
        let Ok(threads) = std::fs::read_dir(format!("/proc/{process}/task")) else {
            return (processes, false);
        };
        for thread in threads.flatten() {
            let read = |name| std::fs::read_to_string(thread.path().join(name)).unwrap_or_default();
            // A process that has ended, and not been waited for, is in the state Z.
            all_asleep &= read("stat")
                .rsplit_once(") ")
                .is_some_and(|(_, state)| state.starts_with(['S', 'Z']));
            processes.extend(
                read("children")
                    .split_whitespace()
                    .flat_map(str::parse::<u32>),
            );
        }
    }
    (processes, all_asleep)
}

/// The start and the end of a stream.
struct HeadAndTail {
    kept: usize,
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
}

impl HeadAndTail {
    fn new(kept: usize) -> HeadAndTail {
        HeadAndTail {
            kept,
            head: Vec::new(),
            tail: Vec::new(),
            total: 0,
        }
    }

    fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (first, rest) = bytes.split_at(bytes.len().min(self.kept - self.head.len()));
        self.head.extend(first);
        self.tail.extend(rest);
        if self.tail.len() > 2 * self.kept {
            self.tail.drain(..self.tail.len() - self.kept);
        }
    }

    fn text(&self) -> String {
        let tail = &self.tail[self.tail.len().saturating_sub(self.kept)..];
        let whole = (self.head.len() + tail.len()) as u64 == self.total;
        let gap: &[u8] = if whole { b"" } else { b"\n[...]\n" };
        String::from_utf8_lossy(&[&self.head, gap, tail].concat()).replace("\r\n", "\n")
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[cfg(unix)]
    #[test]
    fn the_time_before_a_test_program_starts_does_not_count() {
        let (_, mut supervision) = crate::harness::suite::limits(1, &|| false);
        supervision.wall_limit = Duration::from_secs(3);
        supervision.announces_itself = true;
        let mut slow = Command::new("sh");
        assert!(
            supervision
                .run(slow.args(["-c", "sleep 4; echo running"]))
                .unwrap()
                .succeeded()
        );
    }

    #[rstest]
    #[case("abcde", "abcde")]
    #[case("abcdef", "abcdef")]
    #[case("abcdefghijklmnopq", "abc\n[...]\nopq")]
    fn only_the_ends_of_a_long_stream_are_kept(#[case] stream: &str, #[case] kept: &str) {
        let mut ends = HeadAndTail::new(3);
        stream
            .as_bytes()
            .chunks(2)
            .for_each(|chunk| ends.push(chunk));
        assert_eq!(ends.text(), kept);
    }
}
