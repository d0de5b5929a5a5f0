//! The answer for a reader: the verdict first, then the working, the counts and the assumptions.

use std::io::{self, Write};

use complexity_math::Growth;

use super::finding::write_working;
use super::working::Working;
use super::{typeset, typeset_bound, write_checked};
use crate::algebra::budget;
use crate::analysis::{Analysis, Choice, Count};
use crate::formula::Formula;
use crate::place::{Level, point_at, position, quote};
use crate::point::Point;
use crate::program::Role;
use crate::proof::{Counted, Proof, Witness};

impl Analysis {
    /// Writes the answer with its working, and the count at each of the `points`.
    pub fn write_text(&self, out: &mut dyn Write, points: &[Point]) -> io::Result<()> {
        write_checked(out, |out| self.write_report(out, points))
    }

    fn write_report(&self, out: &mut dyn Write, points: &[Point]) -> io::Result<()> {
        let is_list_first = matches!(self.choice, Choice::Slowest(_));
        if is_list_first {
            self.write_functions(out)?;
        }
        self.write_findings(out, points)?;
        if let Some((var, repaired)) = &self.repair {
            writeln!(
                out,
                "\nA different program, with {} starting from 1, does end.\n",
                self.program.variables[*var].name
            )?;
            repaired.write_findings(out, points)?;
        }
        if !is_list_first {
            self.write_functions(out)?;
        }
        writeln!(out, "\nRead as {}, assuming:", self.reading())?;
        self.assumptions()
            .iter()
            .try_for_each(|assumption| writeln!(out, "  {assumption}"))
    }

    fn write_findings(&self, out: &mut dyn Write, points: &[Point]) -> io::Result<()> {
        if let Some(diagnostic) = self.diagnostic() {
            writeln!(
                out,
                "{}",
                point_at(&self.text, &diagnostic, Level::Named("Unknown"))
            )?;
        }
        if let Some(finding) = &self.finding {
            self.write_finding(out, finding)?;
        } else if let Ok(proof) = &self.proof {
            match &proof.endless {
                Some((never, witness)) => self.write_endless(out, proof, never, witness)?,
                None => self.write_answer(out, proof)?,
            }
        }
        self.write_counts(out, points)?;
        self.write_space(out)
    }

    /// The sizes for which it never ends, if there are any.
    pub(crate) fn never_ends_for(&self) -> Option<String> {
        let (never, _) = self.proof.as_ref().ok()?.endless.as_ref()?;
        budget::checked(|| self.endless_sizes(never))
    }

    /// Where the fragment never ends, such as `n ≥ 1`.
    pub(super) fn endless_sizes(&self, never: &Formula) -> String {
        let conditions = never
            .pieces(&self.names())
            .into_iter()
            .filter(|(value, _)| value.is_none())
            .map(|(_, condition)| condition);
        let all = conditions.collect::<Vec<_>>().join(", or ");
        if all.is_empty() { "any n".into() } else { all }
    }

    fn write_endless(
        &self,
        out: &mut dyn Write,
        proof: &Proof,
        never: &Formula,
        witness: &Witness,
    ) -> io::Result<()> {
        match self.dimensions() {
            0 => writeln!(out, "Never ends.")?,
            _ => writeln!(out, "Never ends for {}.", self.endless_sizes(never))?,
        }
        writeln!(
            out,
            "\n{}",
            point_at(
                &self.text,
                &Working::new(self, proof).endless(witness),
                Level::Named("Why")
            )
        )?;
        let Some(busiest) = self.busiest() else {
            return Ok(());
        };
        let otherwise: Vec<_> = busiest
            .formula
            .lines(&self.names())
            .into_iter()
            .filter(|line| !line.starts_with("no end"))
            .collect();
        if !otherwise.is_empty() {
            writeln!(
                out,
                "\nOtherwise {}:\n  {}",
                self.subject(busiest),
                otherwise.join("\n  ")
            )?;
        }
        Ok(())
    }

    /// Such as "`sum++` on line 3 runs".
    fn subject(&self, counted: &Counted) -> String {
        let site = &self.program.sites[counted.site];
        let (line, bound) = (
            position(&self.text, &site.span).0,
            if site.diagnostic.is_some() {
                "at most "
            } else {
                ""
            },
        );
        match site.role {
            Role::Work => format!(
                "`{}` on line {line} runs {bound}this many times",
                quote(&self.text, &site.span)
            ),
            _ => format!("the loop on line {line} makes {bound}this many passes"),
        }
    }

