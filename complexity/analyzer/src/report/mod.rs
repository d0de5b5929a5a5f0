//! An analysis written out: for a reader, for a script, or as a picture.

mod costs;
mod endless;
mod finding;
mod functions;
mod json;

mod plot;
mod reasons;
mod space;
mod text;
mod working;

use std::io::{self, Write};

use complexity_math::Growth;

use crate::algebra::budget;
use crate::analysis::{Analysis, Verdict};

/// Such as `Θ(n² √n)`.
fn typeset(class: &Growth) -> String {
    format!("Θ({})", class.typeset())
}

/// Such as `O(n²)`.
fn typeset_bound(class: &Growth) -> String {
    format!("O({})", class.typeset())
}

/// Writes nothing unless all the algebra that `write` does is free of overflow.
fn write_checked(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut report = Vec::new();
    let overflow = || io::Error::other("a number in this answer is too large to write out");
    budget::checked(|| write(&mut report)).ok_or_else(overflow)??;
    out.write_all(&report)
}

impl Analysis {
    /// What the text was taken for.
    fn reading(&self) -> String {
        self.language
            .map_or("a recurrence".into(), |language| language.to_string())
    }

    /// What the answer takes for granted, and how the text was read where there was a choice.
    fn assumptions(&self) -> Vec<String> {
        let size = |(letter, name): (&str, &str)| match name == letter {
            true => format!("{letter} is a whole number from 0."),
            false => format!(
                "{letter} is {}, a whole number from 0.",
                crate::place::size_in_words(name)
            ),
        };
        let mut all: Vec<String> = self.sizes().into_iter().map(size).collect();
        all.extend(self.choice_in_words());
        all.extend(self.space_assumption());
        if let Some(finding) = &self.finding {
            all.extend(finding.assumptions.iter().cloned());
            return all;
        }
        let program = &self.program;
        if program
            .sizes
            .iter()
            .any(|size| program.variables[size.var].name.ends_with("[0]"))
        {
            all.push("All the rows or items of one collection have the same length.".into());
        }
        all.push("Integers never overflow, and roots and logarithms are exact.".into());
        all.push(
            "A call to code that is not shown costs O(1), and changes no counter or size.".into(),
        );
        if !program.costs.is_empty() {
            all.push("Comparing, hashing or printing one item is one step, and reading the input is free.".into());
        }
        if self.verdict() == Verdict::Diverges {
            all.push(
                "No step stops it with an error, as a bad index or a failed assertion would."
                    .into(),
            );
        }
        if program.sizes.is_empty() && self.proof.is_ok() {
            all.push("There is no size. To see how the count grows, give n no value.".into());
        }
        all.extend(program.remarks.iter().cloned());
        all
    }
}
