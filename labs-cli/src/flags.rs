//! The engines' errors give the next step in words. This adds the name of the flag to use.

use anyhow::{Error, anyhow};
use knights_engine::output::OutputError;
use knights_engine::verify::VerifyError;
use queens_engine::count::CountError;
use queens_engine::read::ReadError;
use queens_engine::solve::SolveError;

const ORIGIN: &str = "--origin 0 or --origin 1";

/// Ends the message of `error` with the flag that fixes it, if one does.
pub fn name_the_flag(error: Error) -> Error {
    if let Some(ReadError::AmbiguousMark { likeliest, .. }) = error.downcast_ref() {
        return anyhow!("{error} (--queen '{likeliest}')");
    }
    match flag_for(&error) {
        Some(flag) => anyhow!("{error} ({flag})"),
        None => error,
    }
}

fn flag_for(error: &Error) -> Option<&'static str> {
    if let Some(error) = error.downcast_ref() {
        return match error {
            VerifyError::AmbiguousZero { .. } | VerifyError::AmbiguousOrigin { .. } => Some(ORIGIN),
            VerifyError::OtherBoard { .. }
            | VerifyError::NeedsBoard
            | VerifyError::BoardTooLarge(_) => Some("--board"),
            VerifyError::TooLargeToDraw(_) => Some("--format text"),
            _ => None,
        };
    }
    if let Some(error) = error.downcast_ref() {
        return match error {
            OutputError::TooLargeForGrid(_) => Some("--format list, or --step"),
            OutputError::TooLargeToDraw(_) => Some("--format list"),
            OutputError::PictureOfStep => Some("no --step, or another --format"),
            _ => None,
        };
    }
    if let Some(error) = error.downcast_ref() {
        return match error {
            SolveError::Size(_) => Some("--method construct"),
            SolveError::ConstructsOne => Some("--method"),
            SolveError::TooManyMissing(_) => Some("leave out --all"),
            SolveError::DistinctCompletions => Some("--all in place of --distinct"),
            _ => None,
        };
    }
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(ReadError::AmbiguousOrigin { .. }), _) => Some(ORIGIN),
        (_, Some(CountError::ShardOfKnights)) => Some("leave out --shard"),
        _ => None,
    }
}
