//! The space, for a reader.

use std::io::{self, Write};

use complexity_math::Growth;

use super::{typeset, typeset_bound};
use crate::analysis::Analysis;
use crate::answer::Space;

/// Such as `Θ(n)`, or `O(n)` if no input was shown to need that much.
pub(super) fn class_of(space: &Space) -> String {
    if space.is_reached {
        typeset(&space.class)
    } else {
        typeset_bound(&space.class)
    }
}

impl Analysis {
    pub(super) fn write_space(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(space) = self.space_found() else {
            return Ok(());
        };
        let bound = if space.is_reached { "" } else { "at most " };
        writeln!(out, "\nExtra space: {bound}{}.", class_of(space))?;
        let mut lines = space.working.iter();
        lines.try_for_each(|line| writeln!(out, "  {line}"))
    }

    pub(super) fn space_assumption(&self) -> Option<String> {
        let space = self.space_found()?;
        (space.class != Growth::one()).then(|| {
            "Space counts items and frames, but not the input or what is printed. Every call keeps a frame, even a tail call.".into()
        })
    }
}