    /// The running time comes first, unless the busiest statement's class says the same.
    fn write_answer(&self, out: &mut dyn Write, proof: &Proof) -> io::Result<()> {
        let (time, theta) = (
            self.growth(),
            self.headline_growth().filter(|_| self.exact().is_some()),
        );
        let write_time = |out: &mut dyn Write| match time {
            Some(time) => {
                let parts = if self.program.costs.is_empty() {
                    "loop tests"
                } else {
                    "library calls"
                };
                writeln!(
                    out,
                    "The whole running time, {parts} included, is {}.",
                    typeset(time)
                )
            }
            None => self.write_upper_bound(out),
        };
        let is_time_first = time.is_some() && time != theta;
        if is_time_first {
            write_time(out)?;
        }
        if let Some(busiest) = self.busiest() {
            let subject = self.subject(busiest);
            let heading = match (theta, is_time_first) {
                (Some(theta), false) => format!("{}: {subject}", typeset(theta)),
                (Some(theta), true) if *theta != Growth::zero() => {
                    format!("Within that, {subject}, which is {}", typeset(theta))
                }
                (_, true) => format!("Within that, {subject}"),
                (None, false) => format!("\nWhat is proved: {subject}"),
            };
            let formula = busiest.formula.lines(&self.names()).join("\n  ");
            writeln!(out, "{heading}:\n  {formula}")?;
            if formula.contains('[') {
                writeln!(out, "A test in [ ] counts as 1 if it holds, and 0 if not.")?;
            }
        }
        if !is_time_first {
            write_time(out)?;
        }
        let paragraphs = Working::new(self, proof).paragraphs();
        if paragraphs.len() > 1 {
            write_working(
                out,
                "Working, from the inside out (a..b includes both ends)",
                &paragraphs,
            )?;
        }
        self.write_sites(
            out,
            proof,
            "Runs of each statement, and passes of each loop",
            |role| role != Role::Library,
        )?;
        self.write_sites(
            out,
            proof,
            "Steps of each library call, over all its runs",
            |role| role == Role::Library,
        )
    }

    fn write_sites(
        &self,
        out: &mut dyn Write,
        proof: &Proof,
        heading: &str,
        is_wanted: fn(Role) -> bool,
    ) -> io::Result<()> {
        let names = self.names();
        let wanted = proof
            .counts
            .iter()
            .filter(|counted| is_wanted(self.program.sites[counted.site].role));
        for (at, counted) in wanted.enumerate() {
            if at == 0 {
                writeln!(out, "\n{heading}:")?;
            }
            let site = &self.program.sites[counted.site];
            let (set, bound): (fn(&Growth) -> String, _) = match site.diagnostic {
                Some(_) => (typeset_bound, "at most "),
                None => (typeset, ""),
            };
            let class = counted.class.as_ref();
            let class = class
                .filter(|class| **class != Growth::zero())
                .map_or(String::new(), |class| format!("  {}", set(class)));
            let (line, quoted) = (
                position(&self.text, &site.span).0,
                quote(&self.text, &site.span),
            );
            writeln!(out, "  Line {line}: {quoted}{class}")?;
            for piece in counted.formula.lines(&names) {
                writeln!(out, "     {bound}{piece}")?;
            }
        }
        Ok(())
    }

    fn write_counts(&self, out: &mut dyn Write, points: &[Point]) -> io::Result<()> {
        let counts: Vec<_> = points.iter().map(|point| self.count_at(point)).collect();
        if counts.iter().all(|count| *count == Count::Unknown) {
            return Ok(());
        }
        let title = if self.exact().is_some() {
            "Exact counts"
        } else {
            "Measured counts, from running it; they prove nothing about other sizes"
        };
        writeln!(out, "\n{title}:")?;
        let label = |point: &Point| {
            let letters = self
                .program
                .sizes
                .iter()
                .map(|size| size.letter)
                .chain(["n"]);
            letters
                .zip(point.sizes(self.dimensions().max(1)))
                .map(|(letter, size)| format!("{letter} = {size}"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let width = points
            .iter()
            .map(|point| label(point).len())
            .max()
            .unwrap_or(0);
        for (point, count) in points.iter().zip(counts) {
            let count = match count {
                Count::Exactly(digits) => digits,
                Count::Measured(count) => count.to_string(),
                Count::Endless => "never ends".into(),
                Count::TooManyDigits => "over 100,000 digits; use the formula".into(),
                Count::TooMuchWork => "too many terms to add up; use the formula".into(),
                Count::Unknown => "the run did not finish".into(),
            };
            writeln!(out, "  {:width$}   {count}", label(point))?;
        }
        Ok(())
    }
}
