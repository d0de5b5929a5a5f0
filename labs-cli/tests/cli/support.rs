//! Runs `labs` and keeps what it said.

use std::fmt;
use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_labs"))
}

/// Runs `labs` with the space-separated `arguments`.
pub fn labs(arguments: &str) -> Run {
    labs_reading(arguments, b"")
}

/// Runs `labs` with `input` on its standard input.
pub fn labs_reading(arguments: &str, input: &[u8]) -> Run {
    run(command().args(arguments.split_whitespace()), input)
}

pub fn run(command: &mut Command, input: &[u8]) -> Run {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // A command that refuses its arguments never reads its input.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    Run {
        code: output.status.code().expect("no signal ended the command"),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// Runs each command line, and gives what a terminal would have shown, for a snapshot.
pub fn transcript(lines: &[&str]) -> String {
    let entries: Vec<_> = lines
        .iter()
        .map(|line| format!("$ labs {line}\n{}", labs(line)))
        .collect();
    entries.join("\n")
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{self}"))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.stdout)?;
        for line in self.stderr.lines() {
            writeln!(f, "{}", format!("stderr: {line}").trim_end())?;
        }
        writeln!(f, "exit {}", self.code)
    }
}
