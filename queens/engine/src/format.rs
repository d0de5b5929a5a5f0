//! The forms of output, and the wording that they share.

use std::io;

/// Opens each of the boards that show the marking method at work.
pub(crate) const STAGE_HEADING: &str = "After queen";

/// A form of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    List,
    Json,
    Svg,
}

/// The error for a format that has no meaning for some result.
pub(crate) fn unsupported(format: Format) -> io::Error {
    let message = format!("this cannot be written as {format:?}; use text or JSON");
    io::Error::new(io::ErrorKind::Unsupported, message)
}

/// `1 queen`, or `2 queens`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
