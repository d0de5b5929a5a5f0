//! An answer without an exact count, for a reader.

use std::io::{self, Write};

use super::{typeset, typeset_bound};
use crate::analysis::Analysis;
use crate::answer::Finding;

impl Analysis {
    pub(super) fn write_finding(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        match (&finding.answer.time, &finding.answer.best) {
            (Some(time), Some(best)) if time == best => {
                writeln!(out, "The running time is {}.", typeset(time))?
            }
            (Some(time), _) => writeln!(out, "Worst case: {}.", typeset(time))?,
            (None, _) => self.write_upper_bound(out)?,
        }
        if let Some(best) = finding
            .answer
            .best
            .as_ref()
            .filter(|_| finding.answer.best != finding.answer.time)
        {
            writeln!(out, "Best case: {}.", typeset(best))?;
        }
        finding
            .notes
            .iter()
            .try_for_each(|note| writeln!(out, "{note}"))?;
        write_working(out, "Working", &finding.working)
    }

    pub(super) fn write_upper_bound(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.upper_bound() {
            Some(bound) => writeln!(
                out,
                "The running time is at most {}. No input was shown to take that long.",
                typeset_bound(bound)
            ),
            None => Ok(()),
        }
    }
}

pub(super) fn write_working(
    out: &mut dyn Write,
    heading: &str,
    paragraphs: &[Vec<String>],
) -> io::Result<()> {
    if !paragraphs.is_empty() {
        writeln!(out, "\n{heading}:")?;
    }
    for (number, lines) in paragraphs.iter().enumerate() {
        writeln!(out, "  {}. {}", number + 1, lines.join("\n     "))?;
    }
    Ok(())
}
