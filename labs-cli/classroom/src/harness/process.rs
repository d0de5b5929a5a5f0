//! Runs a program that may loop, sleep or print for ever, and keeps a bounded record of it.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

const TICK: Duration = Duration::from_millis(40);

/// Tells whether to abandon the work under way.
pub(crate) type Interrupt<'a> = &'a (dyn Fn() -> bool + Sync);

/// How to watch over a program.
pub(crate) struct Supervision<'a> {
    pub wall_limit: Duration,
    /// How long it may go without wanting the processor. Unlike the time on the wall, this does
    /// not depend on how busy the computer is. Only Linux can tell.
    pub idle_limit: Duration,
    /// How much to keep from each end of each stream.
    pub kept_bytes: usize,
    pub input: &'a str,
    /// Whether to end all that it started along with it. Ctrl+C does not reach such a group.
    pub own_group: bool,
    pub interrupt: Interrupt<'a>,
}

pub(crate) struct Finished {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
    pub printed_bytes: u64,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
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
            Error::System(format!(
                "cannot run {program}: {error}; install Rust from https://rustup.rs"
            ))
        })?;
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
        let status = self.wait(&mut child, &all_closed);
        self.end(&mut child);
        // Something that escaped its group could hold the streams open.
        let _ = all_closed.recv_timeout(Duration::from_secs(10));

        let (stdout, stderr) = (
            stdout.lock().expect("no reader panics"),
            stderr.lock().expect("no reader panics"),
        );
        Ok(Finished {
            status: status?.filter(|status| !ran_out_of_processor_time(status)),
            stdout: stdout.text(),
            stderr: stderr.text(),
            printed_bytes: stdout.total + stderr.total,
        })
    }

    fn wait(
        &self,
        child: &mut Child,
        all_closed: &mpsc::Receiver<()>,
    ) -> Result<Option<ExitStatus>> {
        let began = Instant::now();
        let (mut last_look, mut idle) = (began, Duration::ZERO);
        loop {
            // The streams close an instant before the program ends.
            if all_closed.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected) {
                thread::sleep(Duration::from_micros(200));
            }
            if let Some(status) = child.try_wait()? {
                return Ok(Some(status));
            }
            if last_look.elapsed() < TICK {
                continue;
            }
            last_look = Instant::now();
            if (self.interrupt)() {
                return Err(Error::Interrupted);
            }
            if self.idle_limit < self.wall_limit && is_idle(child) {
                idle += TICK;
            }
            if began.elapsed() > self.wall_limit || idle > self.idle_limit {
                return Ok(None);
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
    ) -> Arc<Mutex<Ends>> {
        let ends = Arc::new(Mutex::new(Ends::new(self.kept_bytes)));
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

fn ran_out_of_processor_time(status: &ExitStatus) -> bool {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(status)
        == Some(rustix::process::Signal::XCPU.as_raw());
    #[cfg(not(unix))]
    return status.code().is_none();
}

/// Tells whether every thread of `child` is asleep.
fn is_idle(child: &Child) -> bool {
    let Ok(threads) = std::fs::read_dir(format!("/proc/{}/task", child.id())) else {
        return false;
    };
    threads.flatten().all(|thread| {
        let stat = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        stat.rsplit_once(") ")
            .is_some_and(|(_, rest)| rest.starts_with('S'))
    })
}

/// The start and the end of a stream.
struct Ends {
    kept: usize,
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
}

impl Ends {
    fn new(kept: usize) -> Ends {
        Ends {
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

    #[rstest]
    #[case("abcde", "abcde")]
    #[case("abcdef", "abcdef")]
    #[case("abcdefghijklmnopq", "abc\n[...]\nopq")]
    fn only_the_ends_of_a_long_stream_are_kept(#[case] stream: &str, #[case] kept: &str) {
        let mut ends = Ends::new(3);
        stream
            .as_bytes()
            .chunks(2)
            .for_each(|chunk| ends.push(chunk));
        assert_eq!(ends.text(), kept);
    }
}
