//! Chooses the code whose time is wanted: the whole program, or one function of it.

mod candidate;
mod start;
mod uncalled;

use std::collections::BTreeSet;

use complexity_syntax::Doubt;
use complexity_syntax::tree::Tree;

use self::candidate::{Candidate, candidates};
use super::Lowerer;
use super::inline::takes_time;
use super::object::{Lessons, Samples};
use crate::entry::{self, Subject};
use crate::program::{Kind, Program};
use crate::slice::slice;

/// How often a text is lowered again, with what the last time taught.
const MAX_ROUNDS: usize = 8;

struct Lowered {
    program: Program,
    /// The places of the functions that it calls, at any depth.
    reached: BTreeSet<usize>,
    /// The names that it calls but that were not found.
    unshown: BTreeSet<String>,
}

impl Lowered {
    fn is_costly(&self) -> bool {
        takes_time(&self.program.body) || self.program.uncosted.is_some()
    }

    fn has_size(&self) -> bool {
        !self.program.sizes.is_empty()
    }
}

struct Chooser<'a> {
    tree: &'a Tree,
    text: &'a str,
    main: Option<Candidate<'a>>,
    others: Vec<Candidate<'a>>,
}

/// The program that `subject` stands for, with only what steers its loops and costs left in it.
pub(crate) fn lower(tree: &Tree, text: &str, subject: &Subject) -> Result<Program, Doubt> {
    let mut others = candidates(tree);
    let main = others
        .iter()
        .position(|one| one.function.name.eq_ignore_ascii_case("main"));
    let main = main.map(|at| others.remove(at));
    Chooser {
        tree,
        text,
        main,
        others,
    }
    .choose(subject)
}

impl<'a> Chooser<'a> {
    fn choose(&self, subject: &Subject) -> Result<Program, Doubt> {
        let entry = self
            .others
            .iter()
            .copied()
            .find(|one| Some(&one.function.span) == subject.function.as_ref());
        if let (Some(span), None) = (&subject.function, entry) {
            let doubt = Doubt::new(
                span,
                "this runs without a call by its name, at a cost that is not followed",
            );
            return Ok(Program {
                body: vec![Kind::Stop(doubt).into()],
                ..Program::default()
            });
        }
        let mut lowered = self.lowered(entry, Samples::None)?;
        if entry.is_none() && lowered.has_size() {
            let mut unreached = self
                .others
                .iter()
                .filter(|one| !lowered.reached.contains(&one.place()));
            let is_costly = |one: &Candidate<'a>| {
                self.lowered(Some(*one), Samples::None)
                    .is_ok_and(|own| own.is_costly())
            };
            if let Some(doubt) = unreached
                .find_map(|one| self.may_be_called(&lowered, one).filter(|_| is_costly(one)))
            {
                lowered.program.body.insert(0, Kind::Stop(doubt).into());
                lowered.program.has_unread_step = true;
            }
        }
        let samples = match subject.samples {
            _ if lowered.has_size() => return Ok(lowered.program),
            entry::Samples::None => return Ok(lowered.program),
            entry::Samples::Lists => Samples::Lists,
            entry::Samples::ListsAndSizes => Samples::ListsAndSizes,
        };
        let sampled = self.lowered(entry, samples)?;
        Ok(if sampled.has_size() { sampled } else { lowered }.program)
    }

    fn lowered(&self, entry: Option<Candidate<'a>>, samples: Samples) -> Result<Lowered, Doubt> {
        let mut lessons = Lessons {
            samples,
            ..Lessons::default()
        };
        let mut rounds = 0;
        loop {
            let mut lowerer = Lowerer::new(self.tree, self.text, lessons.clone());
            match entry {
                Some(entry) => self.run_function(&mut lowerer, entry),
                None => self.run_script(&mut lowerer),
            }
            if let Some(refusal) = lowerer.refusal {
                return Err(refusal);
            }
            rounds += 1;
            if lowerer.lessons != lessons {
                if rounds < MAX_ROUNDS {
                    lessons = lowerer.lessons;
                    continue;
                }
                lowerer.stop(
                    &(0..0),
                    "which names share a collection here could not be worked out",
                );
            }
            let reached = std::mem::take(&mut lowerer.reached);
            let unshown = std::mem::take(&mut lowerer.unshown);
            let mut program = lowerer.finish();
            slice(&mut program);
            return Ok(Lowered {
                program,
                reached,
                unshown,
            });
        }
    }
}
