//! What can go wrong. Each message names the cause and the next step.

use std::io;
use std::path::Path;

/// Why a command could not do its job.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file of the course, or one that a release stored, is not as it should be.
    #[error("{file}: {problem}")]
    File { file: String, problem: String },
    /// What was asked for cannot be done.
    #[error("{0}")]
    Request(String),
    /// A part is assigned without the parts that it is built on.
    #[error("{part} needs {}, which is neither assigned nor solved", missing.join(","))]
    UnmetNeeds { part: String, missing: Vec<String> },
    /// This computer lacks something, such as Cargo.
    #[error("{0}")]
    System(String),
    /// The students' code cannot be confined on this computer.
    #[error(
        "the students' code cannot be run in a sandbox here ({0}); grade on Linux 5.13 or later with \
         Landlock"
    )]
    NoSandbox(String),
    /// A lab's tests need a network of their own, and this computer cannot make one.
    #[error(
        "a lab asks for a loopback network, and this computer cannot give its tests one of their \
         own ({0}); grade as root, or allow user namespaces"
    )]
    NoLoopback(String),
    /// A file was saved while it was being checked.
    #[error("the check was interrupted by a change to a file")]
    Interrupted,
    /// The compiler or a test was ended by something else than `labs`, each time that it was tried.
    #[error(
        "the compiler or a test was stopped from outside three times, as happens when memory is \
         short; close other programs, and try again"
    )]
    Killed,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn in_file(file: impl AsRef<Path>, problem: impl ToString) -> Error {
        Error::File {
            file: file.as_ref().display().to_string(),
            problem: problem.to_string(),
        }
    }
}

/// Refuses a stored file that a later release wrote in a format that this one does not know.
pub fn check_format(file: &str, found: u32, known: u32) -> Result<()> {
    if found > known {
        let problem =
            format!("it has format {found}, but this labs reads up to {known}; update labs");
        return Err(Error::in_file(file, problem));
    }
    Ok(())
}
